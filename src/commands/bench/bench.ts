import { extname } from 'node:path';
import { Bench } from 'tinybench';
import { percentile } from '../../base/lists.js';
import { FLAG, NUMBER, TEXTS } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import { loadCase } from '../../corpus/load-case.js';
import { select } from '../../corpus/select.js';
import { HANDLER_PROGRAMS } from '../../languages/lookup.js';
import { crashIn } from '../../play/crash.js';
import { requireOptions, ROOT_OPTIONS } from '../../play/option-shapes.js';
import { withoutExpectations, altered, playOfCase } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { type Session, withSession, type OnProgress } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { loadProject } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';
import { slowStarts, type SlowStart } from '../../sandbox/slow-starts.js';
import type { BenchOptions, BenchResult, Timing } from './result.js';

const SAMPLES = { least: 20, most: 200 };

/** Times each hook on its cases, one call at a time. */
export async function bench(options: BenchOptions = {}): Promise<BenchResult> {
  requireOptions('bench', options, { ...ROOT_OPTIONS, sandbox: FLAG, filters: TEXTS, budget: NUMBER });
  return benchHooks(options);
}

export async function benchHooks(options: BenchOptions, onProgress?: OnProgress): Promise<BenchResult> {
  const { budget, filters = [] } = options;
  if (budget !== undefined && !(budget > 0))
    throw new UserError(`budget must be a number of milliseconds above 0, got ${budget}`);
  const project = loadProject(findRoot(options.root));
  const hooks = await withSession(project, { ...options, jobs: 1 }, onProgress, async (session) => {
    const chosen = select(project.root, project.hooks, filters).filter(({ isAll }) => !isAll);
    const slow = await slowStarts(session.sandbox);
    return session.each(chosen, async (hook) => {
      const timing = await timeHook(session, hook, budget);
      const own = slow.filter((each) => outweighs(each, timing, startsOf(project.root, hook, each.command)));
      return { ...timing, ...(own.length > 0 && { slow: own }) };
    });
  });
  return { version: 1, hooks };
}

function outweighs({ ms }: SlowStart, { p50_ms }: Timing, starts: number): boolean {
  return 2 * ms * starts > p50_ms && starts > 0;
}

// How often the hook's commands and code name a program. A handler's name stands for its interpreter.
function startsOf(root: string, hook: Hook, command: string): number {
  const programs = hook.handlers.map((file) => HANDLER_PROGRAMS[extname(file)]);
  const words = [...programs, ...(textOfHook(root, hook).match(/(?<![\w./-])[\w.-]+/g) ?? [])];
  return words.filter((word) => word === command).length;
}

async function timeHook(session: Session, hook: Hook, budget = Infinity): Promise<Timing> {
  const cases = hook.cases.map((entry) => ({
    id: `${hook.name}/${entry.name}`,
    plan: withoutExpectations(playOfCase(hook, loadCase(session.root, entry))),
  }));
  const iterations = Math.min(Math.max(cases.length, SAMPLES.least), SAMPLES.most);
  const timer = new Bench({
    time: 0,
    iterations,
    warmupTime: 0,
    warmupIterations: 1,
    retainSamples: true,
    throws: true,
  });
  let timeouts = 0;
  // The same sandboxes with nothing in them give the sandbox's cost.
  for (const argv of [undefined, ['true']]) {
    let round = 0;
    timer.add(
      argv ? 'sandbox' : 'hook',
      async () => {
        const { id, plan } =
          cases[Math.floor((round++ * Math.max(cases.length / iterations, 1)) % cases.length)] ?? {};
        const played = plan && (await play(session, altered(plan, { start: { argv } })));
        const last = played?.results.at(-1);
        const fault = (played?.status === 'error' ? played.failures[0] : played && crashIn(played))?.message;
        if (!last || fault) throw new UserError(`${id} cannot be timed: ${fault}`);
        if (last.kind === 'timeout' && !argv) timeouts++;
        return { overriddenDuration: last.elapsedMs };
      },
      { async: true },
    );
  }
  const [total = [], empty = []] = (await timer.run()).map(({ result }) =>
    result.state === 'completed' ? (result.latency.samples ?? []) : [],
  );
  const sandbox = percentile(empty, 50);
  const [p50_ms = 0, p95_ms = 0] = [50, 95].map((rank) =>
    tenths(Math.max(percentile(total, rank) - sandbox, 0)),
  );
  return {
    hook: hook.name,
    samples: total.length,
    p50_ms,
    p95_ms,
    sandbox_ms: tenths(sandbox),
    // A call that was cut off took longer than was measured.
    pass: p95_ms <= budget && (timeouts === 0 || budget === Infinity),
    ...(timeouts > 0 && { timed_out: true }),
  };
}

function tenths(ms: number): number {
  return Math.round(ms * 10) / 10;
}
