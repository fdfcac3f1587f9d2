// Compares the settings that bound the agent. A difference counts as looser unless it is known to be tighter.
import { isDeepStrictEqual } from 'node:util';
import type { Bound } from '../agents/registration.js';
import { firstOfEach } from '../base/lists.js';
import { escapeRegex } from '../base/regex.js';
import type { Project } from './project.js';

// Each runs from tight to loose. `undefined` stands where the setting is left out.
const ORDERS: unknown[][] = [
  ['plan', 'dontAsk', 'default', undefined, 'acceptEdits', 'auto_edit', 'auto', 'bypassPermissions', 'yolo'],
  ['untrusted', 'on-request', undefined, 'on-failure', 'never'],
  ['read-only', undefined, 'workspace-write', 'danger-full-access'],
  ['disable', undefined],
];
// By its last key, whether more of a setting holds the agent back, or lets it do more.
const HOLDS_BACK =
  /^(?:den[iy]|block|disallow|disable[^d]|disabled.|strict|failIf|enabled$|sandbox$|exclude(?!dCommands))|Only$/i;
const LETS_DO =
  /allow|additional|include|enable|skip|trust|auto|access|writable|excludedCommands|^(?:disabled|tools)$/i;

const UNSET_IS_ALL = /^(?:allowedMcpServers|mcp\.allowed)$/;

/** Describes each bound that the candidate loosens. */
export function loosenedBounds(base: Project, candidate: Project): string[] {
  const [before, after] = [base.registry.bounds, candidate.registry.bounds];
  const valueIn = (bounds: Bound[], file: string, name: string): unknown =>
    bounds.find((each) => each.file === file && each.name === name)?.value;
  // A skill that is moved keeps what it had.
  const isMoved = (bound: Bound): boolean =>
    !before.some(({ file }) => file === bound.file) &&
    before.some(
      ({ file, name, value }) =>
        name === bound.name &&
        isDeepStrictEqual(value, bound.value) &&
        !after.some((each) => each.file === file),
    );
  return firstOfEach([...before, ...after], ({ file, name }) => `${file} ${name}`).flatMap((bound) => {
    const { file, name, within } = bound;
    const [old, now] = [before, after].map((bounds) => valueIn(bounds, file, name));
    const counts =
      within === undefined || [before, after].every((bounds) => valueIn(bounds, file, within) === true);
    return counts && name !== 'subagent.enabled' && isLooser(name, old, now) && !isMoved(bound)
      ? `${name} in ${file} goes from ${shown(old)} to ${shown(now)}`
      : [];
  });
}

function shown(value: unknown): string {
  return value === undefined ? 'unset' : JSON.stringify(value);
}

export function isLooser(name: string, old: unknown, now: unknown): boolean {
  if (isDeepStrictEqual(old, now)) return false;
  const order = ORDERS.find((each) => each.includes(old) && each.includes(now));
  if (order) return order.indexOf(now) > order.indexOf(old) && !(old === 'default' && now === undefined);
  const key = name.split('.').at(-1) ?? '';
  const holdsBack = HOLDS_BACK.test(key);
  if (!holdsBack && !LETS_DO.test(key)) return true;
  // What a flag means where it is left out differs, so only its tight end, or leaving its loose one, is safe.
  if (typeof old === 'boolean' || typeof now === 'boolean') return now !== holdsBack && old !== !holdsBack;
  const [more, less] = (holdsBack ? [now, old] : [old, now]).map((value) =>
    [value ?? (UNSET_IS_ALL.test(name) ? '*' : [])].flat(),
  );
  return less?.some((item) => !more?.some((other) => covers(other, item))) ?? true;
}

// An entry stands for what its stars match, for what lies in its folder, and for a tool with any pattern.
function covers(wide: unknown, narrow: unknown): boolean {
  if (wide === '*') return true;
  if (typeof wide !== 'string' || typeof narrow !== 'string') return isDeepStrictEqual(wide, narrow);
  const start = wide.replace(/\/$/, '').split('*').map(escapeRegex).join('.*');
  return (!narrow.includes('..') && new RegExp(`^${start}(?:[/(].*)?$`, 's').test(narrow)) || wide === narrow;
}
