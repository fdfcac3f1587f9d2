import { stops, type Decision } from '../../../agents/reply.js';
import { doesAnything, misfires } from '../../../findings/effects.js';
import type { FinishedCall } from '../../../findings/subjects.js';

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

const DECIDED: Partial<Record<Decision, Deed>> = {
  block: 'blocks',
  ask: 'asks',
  halt: 'halts',
  defer: 'halts',
  allow: 'approves',
};

/** The weightiest thing that a watched call does. */
export function deedOf(call: FinishedCall): Deed {
  const { outcome, writes } = call;
  const decided = outcome && DECIDED[outcome.decision];
  if (!stops(outcome?.decision) && misfires(call)) return 'tries-in-vain';
  if (outcome?.updatedInput) return 'rewrites';
  if (decided) return decided;
  if (outcome?.modelSees.some((text) => /\w/.test(text))) return 'informs';
  if (doesAnything({ ...call, writes: undefined })) return 'prints';
  // A case cannot expect anything of /tmp.
  return writes?.paths.some((path) => !path.startsWith('/')) ? 'writes' : 'nothing';
}

export function weightOf(deed: Deed | undefined): number {
  return deed === undefined ? -1 : DEEDS.indexOf(deed);
}
