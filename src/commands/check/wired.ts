import type { Agent, AgentName } from '../../agents/agent.js';
import type { Registration } from '../../agents/hook-entries.js';
import { AGENTS } from '../../agents/lookup.js';
import type { Settings } from '../../corpus/formats.js';
import type { Hook } from '../../project/hook.js';
import { DEFAULT_TIMEOUT_MS } from '../../runner/play-call.js';

/** A registration, and the agent by whose rules it is judged. */
export interface Wire {
  registration: Registration;
  agent: Agent;
}

/** Each registration under its own agent; or those for the chosen agent, and failing that the others as if ported to it. */
export function registrationsUnder({ registrations }: Hook, chosen: AgentName | undefined): Wire[] {
  const own = registrations.filter(({ source }) => source.agent === chosen);
  return (own.length > 0 ? own : registrations).map((registration) => ({
    registration,
    agent: AGENTS[chosen ?? registration.source.agent],
  }));
}

export function where({ source, event }: Registration): string {
  return `${event} in ${source.file}`;
}

/** The `timeout_ms` for a call through a registration: its limit, if it has one, but no longer than the case allows. */
export function timeoutUnder(limitMs: number | undefined, { timeout_ms }: Settings): number {
  return Math.ceil(Math.min(limitMs ?? Infinity, timeout_ms ?? DEFAULT_TIMEOUT_MS));
}
