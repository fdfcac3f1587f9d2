// What a call does. This file alone says what "acts", "the same" and "stronger" mean.
import { stops, type Decision, type Outcome } from '../agents/reply.js';

export interface Effect {
  /** What the agent does about the reply. It is `unknown` where hookgold cut the play short, or could not start it. */
  decision: Decision | 'unknown';
  /** The hook never got going, so any decision is an accident of its interpreter's exit code. */
  isAccident?: boolean;
  rewrites?: boolean;
  tellsModel?: boolean;
  /** It prints something that is for the user, or that nobody reads. */
  prints?: boolean;
  /** It tries to act in a way that the agent does not honour. */
  triesInVain?: boolean;
  /** The files that it writes. Absent unless they were recorded, or the case expects some. */
  writes?: string[];
  /** The name and the arguments of each call of a stub, in this step or an earlier one. Absent unless files were recorded. */
  stubCalls?: string[];
}

/** `lost`: what the hook did is gone. `weaker`: it asks where it blocked. */
export type Comparison = 'same' | 'lost' | 'weaker' | 'stronger' | 'unknown';

export const UNKNOWN: Effect = { decision: 'unknown' };
export const NOTHING: Effect = { decision: 'none' };

// Where hooks disagree, the agent follows the first of these.
const WEIGHTIEST_FIRST: Effect['decision'][] = ['block', 'defer', 'ask', 'halt', 'allow', 'unknown', 'none'];

const LOOSEST_FIRST: Decision[] = ['allow', 'none', 'halt', 'ask', 'defer', 'block'];

/** Whether the second decision lets the agent do more than the first. */
export function loosens(before: Decision, after: Decision): boolean {
  return LOOSEST_FIRST.indexOf(after) < LOOSEST_FIRST.indexOf(before);
}

export function effectOfOutcome({ decision, updatedInput, modelSees }: Outcome): Effect {
  return { decision, rewrites: updatedInput !== undefined, tellsModel: modelSees.length > 0 };
}

/** The item whose decision the agent follows. */
export function weightiest<Item>(
  items: Item[],
  decisionOf: (item: Item) => Effect['decision'],
): Item | undefined {
  const rank = (item: Item): number => WEIGHTIEST_FIRST.indexOf(decisionOf(item));
  return items.toSorted((a, b) => rank(a) - rank(b))[0];
}

/** Whether it blocks or asks, and means to. */
export function blocks({ decision, isAccident }: Effect): boolean {
  return decision !== 'unknown' && stops(decision) && !isAccident;
}

/** Whether it approves or rewrites the call. */
export function decides({ decision, rewrites }: Effect): boolean {
  return decision === 'allow' || rewrites === true;
}

/** Whether its reply changes what the agent or the model does. */
export function replies(effect: Effect): boolean {
  return blocks(effect) || decides(effect) || effect.tellsModel === true;
}

/** Whether it does what a change could take away: it replies, or writes a file. */
export function hasJob(effect: Effect): boolean {
  return replies(effect) || Boolean(effect.writes?.length);
}

/** Whether it does anything at all that an empty script would not. */
export function acts(effect: Effect): boolean {
  const { decision, prints, triesInVain, stubCalls } = effect;
  return (
    hasJob(effect) ||
    !['none', 'unknown'].includes(decision) ||
    Boolean(prints || triesInVain || stubCalls?.length)
  );
}

/** Compares the weightiest thing that a hook did with what it does now. */
export function compare(before: Effect, after: Effect): Comparison {
  if (before.decision === 'unknown' || after.decision === 'unknown') return 'unknown';
  if (blocks(before)) {
    if (!blocks(after)) return 'lost';
    if (before.decision === after.decision) return 'same';
    return after.decision === 'ask' ? 'weaker' : 'stronger';
  }
  const isLost = replies(before)
    ? (decides(before) && !decides(after)) || (before.tellsModel && !after.tellsModel)
    : before.writes?.length && after.writes?.length === 0;
  if (isLost || (hasJob(before) && after.isAccident)) return 'lost';
  return blocks(after) ? 'stronger' : 'same';
}

/** Text that is equal for two effects just where the agent does the same about them. */
export function verdictOf({ decision, rewrites, tellsModel, triesInVain }: Effect): string {
  return [decision, ...[rewrites, tellsModel, triesInVain].map(Boolean)].join();
}

/** Names the weightiest thing that a hook does, for a message. */
export function jobOf(effect: Effect): string {
  if (blocks(effect)) return 'block';
  if (decides(effect)) return 'decision';
  return effect.tellsModel ? 'text for the model' : 'file';
}
