// Decides whether and how the agent calls a hook. Outside agents/, no other file does.
import type { Agent } from '../agents/agent.js';
import { isToolEvent } from '../agents/events.js';
import { fires, inputFor, listensTo } from '../agents/matcher.js';
import type { Declared, Registration, Scope, Trigger } from '../agents/registration.js';
import { textOf, type Fields } from '../base/fields.js';
import type { Settings } from '../corpus/formats.js';
import { makeEvent, withSubject } from '../events/make.js';
import { DEFAULT_TIMEOUT_MS } from './plan.js';

export type SkipCause = 'dropped' | 'event' | 'matcher' | 'if' | 'replaced' | 'other-shell';

/** What the agent does with one registration on one event. */
export interface Route {
  registration: Registration;
  /** Why the hook is not called. Absent if it is. */
  skipped?: SkipCause;
  /** The registration selects this event, even if a fault or its shell keeps it from running here. */
  selects: boolean;
  /** The hook is called only once this skill or subagent is invoked. */
  onlyAfter?: Scope;
}

/** hookgold waits no longer than this for a hook, whatever its registration allows. */
export const LONGEST_MS = 120_000;

/** Routes an event, as the agent sends it, through each of these registrations. */
export function routes(agent: Agent, registrations: Registration[], event: Fields): Route[] {
  const name = textOf(event.hook_event_name);
  const misses = registrations.map((each) =>
    listensTo(agent, each, name) ? missOf(agent, { ...each, event: name }, event) : 'event',
  );
  // Of the registrations that fire and have the same identity, only the last runs.
  const isReplaced = (registration: Registration, index: number): boolean =>
    agent.identity !== undefined &&
    registrations.some(
      (later, at) =>
        at > index &&
        !misses[at] &&
        !later.isDropped &&
        agent.identity?.(later) === agent.identity?.(registration),
    );
  return registrations.map((registration, index) => {
    const { isDropped, isForeign, source } = registration;
    const miss = misses[index] ?? (isReplaced(registration, index) ? 'replaced' : undefined);
    const skipped =
      miss !== 'event' && isDropped ? 'dropped' : (miss ?? (isForeign ? 'other-shell' : undefined));
    return { registration, skipped, selects: miss === undefined, onlyAfter: source.scope };
  });
}

/** The part of a trigger that leaves this event out, if any. */
export function missOf(agent: Agent, trigger: Trigger, event: Fields): 'matcher' | 'if' | undefined {
  if (!fires(agent, { ...trigger, if: undefined }, event)) return 'matcher';
  return fires(agent, trigger, event) ? undefined : 'if';
}

/** Routes a case's input. One that leaves out what a matcher is tried on stands for any value of it. */
export function routesOfInput(
  agent: Agent,
  registrations: Registration[],
  name: string,
  input: Fields,
): Route[] {
  const event = {
    ...makeEvent(agent, name, withSubject(agent, registrations, name, input)),
    hook_event_name: name,
  };
  if (!isToolEvent(name) || input.tool_name !== undefined) return routes(agent, registrations, event);
  return registrations.flatMap((registration) =>
    routes(agent, [{ ...registration, matcher: undefined, if: undefined }], event).map((route) => ({
      ...route,
      registration,
    })),
  );
}

/** The registrations that select a case's input. */
export function selecting(
  agent: Agent,
  registrations: Registration[],
  name: string,
  input: Fields,
): Registration[] {
  return routesOfInput(agent, registrations, name, input).flatMap((route) =>
    route.selects ? route.registration : [],
  );
}

/** The call in the disguise in which this registration gets it, if it gets it in one. */
export function disguiseOf(agent: Agent, registration: Registration, input: Fields): Fields | undefined {
  const seen = inputFor(agent, registration, input);
  return seen === input ? undefined : seen;
}

/** The registrations that are for this event, whatever their matchers say. */
export function onEvent(agent: Agent, registrations: Registration[], name: string): Registration[] {
  return registrations.filter((registration) => listensTo(agent, registration, name));
}

export function ownedBy<Hook extends Pick<Declared, 'source'>>(agent: Agent, hooks: Hook[]): Hook[] {
  return hooks.filter(({ source }) => source.agent === agent.name);
}

/** When the agent ends a hook, if that is known. */
export function agentLimitMs(agent: Agent, registration: Registration): number | undefined {
  return agent.limitMs?.(registration) ?? registration.timeoutMs;
}

/** How long a call through this registration is given: as long as the agent would, unless the settings allow less. */
export function timeoutOf(agent: Agent, registration: Registration, { timeout_ms }: Settings): number {
  // The time is for the server to start. Its answer has the registration's own.
  if (registration.served) return timeout_ms ?? DEFAULT_TIMEOUT_MS;
  const patience = timeout_ms ?? (registration.timeoutMs === undefined ? DEFAULT_TIMEOUT_MS : LONGEST_MS);
  return Math.ceil(Math.min(agentLimitMs(agent, registration) ?? Infinity, patience));
}

/** Names the parts of a trigger that select events, as in `the matcher "Bash" with "if": "Bash(rm *)"`. */
export function selectorsOf({ matcher, if: condition }: Trigger, joint = 'with'): string {
  return [
    matcher && `the matcher ${JSON.stringify(matcher)}`,
    condition && `"if": ${JSON.stringify(condition)}`,
  ]
    .filter(Boolean)
    .join(` ${joint} `);
}
