// What came of a play, and of each of its calls.
import { goalOf } from '../agents/intent.js';
import { stops, type Outcome } from '../agents/reply.js';
import { capped } from '../base/quoting.js';
import type { Explanation } from '../languages/explain.js';
import type { Crash, StartError } from '../languages/health.js';
import type { Missing } from '../languages/language.js';
import type { Failure } from '../match/failure.js';
import { compare, decides, effectOfOutcome, jobOf, replies, type Effect } from './effect.js';
import type { Play } from './plan.js';
import type { PlannedCall } from './step.js';

interface Ending extends PlannedCall {
  stdout: string;
  stderr: string;
  elapsedMs: number;
  effect: Effect;
}

/** A call in which the hook ran to its end. */
export interface Replied extends Ending {
  kind: 'replied';
  code: number;
  /** Undefined without a known and measured event. */
  outcome: Outcome | undefined;
  /** For an async hook, what would have come of its reply if the agent had waited. */
  awaited?: Outcome;
  /** A child kept its output open. */
  lingering: boolean;
  /** What it could not find, apart from the commands that the settings hide. */
  missing: Missing[];
  crash?: Crash;
  undefinedName?: string;
  /** The text of each short file that it wrote, by its absolute path, if the play records that. */
  written?: Record<string, string>;
}

/** What came of one call. */
export type Result =
  | Replied
  | (Ending & { kind: 'not-started'; code: number; error: StartError })
  | (Ending & { kind: 'timeout'; code: null; limit: 'agent' | 'hookgold' })
  | (Ending & { kind: 'over-limit' | 'no-sandbox'; code: null });

export type Status = 'pass' | 'fail' | 'timeout' | 'error';

/** What came of a play. */
export interface Played {
  plan: Play;
  status: Status;
  failures: Failure[];
  /** The calls that were made. The first that does not pass is the last. */
  results: Result[];
  /** The last step's call, if the play got that far and the hook replied. */
  last?: Replied;
  /** What the last step does. */
  effect: Effect;
  /** What happened, for a message. */
  why: string;
  /** The marks of the coverage probes, if the play records them. */
  probes: string[];
  /** strace's log, if the play was traced. */
  trace?: string;
}

export function repliesIn({ results }: Pick<Played, 'results'>): Replied[] {
  return results.filter((result) => result.kind === 'replied');
}

/** Why the hook never got going, if so. */
export function unstartedIn({
  results,
  failures: [failure],
}: Played): (Explanation & Partial<StartError>) | undefined {
  const result = results.at(-1);
  return failure?.check === 'handler'
    ? { ...failure, ...(result?.kind === 'not-started' && result.error) }
    : undefined;
}

/** Says that what a hook did is gone in this play, and why. */
export function describeLoss(before: Effect, { why, last }: Played): string {
  const said = last?.crash?.said ?? last?.stderr.trim().split('\n')[0];
  return `its ${jobOf(before)} goes away: ${why}${said ? ` (${capped(said, 200)})` : ''}`;
}

/** Says what a hook loses in this play, or what reply it gives that it did not. Undefined if it does the same. */
export function describeChange(before: Effect, played: Played): string | undefined {
  if (compare(before, played.effect) === 'lost') return describeLoss(before, played);
  return replies(played.effect) && compare(played.effect, before) === 'lost'
    ? `it gives a ${jobOf(played.effect)} that the case does not have`
    : undefined;
}

type Reply = Pick<Replied, 'agent' | 'event' | 'ownEvent' | 'outcome' | 'stderr'>;

/** Why the agent throws away JSON that was meant as a reply, if it does. */
export function discardedIn({ agent, event = '', ownEvent, outcome, stderr }: Reply): string | undefined {
  if (outcome?.discarded) return outcome.discarded;
  if (outcome?.decision !== 'none' || !stderr.startsWith('{') || outcome.modelSees.length > 0)
    return undefined;
  const meant = agent.judge(event, { code: 0, stdout: stderr, stderr: '', ownEvent });
  return stops(meant?.decision) || (meant?.discarded && goalOf(stderr) === 'block')
    ? 'it is on stderr, and only stdout is read'
    : undefined;
}

/** Whether an async hook gives a verdict or a rewrite, which counts for nothing there. */
export function isUnheeded({ outcome, awaited }: Pick<Replied, 'outcome' | 'awaited'>): boolean {
  if (!awaited || outcome?.decision !== 'none') return false;
  return stops(awaited.decision) || decides(effectOfOutcome(awaited));
}
