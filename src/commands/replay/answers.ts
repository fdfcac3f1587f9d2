import type { Agent } from '../../agents/agent.js';
import type { Decision } from '../../agents/reply.js';
import type { Fields } from '../../base/fields.js';
import { percentile } from '../../base/lists.js';
import { calledFor, playAsAgent } from '../../play/as-agent.js';
import { troubleIn } from '../../play/crash.js';
import { NOTHING } from '../../play/effect.js';
import { playOfEvent } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Sides, Session } from '../../play/session.js';
import { hookNamed, everyHook, type Project } from '../../project/project.js';
import { shortened, masked } from './private.js';
import type { Replayed } from './result.js';
import { Specimens } from './specimens.js';

// What the hooks make of past events.

/** An event, and the names of the hooks that either side calls for it. */
export interface Sent {
  agent: Agent;
  input: Fields;
  hooks: string[];
}

interface Answer {
  hook: string;
  input: Fields;
  decision: Decision;
  /** The base's decision. */
  was: Decision;
  /** Absent if only the base calls the hook. */
  run?: { elapsedMs: number; failure?: Failure; isNewFailure: boolean };
}

type Failure = 'timeout' | 'error';

// After so many timeouts, a hook is sent no more events.
const MOST_TIMEOUTS = 8;

// History does not say which skills were invoked.
const ROUTING = { invoked: false };

/** The names of the hooks that the agent calls for this event. */
export function calledIn(project: Project, agent: Agent, input: Fields): string[] {
  return everyHook(project).flatMap((hook) =>
    calledFor(playOfEvent(hook, agent, input), ROUTING).length > 0 ? hook.name : [],
  );
}

export async function answersTo(
  { agent, input, hooks }: Sent,
  { base, candidate }: Partial<Sides>,
  { tally, specimens }: { tally: Tallies; specimens: Specimens | undefined },
): Promise<Answer[]> {
  const playOn = async (session: Session | undefined, name: string): Promise<Played | undefined> => {
    const hook = session && hookNamed(session.project, name);
    return hook?.registrations.length && session
      ? playAsAgent(session, playOfEvent(hook, agent, input), ROUTING)
      : undefined;
  };
  const answers: Answer[] = [];
  for (const name of hooks) {
    if (tally.hasGivenUp(name)) continue;
    const [played, earlier] = [await playOn(candidate, name), await playOn(base, name)];
    const [failure, oldFailure] = [played, earlier].map((each) => each && failureOf(each));
    if (failure === 'timeout' || oldFailure === 'timeout') tally.timedOut(name);
    if (played && (!failure || played.effect.triesInVain)) specimens?.add(played, input);
    answers.push({
      hook: name,
      input,
      decision: decisionOf(played),
      was: decisionOf(earlier),
      run: played && {
        elapsedMs: played.results[0]?.elapsedMs ?? 0,
        failure,
        isNewFailure: failure !== oldFailure,
      },
    });
  }
  return answers;
}

// A play whose decision is not known is also counted as a failure.
function decisionOf(played: Played | undefined): Decision {
  const { decision } = played?.effect ?? NOTHING;
  return decision === 'unknown' ? 'none' : decision;
}

function failureOf(played: Played): Failure | undefined {
  if (played.status === 'timeout') return 'timeout';
  return troubleIn(played) !== undefined || played.effect.triesInVain ? 'error' : undefined;
}

export class Tallies {
  private readonly hooks = new Map<
    string,
    { blocked: number; asked: number; errors: number; times: number[] }
  >();
  private readonly acted: Replayed['acted'] = [];
  private readonly changed: NonNullable<Replayed['changed']> = [];

  private readonly timeouts = new Map<string, number>();

  constructor(private readonly hasBase: boolean) {}

  timedOut(hook: string): void {
    this.timeouts.set(hook, (this.timeouts.get(hook) ?? 0) + 1);
  }

  hasGivenUp(hook: string): boolean {
    return (this.timeouts.get(hook) ?? 0) >= MOST_TIMEOUTS;
  }

  add({ hook, input, decision, was, run }: Answer): void {
    if (decision !== 'none') this.acted.push({ hook, decision, input: shortened(input) });
    const failure = run?.isNewFailure ? run.failure : undefined;
    if (this.hasBase && (was !== decision || failure))
      this.changed.push({
        hook,
        before: was,
        after: decision,
        input: shortened(input),
        ...(failure && { failure }),
      });
    if (!run) return;
    const own = this.hooks.get(hook) ?? { blocked: 0, asked: 0, errors: 0, times: [] };
    this.hooks.set(hook, own);
    own.blocked += Number(decision === 'block');
    own.asked += Number(decision === 'ask');
    own.errors += Number(run.failure !== undefined);
    own.times.push(run.elapsedMs);
  }

  async result(): Promise<Pick<Replayed, 'hooks' | 'acted' | 'changed'>> {
    const listed = [...this.acted, ...this.changed];
    const inputs = await masked(listed.map(({ input }) => input));
    for (const [index, each] of listed.entries()) each.input = inputs[index] ?? {};
    const hooks = [...this.hooks].map(([hook, { times, ...counts }]) => ({
      hook,
      events: times.length,
      ...counts,
      p95_ms: Math.round(
        percentile(
          times.toSorted((a, b) => a - b),
          95,
        ),
      ),
      ...(this.hasGivenUp(hook) && { gave_up: true as const }),
    }));
    return {
      hooks: hooks.toSorted((a, b) => (a.hook < b.hook ? -1 : 1)),
      acted: this.acted,
      ...(this.hasBase && { changed: this.changed }),
    };
  }
}
