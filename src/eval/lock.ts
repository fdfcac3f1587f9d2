import { EVALS } from '../corpus/layout.js';
import { UserError } from '../user-error.js';
import { armInputs, digest } from './fingerprint.js';
import type { EvalReport, EvalSpec } from './formats.js';
import { readSealed, writeSealed } from './sealed.js';

interface Lock {
  /** A hash of each input, so that a stale lock can say which changed. */
  inputs: Record<string, string>;
  report: EvalReport;
}

export function lockFile(name: string): string {
  return `${EVALS}/evals/${name}.lock.json`;
}

/** `scoring` is whatever else the report depends on. */
export function lockInputs(spec: EvalSpec, scoring: Record<string, unknown> = {}): Lock['inputs'] {
  const { name, trials, measure, lowerIsBetter, arms } = spec;
  const ofArms = Object.entries(arms).flatMap(([arm, value]) =>
    Object.entries(armInputs(spec, value, true)).map(([key, input]) => [`${key} of ${arm}`, input] as const),
  );
  const inputs = [
    ...Object.entries({ name, trials, measure, lowerIsBetter, arms: Object.keys(arms), ...scoring }),
    ...ofArms,
  ];
  return Object.fromEntries(
    inputs.filter(([, input]) => input !== undefined).map(([key, input]) => [key, digest(input)]),
  );
}

export function writeLock(root: string, name: string, inputs: Lock['inputs'], report: EvalReport): void {
  writeSealed(root, lockFile(name), { inputs, report } satisfies Lock, 2);
}

/** The locked report, or why the lock does not hold. It needs neither a model nor the agent. */
export function verifyLock(root: string, name: string, inputs: Lock['inputs']): EvalReport | UserError {
  const location = { file: lockFile(name) };
  const lock = readSealed<Lock>(root, location.file) ?? new UserError('is missing', { location });
  if (lock instanceof UserError) return lock;
  const changed = Object.keys({ ...lock.inputs, ...inputs }).filter(
    (key) => lock.inputs[key] !== inputs[key],
  );
  return changed.length === 0
    ? lock.report
    : new UserError(`is stale; changed since: ${changed.join(', ')}`, { location });
}
