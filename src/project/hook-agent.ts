// Which agent judges a hook.
import type { Agent } from '../agents/agent.js';
import { agentNamed, DEFAULT_AGENT } from '../agents/lookup.js';
import type { Registration } from '../agents/registration.js';
import type { Settings } from '../corpus/formats.js';

interface Registered {
  registrations: Registration[];
}

/** A registration, and the agent by whose rules it is judged. */
export interface JudgedRegistration {
  registration: Registration;
  agent: Agent;
}

/** The agent that the settings name; else the default one if it registers the hook, or nothing does; else the one that does. */
export function usualAgent(settings: Settings, registrations: Registration[]): Agent {
  const names = registrations.map(({ source }) => source.agent);
  return agentNamed(settings.agent ?? (names.includes(DEFAULT_AGENT.name) ? undefined : names[0]));
}

/** The agent for one case, or one run, whose settings may name another than the hook's. */
export function agentFor(hook: { agent: Agent }, { agent }: Settings): Agent {
  return agent === undefined ? hook.agent : agentNamed(agent);
}

/** The agent's own registrations of a hook; failing those, the others, as if they were ported to it. */
export function registrationsFor({ registrations }: Registered, agent: Agent): Registration[] {
  const [own, usual] = [agent, DEFAULT_AGENT].map(({ name }) =>
    registrations.filter(({ source }) => source.agent === name),
  );
  return [own, usual].find((some) => some?.length) ?? registrations;
}

/** Each registration under its own agent, or those for the chosen agent. */
export function registrationsUnder(hook: Registered, chosen: Agent | undefined): JudgedRegistration[] {
  return (chosen ? registrationsFor(hook, chosen) : hook.registrations).map((registration) => ({
    registration,
    agent: chosen ?? agentNamed(registration.source.agent),
  }));
}

/** The setting that a case written for this agent needs, so that no later registration changes who judges it. */
export function agentOfNewCase(hook: { settings: Settings; agent: Agent }, agent: Agent): Settings {
  return agent === hook.agent && agent === agentNamed(hook.settings.agent) ? {} : { agent: agent.name };
}

/** The one agent for a run over these hooks: theirs if they agree, else the default one. */
export function commonAgent(hooks: { agent: Agent }[]): Agent {
  const [first, second] = new Set(hooks.map(({ agent }) => agent));
  return first && !second ? first : DEFAULT_AGENT;
}
