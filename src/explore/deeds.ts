import { type Effect, blocks } from '../play/effect.js';
import type { Replied } from '../play/result.js';

/** What a hook can do about an event, the weightiest last. */
export const DEEDS = [
  'nothing',
  'writes',
  'prints',
  'informs',
  'rewrites',
  'approves',
  'tries-in-vain',
  'halts',
  'asks',
  'blocks',
] as const;
export type Deed = (typeof DEEDS)[number];

const DECIDED: Partial<Record<Effect['decision'], Deed>> = {
  block: 'blocks',
  ask: 'asks',
  halt: 'halts',
  defer: 'halts',
  allow: 'approves',
};

/** The weightiest thing that a call does, where its writes were recorded. */
export function deedOf({ effect, outcome }: Replied): Deed {
  const decided = DECIDED[effect.decision];
  if (effect.triesInVain && !blocks(effect)) return 'tries-in-vain';
  if (effect.rewrites) return 'rewrites';
  if (decided) return decided;
  if (outcome?.modelSees.some((text) => /\w/.test(text))) return 'informs';
  if (effect.prints || effect.tellsModel) return 'prints';
  // A case cannot expect anything of /tmp.
  return effect.writes?.some((path) => !path.startsWith('/')) ? 'writes' : 'nothing';
}

/** Whether it decides about the event, or tries to. */
export function isVerdict(deed: Deed | undefined): boolean {
  return weightOf(deed) >= weightOf('rewrites');
}

export function weightOf(deed: Deed | undefined): number {
  return deed === undefined ? -1 : DEEDS.indexOf(deed);
}
