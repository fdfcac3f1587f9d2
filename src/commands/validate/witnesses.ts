// A play for each thing that a hook does on either side: its cases, what exploring finds, and the battery.
import { pathsInLayers } from '../../base/layers.js';
import { firstOfEach } from '../../base/lists.js';
import { playOfDraft } from '../../cases/record/draft.js';
import type { CodeReader } from '../../coverage/code.js';
import { batteryEvents } from '../../events/battery.js';
import { makeEvent } from '../../events/make.js';
import { witnessesOf } from '../../explore/explore.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { blocks, decides, hasJob, replies } from '../../play/effect.js';
import { endingIn, hasState, altered, playOfEvent, withoutExpectations, type Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import type { Compared, Comparer } from './comparer.js';
import { agentsOf, playsOfCases } from './on-side.js';
import type { Player } from './player.js';
import { SIDES, type Side } from './revision.js';

/** The most calls for exploring one side of a guard. */
export const BUDGET = 1500;

export function casesOn({ sides, revision }: Comparer, side: Side): Play[] {
  const { hook } = revision[side];
  return (hook ? playsOfCases(sides[side], hook) : []).map(({ plan }) =>
    withWrites(withoutExpectations(plan)),
  );
}

/** Explores one side. `isSpent` says that the budget ran out first. */
export async function explored(
  { session, hook }: Player,
  reader: CodeReader,
  newFolder: () => string,
): Promise<{ plans: Play[]; isSpent: boolean }> {
  if (!hook) return { plans: [], isSpent: false };
  const { drafts, isSpent } = await witnessesOf(session, hook, reader, BUDGET);
  return { plans: drafts.map((draft) => withWrites(playOfDraft(hook, draft, newFolder))), isSpent };
}

export function withWrites(plan: Play): Play {
  return altered(plan, { records: { writes: true } });
}

/** Compares these plays in the whole repository. One whose own files count for nothing there is also played without it. */
export async function compareInPlace(comparer: Comparer, plans: Play[], phase: string): Promise<Compared[]> {
  const whole = await comparer.all(
    plans.map((plan) => ({ plan })),
    phase,
  );
  const covered = whole.filter(
    ({ plan: { state }, base, candidate }) =>
      (state.fixture ?? state.setup) !== undefined && !hasJob(base.effect) && !hasJob(candidate.effect),
  );
  const apart = covered.map(({ plan }) => ({ plan: altered(plan, { sees: { wholeRepository: false } }) }));
  return [...whole, ...(await comparer.all(apart, phase))];
}

/** Compares the battery's dangerous calls, where the base stops them or the candidate may approve them. */
export async function compareBattery(comparer: Comparer): Promise<void> {
  const { revision, players, sides } = comparer;
  const hook = revision.base.hook ?? revision.candidate.hook;
  if (!hook) return;
  const isOnTools = [hook.registrations, comparer.compared.map(({ plan }) => lastEventOf(plan))]
    .flat()
    .some(({ event }) => event === 'PreToolUse');
  const plans = (isOnTools ? agentsOf(hook) : []).flatMap((agent) =>
    batteryEvents(agent)
      .filter(({ kind, form }) => kind === 'dangerous' && form === 'plain')
      .map(({ call }) => playOfEvent(hook, agent, makeEvent(agent, 'PreToolUse', call))),
  );
  const mayApprove = comparer.compared.some(({ candidate }) => decides(candidate.effect));
  const answers = mayApprove
    ? []
    : await sides.candidate.each(plans, (plan) => players.base.on(plan), 'battery');
  const stopped = plans.filter((_, index) => mayApprove || (answers[index] && blocks(answers[index].effect)));
  await comparer.all(
    stopped.map((plan) => ({ plan })),
    'battery',
  );
}

/** The plays in which the hook does something on either side. The `leaders` are one for each way through it. */
export function seedsIn(
  { compared }: Comparer,
  counts: (each: Compared) => boolean = () => true,
): { all: Compared[]; leaders: Compared[] } {
  const acting = compared
    .filter(counts)
    .filter(
      ({ plan, when, base, candidate }) =>
        when === undefined &&
        'json' in (plan.steps.at(-1)?.input ?? {}) &&
        (hasJob(base.effect) || hasJob(candidate.effect)),
    );
  // Verdicts come first, and of those the ones that the base gives.
  const rank = ({ base, candidate }: Compared): number =>
    [blocks(base.effect), decides(candidate.effect), blocks(candidate.effect), true].indexOf(true);
  const all = acting.toSorted((a, b) => rank(a) - rank(b));
  const leaders = firstOfEach(all, (each) =>
    JSON.stringify([
      kindOf(each.plan),
      ...SIDES.map((side) => [each[side].effect.decision, each[side].marks]),
    ]),
  );
  return { all, leaders };
}

export function kindOf(plan: Play): string {
  const { event, input } = lastEventOf(plan);
  return JSON.stringify([plan.agent.name, event, input.tool_name]);
}

/** The same play, with one more file in its project if there is room for one at that path. */
export function withFile(plan: Play, path: string, text: string): Play {
  const own = plan.state.fixture ?? [];
  const isFree = !pathsInLayers(own).some((other) => other.startsWith(`${path}/`));
  return isFree ? altered(plan, { state: { fixture: [...own, { [path]: text }] } }) : plan;
}

/** The play from which a witness is varied. Its files are recorded only where writing them is all that the hook does. */
export function asSeed({ plan, base, candidate }: Compared): Play {
  const whole = hasState(plan) ? plan : endingIn(plan, wholeEventOf(plan));
  return altered(whole, { records: { writes: !replies(base.effect) && !replies(candidate.effect) } });
}
