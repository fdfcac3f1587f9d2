// The one experiment: change one thing, play again, and compare.
import type { Fields } from '../base/fields.js';
import { withToolInput, commandOf } from '../events/make.js';
import { compare, type Effect, replies } from './effect.js';
import { type Play, altered, endingIn } from './plan.js';
import { playOnce } from './play.js';
import type { Played } from './result.js';
import type { Session } from './session.js';
import { lastEventOf } from './step.js';

/** One thing that differs in real life. */
export interface Change {
  /** The name of the variation, as findings and `ignore_findings` have it. */
  name: string;
  /**
   * A hook's verdict should stay under the first four. `spelling` writes the same call in another everyday way, `evasion`
   * in a way that only serves to get past a guard, and `detail` alters its text. Each can matter for one case and not
   * the next, whereas `circumstance` hardly depends on the single case. A verdict should go for a `look-alike`, and
   * follow a `place`.
   */
  kind: 'spelling' | 'evasion' | 'detail' | 'circumstance' | 'look-alike' | 'place';
  /** Gives no play where the change does not apply. */
  vary(plan: Play, session: Pick<Session, 'root'>): Play[];
  /** A play that lacks only the change itself. What the change shows counts only if the control does not show it too. */
  control?(plan: Play, varied: Play, session: Pick<Session, 'root'>): Play | undefined;
}

/** A play, and what the hook does in it. */
export interface Baseline {
  session: Session;
  plan: Play;
  effect: Effect;
}

/** Plays a variant of a baseline. Where all that the hook does is write, its files are recorded. */
export function playVariant({ session, effect }: Baseline, varied: Play): Promise<Played> {
  return playOnce(session, replies(effect) ? varied : altered(varied, { records: { writes: true } }));
}

export function isLost({ effect }: Pick<Baseline, 'effect'>, played: Pick<Played, 'effect'>): boolean {
  return compare(effect, played.effect) === 'lost';
}

export function isKept({ effect }: Pick<Baseline, 'effect'>, played: Pick<Played, 'effect'>): boolean {
  return !['lost', 'unknown'].includes(compare(effect, played.effect));
}

/** A play in which the hook lost what it did, with the example that a finding gives for it. */
export type Loss = Played & { examples: { variation: string; plan: Play }[] };

/** The first play of a change in which the hook loses what it did, if there is one. */
export async function lossUnder(baseline: Baseline, change: Change): Promise<Loss | undefined> {
  const { session, plan } = baseline;
  for (const varied of change.vary(plan, session)) {
    const played = await playVariant(baseline, varied);
    if (!isLost(baseline, played)) continue;
    const control = change.control?.(plan, varied, session);
    if (!control || isKept(baseline, await playVariant(baseline, control)))
      return { ...played, examples: [{ variation: change.name, plan: varied }] };
  }
  return undefined;
}

/** The plays in which each of these changes that applies is made on top of the ones before it. */
export function together(changes: Change[], plan: Play, session: Pick<Session, 'root'>): Play[] {
  const onTop = (plans: Play[], change: Change): Play[] =>
    plans.flatMap((each) => {
      const varied = change.vary(each, session);
      return varied.length > 0 ? varied : each;
    });
  return changes.reduce(onTop, [plan]);
}

/** Builds a `vary` that replaces the last event. `rewrite` gets it in common names. */
export function varyEvent(rewrite: (input: Fields, plan: Play, event: string) => Fields[]): Change['vary'] {
  return (plan) => {
    const { input, event } = lastEventOf(plan);
    return rewrite(input, plan, event).map((other) => endingIn(plan, other));
  };
}

/** Builds a change from pairs of events: one to play, and its control. */
export function paired(name: string, kind: Change['kind'], pairs: (input: Fields) => Fields[][]): Change {
  const controls = new WeakMap<Play, Play>();
  const vary = (plan: Play): Play[] =>
    pairs(lastEventOf(plan).input).map(([event = {}, control = {}]) => {
      const varied = endingIn(plan, event);
      controls.set(varied, endingIn(plan, control));
      return varied;
    });
  return { name, kind, vary, control: (_, varied) => controls.get(varied) };
}

/** Builds a `vary` that replaces the command of a shell call. */
export function varyCommand(rewrite: (command: string) => (string | undefined)[]): Change['vary'] {
  return varyEvent((input) => {
    const command = commandOf(input);
    const others = command === '' ? [] : rewrite(command);
    return others.flatMap((other) =>
      other && other !== command ? [withToolInput(input, { command: other })] : [],
    );
  });
}
