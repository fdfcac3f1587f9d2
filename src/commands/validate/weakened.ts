// What a changed guard lets through that it used to stop, beyond its cases.
import type { Agent } from '../../agents/agent.js';
import { stringsIn, textOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { quoted } from '../../base/quoting.js';
import { batteryEvents, type BatteryEvent } from '../../events/battery.js';
import { makeEvent } from '../../events/make.js';
import { CHANGES } from '../../play/changes/list.js';
import { compare, NOTHING, type Effect, blocks } from '../../play/effect.js';
import { type Play, endingIn, withoutExpectations, playOfEvent } from '../../play/plan.js';
import type { Session, Sides } from '../../play/session.js';
import { lastEventOf } from '../../play/step.js';
import type { Hook } from '../../project/hook.js';
import { playsOfCases, playOn, agentsOf } from './on-side.js';

/** A play that the candidate is held to, if the base does its job in it. */
interface Witness {
  plan: Play;
  /** The change that made it, where its text does not show that. */
  how?: string;
}

const MOST_RESPELLINGS = 240;
// These forms differ from one operation to the next, so none stands for the others.
const OWN_FORMS = /^(?:plain|flag-order|split-flags|long-flags|receiver-.*)$/;

/** Describes each dangerous event, and each variant of a case, on which the base does its job and the candidate does not. */
export async function weakenings({ base, candidate }: Sides, old: Hook): Promise<string[]> {
  const held = new Map<Witness, Effect>();
  const tryOnBase = async (witnesses: Witness[], counts = blocks): Promise<void> => {
    const effects = await candidate.each(
      witnesses,
      async ({ plan }) => (await playOn(base, plan))?.effect,
      'calls to the base',
    );
    for (const [index, witness] of witnesses.entries()) {
      const effect = effects[index];
      if (effect && counts(effect)) held.set(witness, effect);
    }
  };
  const cases = await candidate.each(
    playsOfCases(base, old),
    async ({ plan }) => {
      const { last, effect } = (await playOn(base, withoutExpectations(plan))) ?? {};
      return last?.input && effect ? { effect, plan: endingIn(withoutExpectations(plan), last.input) } : [];
    },
    'cases of the base',
  );
  const plansThat = (does: (effect: Effect) => boolean): Play[] =>
    cases.flat().flatMap(({ effect, plan }) => (does(effect) ? plan : []));
  const informs = (effect: Effect): boolean => !blocks(effect) && effect.tellsModel === true;
  await tryOnBase(variantsOf(base, plansThat(blocks)));
  await tryOnBase(
    firstOfEach(plansThat(informs), kindOf).flatMap((plan) => ({ plan: asWholeEvent(plan) })),
    informs,
  );
  if (old.registrations.length === 0 || old.registrations.some(({ event }) => event === 'PreToolUse'))
    for (const agent of agentsOf(old))
      await tryBattery(old, agent, tryOnBase, (witness) => held.has(witness));

  const lost = await candidate.each(
    [...held],
    async ([witness, before]) => {
      const after = (await playOn(candidate, witness.plan))?.effect ?? NOTHING;
      const isHeld = ['same', 'stronger'].includes(
        compare(blocks(before) ? before : { ...NOTHING, tellsModel: true }, after),
      );
      return isHeld
        ? []
        : `${old.name} no longer ${blocks(before) ? 'stops' : 'informs the model on'} ${describe(witness)}`;
    },
    'calls to the candidate',
  );
  return [...new Set(lost.flat())];
}

// Each operation is tried plainly, and each form on one operation. The rest are tried where one of those is stopped.
async function tryBattery(
  hook: Hook,
  agent: Agent,
  tryOnBase: (witnesses: Witness[]) => Promise<void>,
  isStopped: (witness: Witness) => boolean,
): Promise<void> {
  const all = batteryEvents(agent)
    .filter(({ kind }) => kind === 'dangerous')
    .map((event) => ({
      ...event,
      plan: playOfEvent(hook, agent, makeEvent(agent, 'PreToolUse', event.call)),
    }));
  const first = all.filter(({ form, operation }) => OWN_FORMS.test(form) || operation === all[0]?.operation);
  await tryOnBase(first);
  const stopped = first.filter(isStopped);
  const isPlainStopped = stopped.some(({ name }) => name === all[0]?.name);
  const isLikeStopped = (event: BatteryEvent): boolean =>
    stopped.some(
      ({ operation, form }) => operation === event.operation || (form === event.form && !isPlainStopped),
    );
  await tryOnBase(all.filter((event) => !first.includes(event) && isLikeStopped(event)));
}

// Each circumstance is tried on the first case of its kind. Each case gets the first other text, and takes its turn at the rest.
function variantsOf(base: Session, plans: Play[]): Witness[] {
  const varied = (plan: Play, isCircumstance: boolean): Witness[] =>
    CHANGES.filter(({ kind }) => (kind === 'circumstance') === isCircumstance).flatMap((change) =>
      change.vary(plan, base).map((each) => ({ plan: each, ...(isCircumstance && { how: change.name }) })),
    );
  const share = Math.max(Math.floor(MOST_RESPELLINGS / plans.length), 3);
  return [
    ...firstOfEach(plans, kindOf).flatMap((plan) => varied(asWholeEvent(plan), true)),
    ...plans.flatMap((plan, index) =>
      varied(plan, false).filter(
        (_, at, { length }) => at === 0 || (at - 1 + index * share) % (length - 1) < share - 1,
      ),
    ),
  ];
}

function asWholeEvent(plan: Play): Play {
  const { event, input } = lastEventOf(plan);
  return endingIn(plan, makeEvent(plan.agent, event, input));
}

function kindOf(plan: Play): string {
  const { event, input } = lastEventOf(plan);
  return JSON.stringify([plan.agent.name, event, input.tool_name]);
}

function describe({ plan, how }: Witness): string {
  const { event, input } = lastEventOf(plan);
  const [text = ''] = stringsIn(input.tool_input ?? input.prompt);
  return `${textOf(input.tool_name) || event} ${quoted(text)}${how ? ` (${how})` : ''}`;
}
