// Plays the same on the base and on the candidate.
import type { Agent } from '../../agents/agent.js';
import { agentNamed } from '../../agents/lookup.js';
import { playAsAgent } from '../../play/as-agent.js';
import { type Play, playsOf } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed } from '../../project/project.js';
import { mayBlock } from '../../project/users.js';

/** Plays as the agent would on this side, with its own hook of that name. Undefined if the agent would not call it. */
export async function playOn(side: Session, plan: Play): Promise<Played | undefined> {
  const hook = hookNamed(side.project, plan.hook.name);
  return hook && playAsAgent(side, { ...plan, hook }, { invoked: true });
}

/** Each case of a hook that can be read, as a play under each agent that registers the hook, or else under its own. */
export function playsOfCases({ root }: Session, hook: Hook): { name: string; plan: Play }[] {
  return agentsOf(hook).flatMap((agent) =>
    playsOf(root, hook, hook.registrations.length > 0 ? { agent: agent.name } : {}),
  );
}

/** Whether a hook's code may block, on an event where that counts. */
export function mayStop({ registrations }: Hook, code: string): boolean {
  const counts = registrations.some(({ source, event }) => agentNamed(source.agent).canBlock(event));
  return (counts || registrations.length === 0) && mayBlock(code);
}

export function agentsOf(hook: Hook): Agent[] {
  const agents = new Set(hook.registrations.map(({ source }) => agentNamed(source.agent)));
  return agents.size > 0 ? [...agents] : [hook.agent];
}
