import { asUserError } from '../base/user-error.js';
import type { CaseEntry } from '../corpus/discover.js';
import type { Settings } from '../corpus/formats.js';
import { loadCase, type Case } from '../corpus/load-case.js';
import { toFindings, type Finding, type Note } from '../findings/finding.js';
import { judgeRun, socketNote } from '../findings/run-rules.js';
import type { Hook } from '../project/hook.js';
import { toCaseResult } from './case-result.js';
import { broken, play, type Played, type Session } from './play.js';
import type { CaseResult } from './result.js';

export interface CaseRun {
  result: CaseResult;
  findings: Finding[];
  /** Absent if the case could not be read. */
  detail?: { subject: Case; played: Played };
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

  const notes = played.calls.flatMap(({ finished }) => (finished ? judgeRun(finished) : []));
  if (
    played.status === 'fail' &&
    last?.finished?.onSockets &&
    !notes.some(({ id }) => id === 'stdio-is-socket')
  ) {
    notes.push(...(await tryOnPipes(session, hook, subject, settings)));
  }
  const findings = toFindings(notes, { hook: hook.name, case: entry.name }, played.settings.ignore_findings);
  return { result, findings, detail: { subject, played } };
}

// A hook may hide the error from opening /dev/stdin. The failure must come back on sockets, or it was chance.
async function tryOnPipes(session: Session, hook: Hook, subject: Case, settings: Settings): Promise<Note[]> {
  const passes = async (stdio: Settings['stdio']): Promise<boolean> =>
    (await play(session, hook, subject, { settings: { ...settings, stdio } })).status === 'pass';
  return (await passes('pipe')) && !(await passes('socket'))
    ? [socketNote('This case passes only when its stdio is pipes')]
    : [];
}
