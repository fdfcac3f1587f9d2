import { stops, type Agent, type Outcome } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { SESSION_FIELDS } from '../../agents/events.js';
import type { Fields } from '../../base/fields.js';
import type { Expected, Settings } from '../../corpus/formats.js';
import type { Case } from '../../corpus/load-case.js';
import type { FinishedCall } from '../../findings/run-rules.js';
import type { Hook } from '../../project/hook.js';
import type { Start } from '../../project/launch.js';
import { play, type Played, type Session, type Variation } from '../../runner/play.js';

/** A call of a case on which the hook blocks. */
export type Block = SeenCall;

/** One call of a case, with all that it takes to play it again. */
export interface SeenCall {
  hook: Hook;
  name: string;
  /** The case up to this call, without its expectations. */
  subject: Case;
  settings: Settings;
  agent: Agent;
  event: string;
  input: Fields;
  start: Start;
  outcome: Outcome | undefined;
  expected: Expected | undefined;
}

/** What became of a block when it was played again in another way. */
export interface Replay {
  holds: boolean;
  /** What happened, for a message. */
  why: string;
  status: Played['status'];
  finished?: FinishedCall;
}

export function callsOf(
  hook: Hook,
  name: string,
  { subject, played }: { subject: Case; played: Played },
): SeenCall[] {
  return played.calls.flatMap(({ finished, planned: { start, input } }, index) => {
    const { agent, event, outcome, expected } = finished ?? {};
    if (!agent || !event || !input) return [];
    const calls = subject.calls.slice(0, index + 1).map((call) => ({ input: call.input }));
    return {
      hook,
      name,
      subject: { ...subject, calls },
      settings: played.settings,
      agent,
      event,
      input,
      start,
      outcome,
      expected,
    };
  });
}

/** The block's call as this agent sends it. Where the case has state, that may be keyed on the session fields that it left out. */
export function realInput({ subject, event, input }: Block, agent: Agent): Fields | undefined {
  const real = realEnvelope(agent.name, event, input);
  const hasState = subject.calls.length > 1 || [subject.fixture, subject.home, subject.setup].some(Boolean);
  if (!real || !hasState) return real;
  return Object.fromEntries(Object.entries(real).filter(([key]) => !(key in SESSION_FIELDS) || key in input));
}

/** Plays the steps before a block, and then `inputs` in place of its call. The last one is judged. */
export async function replay(
  session: Session,
  block: SeenCall,
  inputs: Fields[],
  variation: Variation = {},
): Promise<Replay> {
  const calls = [...block.subject.calls.slice(0, -1), ...inputs.map((json) => ({ input: { json } }))];
  const {
    status,
    failures,
    calls: played,
  } = await play(session, block.hook, { ...block.subject, calls }, variation);
  const finished = played[calls.length - 1]?.finished;
  const why =
    failures[0]?.message ?? finished?.outcome?.why ?? 'what the agent does on this event was not measured';
  return { holds: stops(finished?.outcome?.decision), why, status, finished };
}
