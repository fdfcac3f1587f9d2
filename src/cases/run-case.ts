import { capped } from '../base/quoting.js';
import { asUserError, describeLocation } from '../base/user-error.js';
import { placeOf, type CaseEntry } from '../corpus/entries.js';
import type { Settings } from '../corpus/formats.js';
import { loadCase } from '../corpus/load-case.js';
import { placeIn, applyRules, findingsOfCalls } from '../findings/apply.js';
import type { Finding } from '../findings/finding.js';
import { playOfCase, type Play } from '../play/plan.js';
import { broken, playOnce } from '../play/play.js';
import { type Played, repliesIn } from '../play/result.js';
import type { Session } from '../play/session.js';
import type { Hook } from '../project/hook.js';
import { toCaseResult } from './case-result.js';
import { playTogether } from './for-all-hooks.js';
import type { CaseResult } from './result.js';

export interface CaseRun {
  result: CaseResult;
  findings: Finding[];
  /** Absent if the case could not be read. */
  played?: Played;
}

/** Reads a case, plays it, and judges it. `settings` outrank the case's own. */
export async function runCase(
  session: Session,
  hook: Hook,
  entry: CaseEntry,
  settings: Settings = {},
  playing = playOnce,
): Promise<CaseRun> {
  const started = performance.now();
  let plan: Play;
  try {
    plan = playOfCase(hook, loadCase(session.root, entry), settings);
    if (hook.isAll) {
      const { input, ...verdict } = await playTogether(session, plan);
      const result = toCaseResult(entry.name, verdict, performance.now() - started);
      return {
        result: result.pass
          ? result
          : { ...result, input: capped(input), at: describeLocation(placeOf(entry)) },
        findings: [],
      };
    }
  } catch (error) {
    return { result: toCaseResult(entry.name, broken('case', asUserError(error)), 0), findings: [] };
  }
  const played = await playing(session, plan);
  const last = played.results.at(-1);
  const expected = (last?.call ?? plan.steps[0])?.expectation?.expected;
  const result = toCaseResult(entry.name, { ...played, expected, last }, performance.now() - started);

  if (!result.pass) {
    const step = played.results.at(-1)?.call.step;
    result.input = last && capped(last.stdin.toString().trimEnd());
    result.at = describeLocation(
      step === undefined ? placeOf(entry) : { file: `${entry.path}/steps/${step}/expected.json` },
    );
  }

  const place = placeIn(session.root, hook, entry.name, plan.settings);
  const findings = await findingsOfCalls(repliesIn(played), place);
  if (!result.pass) findings.push(...(await applyRules('failedCase', { session, played }, place)));
  return { result, findings, played };
}
