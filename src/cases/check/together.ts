// Most blocks survive every change. One play with all of them shows that, and spares a play for each.
import { cached, firstOfEach } from '../../base/lists.js';
import { behaviourOf } from '../../findings/alike.js';
import { waysOf } from '../../findings/registered.js';
import { deadOnRealInput } from '../../findings/rules/dead-on-real-input.js';
import { differsWhenRegistered } from '../../findings/rules/differs-when-registered.js';
import { failsOpen } from '../../findings/rules/fails-open.js';
import { lostAfterCd, mayBeLostAfterCd } from '../../findings/rules/lost-after-cd.js';
import { lostWhenInstalled } from '../../findings/rules/lost-when-installed.js';
import { stopsAtQuote } from '../../findings/rules/stops-at-quote.js';
import { unquotedPath } from '../../findings/rules/unquoted-path.js';
import type { ActingCall, CaseCall } from '../../findings/subjects.js';
import { through } from '../../play/as-agent.js';
import { together, type Change } from '../../play/change.js';
import { asSent } from '../../play/changes/event.js';
import { longText, quotedWord } from '../../play/changes/text.js';
import { afterCd, installed, spacedPath } from '../../play/changes/world.js';
import { blocks } from '../../play/effect.js';
import { playOnce } from '../../play/play.js';
import type { Replied } from '../../play/result.js';

/** The rules that have nothing to say about a steady block. */
export const TRIED_TOGETHER = [
  deadOnRealInput,
  differsWhenRegistered,
  failsOpen,
  lostAfterCd,
  lostWhenInstalled,
  stopsAtQuote,
  unquotedPath,
];

// Several branches of a hook may give one message, so a behaviour is varied in more than one of its cases.
const OF_A_BEHAVIOUR = 2;
const TELLING_CHARACTERS = 40;

/** Gives a test of whether one of these calls is a block that survives those rules' changes, or is like several that do. */
export function steadiness(calls: CaseCall[]): (call: CaseCall, subject: ActingCall) => Promise<boolean> {
  const alike = new Map<string, CaseCall[]>();
  for (const call of calls) cached(alike, behaviourOf(call), () => []).push(call);
  const firsts = firstOfEachKind(calls.filter(({ effect }) => blocks(effect)));
  const answers = new Map<CaseCall, Promise<boolean>>();
  return async (call, subject) => {
    if (!blocks(call.effect) || subject.chosen) return false;
    const tried = (each: CaseCall): Promise<boolean> =>
      cached(answers, each, () => survivesAll({ ...subject, ...each, isFirstOfKind: firsts.has(each) }));
    const standing = alike.get(behaviourOf(call))?.slice(0, OF_A_BEHAVIOUR) ?? [];
    if (standing.includes(call)) return tried(call);
    return (await Promise.all(standing.map(tried))).every(Boolean) || tried(call);
  };
}

/** Each hook's first call on each event and tool. */
export function firstOfEachKind(calls: CaseCall[]): Set<CaseCall> {
  return new Set(
    firstOfEach(calls, ({ hook, event, input }) => JSON.stringify([hook.name, event, input.tool_name])),
  );
}

async function survivesAll(block: ActingCall): Promise<boolean> {
  const { session, hook, agent } = block;
  const [way, other] = waysOf(block);
  const registration = way?.firing[0];
  const isPlain = registration && !registration.isForeign && way.plan.agent === agent && !other;
  if (!isPlain && hook.registrations.length > 0) return false;
  const plan = registration ? through(block.plan, registration) : block.plan;
  const changes = [
    asSent,
    installed,
    ...(block.isFirstOfKind ? [spacedPath, quotedWord] : []),
    ...(mayBeLostAfterCd(block, registration) ? [afterCd] : []),
  ];
  const repliesTo = async (made: Change[]): Promise<(Replied | undefined)[]> =>
    (await Promise.all(together(made, plan, session).map((each) => playOnce(session, each)))).map(
      ({ last }) => last,
    );
  const isSameDecision = (reply?: Replied): boolean => reply?.effect.decision === block.effect.decision;
  const isSame = (reply?: Replied): boolean =>
    isSameDecision(reply) && startOf(reply ?? block) === startOf(block);
  const padded = await repliesTo([...changes, longText]);
  // A hook may block a long text for its length, which would hide the loss of this block.
  return padded.every(isSame) || (padded.every(isSameDecision) && (await repliesTo(changes)).every(isSame));
}

function startOf({ outcome, stdout, stderr }: Replied): string {
  return (outcome?.modelSees[0] ?? stdout + stderr).slice(0, TELLING_CHARACTERS);
}
