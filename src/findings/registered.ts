// How a case's calls fare through their hook's registrations. Several rules ask.
import type { Agent } from '../agents/agent.js';
import { realEnvelope } from '../agents/envelope.js';
import { isToolEvent, SESSION_FIELDS } from '../agents/events.js';
import { agentNamed } from '../agents/lookup.js';
import { calledFor, listensTo, withSubject } from '../agents/matcher.js';
import type { Registration } from '../agents/registration.js';
import { stops } from '../agents/reply.js';
import { inOwnNames } from '../agents/translation.js';
import { textOf, type Fields } from '../base/fields.js';
import { registrationsUnder } from '../project/hook-agent.js';
import { asInProject, timeoutUnder, type Variation } from '../project/variation.js';
import { isActing, keeps, watchedFor } from './effects.js';
import type { ActingCall, Attempt, BlockingCall, CaseCall, CheckedHook } from './subjects.js';

export function matcherFix({ event, ownEvent, source }: Registration): string {
  if (!isToolEvent(event))
    return `${event} has no tool call. Leave out "if", and the matcher too unless it names values that the event has.`;
  const agent = agentNamed(source.agent);
  const names = ['Bash', 'Write'].map((tool_name) => {
    const { tool_name: name, toolName = name } = inOwnNames(agent, { tool_name }, event, ownEvent);
    return textOf(toolName);
  });
  const byArguments = agent.conditions ? 'add "if": "Bash(git *)"' : 'test them in the hook';
  return `A matcher is tool names, as in "${names.join('|')}", or a regex over the name. To select by arguments, ${byArguments}.`;
}

/** The block's call as this agent sends it. Where the case has state, that may be keyed on the session fields that it left out. */
export function realInput({ subject, event, input }: CaseCall, agent: Agent): Fields | undefined {
  const real = realEnvelope(agent, event, input);
  const hasState =
    subject.calls.length > 1 ||
    [subject.fixture, subject.home, subject.setup, subject.conversation].some(Boolean);
  if (!real || !hasState) return real;
  return Object.fromEntries(Object.entries(real).filter(([key]) => !(key in SESSION_FIELDS) || key in input));
}

/** One agent's registrations of a hook, none of which it would call for a case. */
export interface Uncalled {
  call: CaseCall;
  /** What the hook does in that case. */
  does: string;
  registrations: Registration[];
  /** The first of them that is on the case's event. */
  onEvent: Registration | undefined;
}

interface Route {
  agent: Agent;
  firing: Registration[];
  input: Fields;
  uncalled?: Uncalled;
}

/** For each agent that registers the hook, how it would come to make this call. */
export function routesOf(block: BlockingCall): Route[] {
  const { hook, chosen, event, canStart } = block;
  const all = canStart ? registrationsUnder(hook, chosen) : [];
  return [...new Set(all.map(({ agent }) => agent))].map((agent) => {
    const own = all.flatMap((each) => (each.agent === agent ? each.registration : []));
    const real = realEnvelope(agent, event, withSubject(agent, own, event, block.input)) ?? block.input;
    const firing = calledFor(agent, own, event, real);
    return {
      agent,
      firing,
      // Under the case's agent or the chosen one, what the real envelope changes is dead-on-real-input.
      input: agent === block.agent || chosen ? block.input : (realInput(block, agent) ?? real),
      ...(firing.length === 0 &&
        canHappen(agent, block) && {
          uncalled: uncalled(block, own, `blocks this ${textOf(real.tool_name) || event} case`),
        }),
    };
  });
}

/** A hook that serves two agents has cases for events and tools that only one of them has. */
export function canHappen(agent: Agent, { event, input, agent: own }: CaseCall): boolean {
  const tool = textOf((realEnvelope(agent, event, input) ?? input).tool_name);
  return (
    agent.events.includes(event) &&
    (tool === '' ||
      tool.startsWith('mcp__') ||
      agent.tools.includes(tool) ||
      (agent === own && agent.mayHaveTool(tool)))
  );
}

/** Plays a call under the agent of `--agent`, if that is another than its own and could make it. */
export async function asChosen(
  call: CaseCall & { chosen: Agent | undefined },
  variation: Variation = {},
): Promise<Attempt | undefined> {
  const { chosen, agent, event, input, replay } = call;
  if (!chosen || chosen === agent || !chosen.events.includes(event)) return undefined;
  return replay([input], { ...variation, settings: { agent: chosen.name } });
}

function uncalled(call: CaseCall, registrations: Registration[], does: string): Uncalled {
  return {
    call,
    does,
    registrations,
    onEvent: registrations.find((registration) => listensTo(call.agent, registration, call.event)),
  };
}

export type Fate =
  | { kind: 'holds'; variation?: Variation }
  | { kind: 'async' }
  | { kind: 'timeout' | 'lost'; attempt: Attempt };

/** What becomes of a block when the agent starts the hook by this registration. */
export async function fateThrough(
  block: BlockingCall,
  { agent, input }: Route,
  registration: Registration,
): Promise<Fate> {
  // After a tool has run, an async hook's reason still reaches the model, which is all that a block does there.
  if (registration.async && !block.event.startsWith('PostToolUse')) return { kind: 'async' };
  if (registration.isForeign) return { kind: 'holds' };
  const settings = { agent: agent.name, timeout_ms: timeoutUnder(registration.timeoutMs, block.settings) };
  const { first, last, variation } = await asInProject(
    registration,
    (how) => block.replay([input], { ...how, settings }),
    ({ holds, status }) => holds || status === 'timeout',
  );
  if (first.status === 'timeout')
    return registration.blocksOnFailure ? { kind: 'holds' } : { kind: 'timeout', attempt: first };
  return last.holds
    ? { kind: 'holds', variation: { ...variation, settings } }
    : { kind: 'lost', attempt: first };
}

/** The hook's passing calls that do something other than block, each with the registrations that would make it. */
export function effectsOf({ hook, passed, canStart }: CheckedHook): {
  called: { call: CaseCall; firing: Registration[] }[];
  uncalled?: Uncalled;
} {
  const own = ({ agent }: CaseCall): Registration[] =>
    hook.registrations.filter(({ source }) => source.agent === agent.name);
  const acting = canStart ? passed.filter((call) => hasEffect(call) && own(call).length > 0) : [];
  const called = acting
    .map((call) => ({ call, firing: callers(own(call), call) }))
    .filter(({ firing }) => firing.length > 0);
  const [first] = acting;
  // A general hook may have cases for more calls than it is registered for, but not only those.
  if (!first || called.length > 0 || passed.some(({ outcome }) => stops(outcome?.decision)))
    return { called };
  return {
    called,
    uncalled: uncalled(
      first,
      own(first),
      `acts on this ${textOf(first.input.tool_name) || first.event} case`,
    ),
  };
}

function hasEffect(call: CaseCall): boolean {
  return !stops(call.outcome?.decision) && (isActing(call) || call.event === 'SessionEnd');
}

/** The way to start a hook as the agent does, if what it does in this call survives that. */
export async function asRegistered(call: ActingCall): Promise<Variation | undefined> {
  const { hook, agent, input, settings, canStart, replay } = call;
  const watching = watchedFor(call);
  if (hook.registrations.length === 0) return hook.command === undefined ? watching : undefined;
  const own = hook.registrations.filter(({ source, isForeign }) => source.agent === agent.name && !isForeign);
  const [registration] = canStart ? callers(own, call) : [];
  if (!registration) return undefined;
  const more = {
    settings: { agent: agent.name, timeout_ms: timeoutUnder(registration.timeoutMs, settings) },
    ...watching,
  };
  const { last, variation } = await asInProject(
    registration,
    (how) => replay([input], { ...how, ...more }),
    (attempt) => keeps(call, attempt) || attempt.status === 'timeout',
  );
  return keeps(call, last) ? { ...variation, ...more } : undefined;
}

// A case that leaves out what a matcher is tried on stands for any value of it.
export function callers(
  registrations: Registration[],
  { agent, event, input }: Pick<CaseCall, 'agent' | 'event' | 'input'>,
): Registration[] {
  if (isToolEvent(event) && input.tool_name === undefined)
    return registrations.filter((registration) => listensTo(agent, registration, event));
  return calledFor(
    agent,
    registrations,
    event,
    realEnvelope(agent, event, withSubject(agent, registrations, event, input)) ?? input,
  );
}
