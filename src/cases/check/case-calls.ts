import type { Agent } from '../../agents/agent.js';
import { capped } from '../../base/quoting.js';
import type { CaseEntry } from '../../corpus/entries.js';
import { placeIn, applyRules, findingsOfCalls } from '../../findings/apply.js';
import type { Finding } from '../../findings/finding.js';
import { exitDoesNotBlock } from '../../findings/rules/exit-does-not-block.js';
import { replyIgnored } from '../../findings/rules/reply-ignored.js';
import type { CaseCall } from '../../findings/subjects.js';
import { meansToBlock } from '../../play/crash.js';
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
  /** Those of its calls that an agent could make, each ready to be played again. A block in vain is there twice: as it is, and as it is meant. */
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
  const place = placeIn(session.root, hook);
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
  const place = placeIn(session.root, hook, name, settings);
  const findings = await findingsOfCalls(repliesIn(judged), place);
  return { hook, name, pass: true, findings, broken: [], ...callsOf(session, hook, name, played) };
}

// Unless its case or its settings say that the agent is to carry on.
function isVainBlock(call: Replied): boolean {
  const isIntended = [exitDoesNotBlock, replyIgnored].some(({ id }) =>
    call.settings.ignore_findings?.includes(id),
  );
  return (
    !isIntended && call.expected?.decision !== 'none' && call.event === 'PreToolUse' && meansToBlock(call)
  );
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
    const own = { ...call, event, input, name, hook, session, plan };
    return isVainBlock(call)
      ? [
          own,
          {
            ...own,
            effect: { ...call.effect, decision: 'block' },
            plan: altered(plan, { records: { asMeant: true } }),
          },
        ]
      : [own];
  });
  return { finished, calls };
}
