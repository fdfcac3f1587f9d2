import type { Agent } from '../../agents/agent.js';
import { capped } from '../../base/quoting.js';
import type { CaseEntry } from '../../corpus/entries.js';
import { applyRules, findingsOfCalls } from '../../findings/apply.js';
import type { Finding } from '../../findings/finding.js';
import type { CaseCall } from '../../findings/subjects.js';
import { altered, withoutExpectations, endingIn, type Play } from '../../play/plan.js';
import { playOnce } from '../../play/play.js';
import { type Played, type Replied, repliesIn } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { runCase } from '../run-case.js';

// Every case's output is held until the end.
const KEPT_CHARACTERS = 65_536;

/** A case as `check` has played it. */
export interface CheckedCase {
  hook: Hook;
  name: string;
  pass: boolean;
  /** What any run finds, and what `check` makes of a case that does not pass. */
  findings: Finding[];
  broken: Finding[];
  finished: Replied[];
  /** Those of its calls that an agent could make, each ready to be played again. */
  calls: CaseCall[];
}

export async function checkCase(
  session: Session,
  hook: Hook,
  entry: CaseEntry,
  chosen: Agent | undefined,
): Promise<CheckedCase> {
  const { result, played, findings } = await runCase(session, hook, entry);
  const { name, pass } = result;
  const isOtherAgent = chosen !== undefined && chosen !== (played?.plan.agent ?? hook.agent);
  const place = { hook: hook.name, ignored: hook.settings.ignore_findings };
  return {
    hook,
    name,
    pass,
    findings: isOtherAgent
      ? (await runCase(session, hook, entry, { agent: chosen.name })).findings
      : findings,
    broken: played && !pass ? await applyRules('brokenCase', { session, played }, place) : [],
    ...callsOf(session, hook, name, played),
  };
}

/** The same for a play that no case holds, and that so expects nothing. */
export async function checkPlay(
  session: Session,
  name: string,
  given: Play,
  chosen: Agent | undefined,
): Promise<CheckedCase> {
  const { hook, settings } = given;
  const played = await playOnce(session, given);
  const judged =
    chosen && chosen !== given.agent ? await playOnce(session, altered(given, { agent: chosen })) : played;
  const place = { hook: hook.name, case: name, ignored: settings.ignore_findings };
  const findings = await findingsOfCalls(repliesIn(judged), place);
  return { hook, name, pass: true, findings, broken: [], ...callsOf(session, hook, name, played) };
}

function callsOf(
  session: Session,
  hook: Hook,
  name: string,
  played: Played | undefined,
): Pick<CheckedCase, 'finished' | 'calls'> {
  const finished = (played ? repliesIn(played) : []).map((call) => ({
    ...call,
    stdout: capped(call.stdout, KEPT_CHARACTERS),
    stderr: capped(call.stderr, KEPT_CHARACTERS),
  }));
  const calls = finished.flatMap((call, index): CaseCall[] => {
    const { event, ownEvent, input } = call;
    if (!played || !event || !input) return [];
    const plan = altered(endingIn(withoutExpectations(played.plan, index + 1), input), {
      start: { ownEvent },
    });
    return [{ ...call, event, input, name, hook, session, plan }];
  });
  return { finished, calls };
}
