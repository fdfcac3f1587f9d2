// How long a hook's children may go on after it has exited.
import { readdirSync, readFileSync } from 'node:fs';
import { orNothing } from '../base/paths.js';

// Long enough for `exec 2> >(tee log >&2)` to flush, and for a quick background job to finish.
const GRACE_MS = 250;
const LONGEST_MS = 20_000;
export const TICK_MS = 25;

interface Child {
  pid: string;
  parent: string;
  group: string;
  isWaitingToRun: boolean;
}

/**
 * Gives a test, to be made at each tick, of whether the children of a process group have had their time.
 * Time in which they wait for a processor does not count, so that a busy machine gives the same verdict.
 */
export function graceFor(group: number): () => boolean {
  const started = performance.now();
  const ran = new Map<string, number>();
  let [used, last] = [0, started];
  return () => {
    const now = performance.now();
    const children = childrenOf(`${group}`);
    let running = 0;
    for (const { pid } of children) {
      const ms = Number(read(`/proc/${pid}/schedstat`).split(' ')[0]) / 1e6;
      running += Math.max(ms - (ran.get(pid) ?? 0), 0);
      ran.set(pid, ms);
    }
    const isBusy = children.some(({ isWaitingToRun }) => isWaitingToRun);
    used += Math.min(now - last, isBusy ? running : 2 * TICK_MS);
    last = now;
    return used >= GRACE_MS || now - started > LONGEST_MS;
  };
}

// Without /proc there are none to see, and the clock alone counts.
function childrenOf(group: string): Child[] {
  const all = (read('/proc/self/stat') === '' ? [] : readdirSync('/proc'))
    .filter((name) => /^\d+$/.test(name))
    .map((pid): Child => {
      const stat = read(`/proc/${pid}/stat`);
      const [state, parent = '', own = ''] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      return { pid, parent, group: own, isWaitingToRun: state === 'R' || state === 'D' };
    });
  const children = all.filter((each) => each.group === group);
  for (const { pid } of children)
    children.push(...all.filter((each) => each.parent === pid && each.group !== group));
  return children;
}

function read(file: string): string {
  return orNothing(() => readFileSync(file, 'latin1')) ?? '';
}
