import { printable } from '../base/safe-text.js';
import type { RecordedRun } from '../commands/run/run.js';
import { revisionLines } from './authoring.js';
import { coverageLines } from './coverage.js';
import { failedCases } from './failed-case.js';
import { findingCount, findingLines } from './findings.js';
import { colors, count, print } from './output.js';
import type { Report } from './report.js';
import { unjudgedCount, unjudgedLines } from './unjudged.js';

interface View {
  /** Stdout is taken, so only what the JSON lacks is printed, on stderr. */
  json?: boolean;
  /** The flags that a rerun needs too. */
  rerunFlags: string[];
  elapsedMs: number;
  minCoverage?: number;
}

/** Prints a finished run. */
export function printSuite(
  suite: RecordedRun,
  { findings }: Report,
  { json, rerunFlags, elapsedMs, minCoverage }: View,
): void {
  const { result, untested, unjudged = [], revisions } = suite;
  const { hooks, passed, total } = result;
  const changes = revisionLines(revisions ?? []);
  const gaps = [
    ...unjudgedLines(unjudged),
    ...(untested.length > 0 ? [colors.yellow(`No cases for: ${printable(untested.join(', '))}`)] : []),
  ];
  if (json) return print([...changes, ...gaps], process.stderr);

  const failures = hooks.flatMap((hook) => failedCases(hook, rerunFlags));
  const verdict = [
    (passed === total ? colors.green : colors.red)(`${passed} passed, ${total - passed} failed`),
    ...(revisions ? [`${revisions.length} updated`] : []),
    ...(findings.length > 0 ? [findingCount(findings)] : []),
  ];
  const confinement = hooks.every(({ confined }) => confined) ? 'confined' : 'UNCONFINED';
  const closing = `${verdict.join(', ')}${unjudgedCount(unjudged)} (${count(hooks.length, hooks[0]?.tier === 'scenario' ? 'scenario' : 'hook')}, ${confinement}, ${(elapsedMs / 1000).toFixed(1)} s)`;
  print([
    ...changes,
    ...failures,
    ...findingLines(findings),
    ...gaps,
    ...(result.coverage ? coverageLines(result.coverage, minCoverage) : []),
    closing,
  ]);
}
