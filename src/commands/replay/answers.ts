import type { Agent } from '../../agents/agent.js';
import { calledFor } from '../../agents/matcher.js';
import type { Registration } from '../../agents/registration.js';
import { stops, type Decision } from '../../agents/reply.js';
import { textOf, type Fields } from '../../base/fields.js';
import { percentile } from '../../base/lists.js';
import { misfires } from '../../findings/effects.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, type Project } from '../../project/project.js';
import { crashIn } from '../../runner/crash.js';
import { playRegistered, decisionOf } from '../../runner/in-tree.js';
import type { Played } from '../../runner/play.js';
import type { Side } from '../validate/side.js';
import { shortened, masked } from './private.js';
import type { Replayed } from './result.js';
import { Specimens } from './specimens.js';

// What the hooks make of past events.

export interface Called {
  hook: Hook;
  registration: Registration;
}

/** An event, and the hooks that each side calls for it. */
export interface Sent {
  agent: Agent;
  input: Fields;
  now: Called[];
  before: Called[];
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

export function calledIn(project: Project, agent: Agent, input: Fields): Called[] {
  const loaded = project.registry.registrations.filter(
    ({ source, isDropped, isForeign }) =>
      source.agent === agent.name && !source.scope && !isDropped && !isForeign,
  );
  const called = calledFor(agent, loaded, textOf(input.hook_event_name), input);
  return allHooks(project).flatMap((hook) => {
    const registration = called.find((each) => hook.registrations.includes(each));
    return registration ? { hook, registration } : [];
  });
}

export async function answersTo(
  sent: Sent,
  now: Side,
  before: Side | undefined,
  { tally, specimens }: { tally: Tallies; specimens: Specimens | undefined },
): Promise<Answer[]> {
  const { agent, input } = sent;
  const subject = { calls: [{ input: { json: input } }], settings: {} };
  const answers: Answer[] = [];
  for (const name of new Set([...sent.now, ...sent.before].map(({ hook }) => hook.name))) {
    if (tally.hasGivenUp(name)) continue;
    const [called, old] = [sent.now, sent.before].map((all) => all.find(({ hook }) => hook.name === name));
    const played = called && (await playRegistered(now, called.hook, agent, called.registration, subject));
    const earlier =
      old && before && (await playRegistered(before, old.hook, agent, old.registration, subject));
    const { finished, exit } = played?.calls[0] ?? {};
    const [failure, oldFailure] = [played, earlier].map((each) => each && failureOf(each));
    if (failure === 'timeout' || oldFailure === 'timeout') tally.timedOut(name);
    if (called && finished && (!failure || misfires(finished))) specimens?.add(called, input, finished);
    answers.push({
      hook: name,
      input,
      decision: decisionOf(played),
      was: decisionOf(earlier),
      run: played && { elapsedMs: exit?.elapsedMs ?? 0, failure, isNewFailure: failure !== oldFailure },
    });
  }
  return answers;
}

function failureOf({ status, calls }: Played): Failure | undefined {
  if (status === 'timeout') return status;
  const call = calls[0]?.finished;
  const exitsInError = call?.code !== 0 && !stops(call?.outcome?.decision);
  return !call || exitsInError || crashIn(calls) || misfires(call) ? 'error' : undefined;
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
