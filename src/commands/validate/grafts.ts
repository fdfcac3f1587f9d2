// Puts the base's verdicts into other surroundings: the cases that a change adds, and the state that the candidate leaves.
import { fieldsOf, only, textsOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { commandOf, withToolInput } from '../../events/make.js';
import { describeCall } from '../../findings/family.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { blocks } from '../../play/effect.js';
import { altered, endingIn, hasState, type Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { textsIn, type Compared, type Comparer, type Witness } from './comparer.js';
import { isLog } from './foreign-writes.js';
import type { Answer } from './player.js';
import { asSeed, kindOf, seedsIn } from './witnesses.js';
import { withWord } from './words.js';

const MOST = { seeds: 12, earlier: 6, later: 5 };

/** The calls on which the base gives a verdict, in the state of each added case, beside its fields, and beside its text. */
export function inAddedCases(comparer: Comparer, added: Compared[]): Witness[] {
  const deciding = seedsIn(comparer).leaders.filter(({ base }) => base.effect.decision !== 'none');
  return added.flatMap(({ plan: host, candidate }) => {
    const { input } = lastEventOf(host);
    const isBlocked = candidate.effect.decision === 'block';
    const grafts = (seed: Compared): Play[] => {
      const theirs = lastEventOf(seed.plan).input;
      const whole = endingIn(host, { ...input, ...only(theirs, ['tool_input', 'prompt']) });
      if (isBlocked) return hasState(host) ? [whole] : [];
      const parts = Object.entries(fieldsOf(theirs.tool_input)).map(([key, value]) =>
        withToolInput(input, { [key]: value }),
      );
      const text = commandOf(input) || textsOf(input).prompt;
      return [
        whole,
        ...parts.map((each) => endingIn(host, each)),
        ...(text ? withWord(asSeed(seed), text) : []),
      ];
    };
    return deciding
      .filter(({ plan }) => kindOf(plan) === kindOf(host))
      .slice(0, MOST.seeds)
      .flatMap((seed) =>
        grafts(seed).map((plan): Witness => ({
          plan,
          seed,
          suspect: 'candidate',
          added: describeCall(host),
        })),
      );
  });
}

/** The base's stops, each after a call in which only the candidate has left files. */
export async function afterEarlierCalls(comparer: Comparer): Promise<Witness[]> {
  const { compared, players, sides } = comparer;
  const stateIn = ({ played }: Answer): string[] =>
    played?.effect.writes?.filter((path) => !isLog(path)) ?? [];
  const whole = (plan: Play): Play => endingIn(plan, wholeEventOf(plan));
  const earlier = firstOfEach(
    compared
      .filter(({ base, candidate }) => stateIn(candidate).length > 0 && stateIn(base).length === 0)
      .toSorted((a, b) => textsIn(a.plan).length - textsIn(b.plan).length),
    ({ plan, candidate }) => `${candidate.marks.join()} ${plan.state.setup}`,
  ).slice(0, MOST.earlier);
  const stopping = seedsIn(comparer)
    .leaders.filter(({ base }) => blocks(base.effect))
    .slice(0, MOST.later);
  const found = await sides.candidate.each(
    earlier,
    async ({ plan: first }) => {
      const { played } = await players.candidate.on(
        altered(whole(first), { records: { writes: true, texts: true } }),
      );
      return stopping.map((seed): Witness => {
        const plan = whole(asSeed(seed));
        const files = { ...plan.state.files, ...played?.last?.written };
        const when = `after ${describeCall(first)}${first.state.setup === plan.state.setup ? '' : ' in another state'}`;
        return {
          plan: altered(plan, { state: { files } }),
          seed,
          suspect: 'candidate',
          when,
          added: 'after',
        };
      });
    },
    'earlier calls',
  );
  return found.flat();
}
