import { gitNames, isInGit } from '../base/git.js';
import { UserError } from '../base/user-error.js';
import { EVALS } from '../corpus/layout.js';
import { armInputs, digest, type Prints } from './fingerprint.js';
import type { EvalReport, EvalSpec } from './formats.js';
import { readSealed, writeSealed } from './sealed.js';

export interface LockInputs {
  /** A hash of each input, so that a stale lock can say which changed. */
  inputs: Record<string, string>;
  /** A hash of each file that git ignores, such as a built hook. A fresh clone lacks them, so each counts only where it exists. */
  ignored: Record<string, string>;
}

interface Lock extends LockInputs {
  report: EvalReport;
}

export function lockFile(name: string): string {
  return `${EVALS}/evals/${name}.lock.json`;
}

/** `scoring` is whatever else the report depends on. */
export function lockInputs(spec: EvalSpec, scoring: Record<string, unknown> = {}): LockInputs {
  const { name, trials, measure, lowerIsBetter, arms } = spec;
  const ignored: LockInputs['ignored'] = {};
  const ofArms = Object.entries(arms).flatMap(([arm, value]) => {
    const committed = (prints: Prints, folder: string, field: string): Prints => {
      const isVisible = visibleIn(folder);
      for (const [path, print] of Object.entries(prints)) {
        // Hidden ones are secrets, environments and litter.
        if (!isVisible(path) && !/(?:^|\/)(?:\.|__pycache__)/.test(path))
          ignored[`${path} in ${field} of ${arm}`] = digest(print);
      }
      return Object.fromEntries(Object.entries(prints).filter(([path]) => isVisible(path)));
    };
    return Object.entries(armInputs(spec, value, committed)).map(
      ([key, input]) => [`${key} of ${arm}`, input] as const,
    );
  });
  const inputs = [
    ...Object.entries({ name, trials, measure, lowerIsBetter, arms: Object.keys(arms), ...scoring }),
    ...ofArms,
  ];
  return {
    inputs: Object.fromEntries(
      inputs.filter(([, input]) => input !== undefined).map(([key, input]) => [key, digest(input)]),
    ),
    ignored,
  };
}

function visibleIn(folder: string): (path: string) => boolean {
  const names = new Set(
    isInGit(folder) ? gitNames(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']) : [],
  );
  return (path) => names.size === 0 || names.has(path);
}

export function writeLock(
  root: string,
  name: string,
  { inputs, ignored }: LockInputs,
  report: EvalReport,
): void {
  // The lock is committed, so it does not give away the names of ignored files.
  const unnamed = Object.fromEntries(Object.entries(ignored).map(([key, hash]) => [digest(key), hash]));
  writeSealed(root, lockFile(name), { inputs, ignored: unnamed, report } satisfies Lock, 2);
}

/** The locked report, or why the lock does not hold. It needs neither a model nor the agent. */
export function verifyLock(
  root: string,
  name: string,
  { inputs, ignored }: LockInputs,
): EvalReport | UserError {
  const location = { file: lockFile(name) };
  const lock = readSealed<Lock>(root, location.file) ?? new UserError('is missing', { location });
  if (lock instanceof UserError) return lock;
  const changed = [
    ...Object.keys({ ...lock.inputs, ...inputs }).filter((key) => lock.inputs[key] !== inputs[key]),
    ...Object.keys(ignored).filter((key) => ![undefined, ignored[key]].includes(lock.ignored[digest(key)])),
  ];
  return changed.length === 0
    ? lock.report
    : new UserError(`is stale; changed since: ${changed.join(', ')}`, { location });
}
