// The ways in which the agent decides otherwise after a change, each with its smallest example.
import { stops } from '../../agents/reply.js';
import { cached, firstOfEach } from '../../base/lists.js';
import { loosens } from '../../play/effect.js';
import { lastEventOf, sentInputOf } from '../../play/step.js';
import { isSame, textsIn, type Difference } from './comparer.js';
import { describeCallOf, describeChange } from './describe-change.js';
import type { ChangedDecision } from './result.js';
import { SIDES } from './revision.js';

const MOST_OF_A_RULE = 10;

export function isNewPower({ hook, before, after, rewritten, overrules, witness }: Difference): boolean {
  const approves = witness.candidate?.effect.decision === 'allow';
  return (
    rewritten !== undefined || overrules === true || (loosens(before, after) && (approves || hook === null))
  );
}

export function isWeakening({ hook, before, after, lost }: Difference): boolean {
  return hook !== null && (lost !== undefined || (loosens(before, after) && before !== 'none'));
}

/** One difference for each way: each rule that turns, and each condition that turns rules. Those that loosen come first. */
export function smallestOf(all: Difference[]): Difference[] {
  const sized = all.map((difference) => {
    const { plan, seed, when = '', isForm } = difference.witness;
    const text = textsIn(plan).replaceAll(/\s+/g, ' ');
    const rank = seed ? 2 + Number(when !== '') : Number(isForm === true);
    return { difference, text, rank, order: `${when}${text}${JSON.stringify(plan.steps)}` };
  });
  const kept = new Map<string, string[]>();
  const isNews = ({ difference, text, rank }: (typeof sized)[number]): boolean => {
    const { hook, before, after, lost, rewritten, said = '', witness } = difference;
    const { plan, seed, added } = witness;
    if (hook === null) return true;
    // A variant of a call that differs by itself says no more.
    if (seed?.differs && SIDES.every((side) => witness[side] && isSame(seed[side], witness[side])))
      return false;
    const rule = said
      .split(/\s+/)
      .filter((word) => !text.includes(word.replaceAll(/^\W+|\W+$/g, '')) && !word.includes('/'));
    const way = [hook, before, after, lost, !rewritten, isNewPower(difference), lastEventOf(plan).event];
    const [ofRule = [], ofVariation] = [rule, ...(added === undefined ? [] : [added])].map((part) =>
      cached(kept, JSON.stringify([...way, part]), () => []),
    );
    const most = rank > 0 || lost || rewritten || !(stops(before) || stops(after)) ? 1 : MOST_OF_A_RULE;
    if (ofRule.length >= most || ofVariation?.length || ofRule.some((other) => text.includes(other)))
      return false;
    for (const each of [ofRule, ofVariation]) each?.push(text.replace(/^(?:cat |\/project)/, ''));
    return true;
  };
  const isLoose = (each: Difference): boolean => isNewPower(each) || isWeakening(each);
  const smallest = sized
    .toSorted((a, b) => a.rank - b.rank || a.text.length - b.text.length || (a.order < b.order ? -1 : 1))
    .filter(isNews)
    .map(({ difference }) => difference);
  return firstOfEach(smallest, describeDifference).toSorted(
    (a, b) => Number(isLoose(b)) - Number(isLoose(a)),
  );
}

export function asChange({
  hook,
  witness: { plan, when },
  before,
  after,
  rewritten,
}: Difference): ChangedDecision {
  return {
    hook,
    input: sentInputOf(plan),
    before,
    after,
    ...(when && { when }),
    ...(rewritten && { updated_input: rewritten }),
  };
}

export function isOfDecision({ lost, overrules }: Difference): boolean {
  return lost === undefined && !overrules;
}

export function describeDifference(difference: Difference): string {
  const { hook, lost, witness } = difference;
  if (isOfDecision(difference)) return describeChange(asChange(difference));
  const what = lost === undefined ? 'now cancels the verdicts of other hooks on' : `no longer ${lost}`;
  return `${hook} ${what} ${describeCallOf(sentInputOf(witness.plan))}${witness.when ? ` (${witness.when})` : ''}`;
}
