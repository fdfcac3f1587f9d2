import { asUserError } from '../base/user-error.js';
import type { CaseEntry } from '../corpus/entries.js';
import type { Settings } from '../corpus/formats.js';
import { loadCase, type Case } from '../corpus/load-case.js';
import { applyRules, findingsOfCalls } from '../findings/apply.js';
import type { Finding } from '../findings/finding.js';
import type { FailedCase } from '../findings/subjects.js';
import type { Hook } from '../project/hook.js';
import { finishedCalls, replayer, toAttempt } from './attempt.js';
import { toCaseResult } from './case-result.js';
import { broken, play, type Played, type Session } from './play.js';
import type { CaseResult } from './result.js';

export interface CaseRun {
  result: CaseResult;
  findings: Finding[];
  /** Absent if the case could not be read. */
  detail?: { subject: Case; played: Played; failed?: FailedCase };
}

/** Reads a case, plays it, and judges it. `settings` outrank the case's own. */
export async function runCase(
  session: Session,
  hook: Hook,
  entry: CaseEntry,
  settings: Settings = {},
): Promise<CaseRun> {
  const started = performance.now();
  let subject: Case;
  try {
    subject = loadCase(session.root, entry);
  } catch (error) {
    return { result: toCaseResult(entry.name, broken('case', asUserError(error)), 0), findings: [] };
  }
  const played = await play(session, hook, subject, { settings });
  const last = played.calls.at(-1);
  const expected = (last?.planned.call ?? subject.calls[0])?.expectation?.expected;
  const result = toCaseResult(
    entry.name,
    { ...played, expected, exit: last?.exit },
    performance.now() - started,
  );

  const place = { hook: hook.name, case: entry.name, ignored: played.settings.ignore_findings };
  const findings = await findingsOfCalls(finishedCalls(played.calls), place);
  if (result.pass) return { result, findings, detail: { subject, played } };
  const failed = {
    root: session.root,
    hook,
    attempt: toAttempt(played, subject.calls.length),
    again: replayer(session, hook, subject, { settings }),
  };
  findings.push(...(await applyRules('failedCase', failed, place)));
  return { result, findings, detail: { subject, played, failed } };
}
