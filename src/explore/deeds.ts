import { type Effect, blocks } from '../play/effect.js';
import type { Replied } from '../play/result.js';

/** What a hook can do about an event, the weightiest last. */
export const DEEDS = [
  'nothing',
  'runs',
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

/** The ending of the file in which a stub logs how it was called. */
export const CALLS = '.calls';
/** What a stub that fails prints after its name. */
export const FAILURE = ': 1 problem';

/** Whether the hook said it, and not a stub or its shell. */
export function isOwnLine(line: string): boolean {
  return !line.endsWith(FAILURE) && !/^\/\S+: line \d+: |: integer (?:expression )?expected$/.test(line);
}

/** The weightiest thing that a call does, given the files that it wrote. */
export function deedOf({ effect, outcome, stdout, stderr }: Replied, writes: string[]): Deed {
  const decided = DECIDED[effect.decision];
  if (effect.triesInVain && !blocks(effect)) return 'tries-in-vain';
  if (effect.rewrites) return 'rewrites';
  if (decided) return decided;
  if (outcome?.modelSees.some((text) => /\w/.test(text))) return 'informs';
  const isOwn = `${stdout}\n${stderr}`.split('\n').some((line) => line.trim() !== '' && isOwnLine(line));
  if (isOwn && (effect.prints || effect.tellsModel || stderr.trim() !== '')) return 'prints';
  if (writes.length === 0) return 'nothing';
  return writes.every((path) => path.endsWith(CALLS)) ? 'runs' : 'writes';
}

/** Whether it decides about the event, or tries to. */
export function isVerdict(deed: Deed | undefined): boolean {
  return weightOf(deed) >= weightOf('rewrites');
}

export function weightOf(deed: Deed | undefined): number {
  return deed === undefined ? -1 : DEEDS.indexOf(deed);
}
