import type { Suite } from '../runner/run-suite.js';
import { failedCase } from './failed-case.js';
import { findingCount, findingLines } from './findings.js';
import { colors, count, print } from './output.js';
import { printable } from './safe-text.js';

/** Prints a finished run. `flags` are those that a rerun needs too. */
export function printSuite({ result, untested }: Suite, flags: string[], elapsedMs: number): void {
  const { hooks, passed, total, findings } = result;
  const failures = hooks.flatMap(({ hook, cases }) =>
    cases.filter(({ pass }) => !pass).flatMap((failed) => failedCase(hook, failed, flags)),
  );
  const paint = passed === total ? colors.green : colors.red;
  const confinement = hooks.every(({ confined }) => confined) ? 'confined' : 'UNCONFINED';
  print([
    ...failures,
    ...findingLines(findings),
    ...(untested.length > 0 ? [colors.yellow(`No cases for: ${printable(untested.join(', '))}`)] : []),
    `${paint(`${passed} passed, ${total - passed} failed`)}${findings.length > 0 ? `, ${findingCount(findings)}` : ''} (${count(hooks.length, 'hook')}, ${confinement}, ${(elapsedMs / 1000).toFixed(1)} s)`,
  ]);
}
