// A case stands for its family: the same call in other spellings, places and circumstances.
import { stringsIn } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { describeEvent } from '../events/describe.js';
import { calledFor } from '../play/as-agent.js';
import { playVariant, type Change } from '../play/change.js';
import { NOTHING, type Effect } from '../play/effect.js';
import type { Play } from '../play/plan.js';
import { lastEventOf } from '../play/step.js';
import { behaviourOf, replyOf } from './alike.js';
import type { Shown } from './rule.js';
import type { CaseCall } from './subjects.js';

/** Whether a varied play shows what a rule looks for. A text says so, and stands for the play in the message. */
export type Shows = (call: CaseCall, varied: Play, change: Change) => Promise<boolean | string | undefined>;

export const isOfCase = ({ expected }: CaseCall): boolean => expected !== undefined;

/** One of each kind of call. Those with different replies come first, cases before found calls, and short before long. */
export function seedsAmong(calls: CaseCall[]): CaseCall[] {
  const size = ({ input }: CaseCall): number => JSON.stringify(input.tool_input ?? input.prompt ?? '').length;
  const sorted = firstOfEach(
    calls.toSorted((a, b) => Number(isOfCase(b)) - Number(isOfCase(a)) || size(a) - size(b)),
    behaviourOf,
  );
  return [...new Set([...firstOfEach(sorted, replyOf), ...sorted])];
}

// How a line starts and ends is mostly read once for all of a hook's rules, so a few such changes stand for the rest.
// Each rule reads its own options and operands.
const OF_EACH_RULE =
  /^(?:after-cd|assignment|sudo|before-echo|git-c-folder|in-message|in-heredoc)$|quoted$|path|slash|home-|flag|operand|allowed|longer|receiver|^by-/;
const [WIDELY, NARROWLY] = [6, 2];

/**
 * The first play of each change that shows the finding `id`. A change is tried on a share of the cases that it applies
 * to, and on one or two calls that were found. Where there are more, the changes take turns, so that every call meets some.
 */
export async function examplesOf(
  id: string,
  seeds: CaseCall[],
  changes: Change[],
  shows: Shows,
  share?: number,
): Promise<Shown[]> {
  const leaders = new Set(firstOfEach(seeds, replyOf));
  const ofChange = async (change: Change, turn: number): Promise<Shown[]> => {
    const variation = change.name;
    const all = seeds
      .filter(
        ({ settings }) =>
          ![id, `${id}:${variation}`].some((name) => settings.ignore_findings?.includes(name)),
      )
      .map((call) => ({ call, plans: change.vary(call.plan, call.session) }))
      .filter(({ plans }) => plans.length > 0);
    const inTurn = (areCases: boolean, most: number): typeof all =>
      [true, false]
        .map((leads) => all.filter(({ call }) => isOfCase(call) === areCases && leaders.has(call) === leads))
        .flatMap((some) => {
          const start = some.length > most ? (turn * most) % some.length : 0;
          return [...some.slice(start), ...some.slice(0, start)];
        })
        .slice(0, most);
    const ofCases = inTurn(true, share ?? (OF_EACH_RULE.test(variation) ? WIDELY : NARROWLY));
    for (const { call, plans } of [...ofCases, ...inTurn(false, ofCases.length > 0 ? 1 : 2)])
      for (const plan of plans) {
        const text = await shows(call, plan, change);
        // That its own cases hold is news, even while a rule without a case does not.
        const name = isOfCase(call) || call.hook.cases.length === 0 ? variation : `${variation}-untested`;
        if (text) return [{ variation: name, plan, call, text: text === true ? describeCall(plan) : text }];
      }
    return [];
  };
  return (await Promise.all(changes.map(ofChange))).flat();
}

/** What the hook does in a varied play. It does nothing where its registration takes the call and not the variant. */
export async function effectIn(call: CaseCall, varied: Play): Promise<Effect> {
  const isCalled = (plan: Play): boolean => calledFor(plan, { invoked: true }).length > 0;
  if (isCalled(call.plan) && !isCalled(varied)) return { ...NOTHING, writes: [] };
  return (await playVariant(call, varied)).effect;
}

/** Whether a call's verdict does not rest on an earlier call with the same text, as that of a second try does. */
export function standsAlone({ plan, input }: CaseCall): boolean {
  const [text = ''] = stringsIn(input.tool_input ?? input.prompt);
  return !JSON.stringify(plan.steps.slice(0, -1)).includes(JSON.stringify(text));
}

/** A play's last call, in a few words. */
export function describeCall(plan: Play): string {
  const { event, input } = lastEventOf(plan);
  return describeEvent({ ...input, hook_event_name: event });
}
