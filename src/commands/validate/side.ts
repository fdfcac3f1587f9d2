import type { Agent } from '../../agents/agent.js';
import { agentNamed } from '../../agents/lookup.js';
import type { Case } from '../../corpus/load-case.js';
import { mergeSettings } from '../../corpus/settings.js';
import { callers } from '../../findings/registered.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed, type Project } from '../../project/project.js';
import { readInput } from '../../runner/call-input.js';
import { playRegistered } from '../../runner/in-tree.js';
import type { SessionOptions } from '../../runner/options.js';
import { type Played } from '../../runner/play.js';
import { withSession, type PooledSession, type OnProgress } from '../../runner/session.js';

// Playing a hook of the base or of the candidate as the agent would: by its registration, in the whole tree.

export interface Side {
  project: Project;
  session: PooledSession;
}

export interface Sides {
  base: Side;
  candidate: Side;
}

export function withSides<T>(
  base: Project,
  candidate: Project,
  options: SessionOptions,
  onProgress: OnProgress | undefined,
  use: (sides: Sides) => Promise<T>,
): Promise<T> {
  return withSession(base, options, undefined, (old) =>
    withSession(candidate, options, onProgress, (session) =>
      use({ base: { project: base, session: old }, candidate: { project: candidate, session } }),
    ),
  );
}

/** Undefined if the agent would not call the hook for the case's last call. One that nothing registers is started as its cases start it. */
export async function playInTree(
  side: Side,
  name: string,
  agent: Agent,
  subject: Case,
): Promise<Played | undefined> {
  const hook = hookNamed(side.project, name);
  if (!hook) return undefined;
  if (hook.registrations.length === 0) return playRegistered(side, hook, agent, undefined, subject);
  const settings = mergeSettings(hook.settings, subject.settings);
  const own = hook.registrations.filter(({ source, isForeign }) => source.agent === agent.name && !isForeign);
  const last = subject.calls.at(-1);
  const { event, input = {} } = last ? readInput(last, hook, settings, agent) : {};
  const called = event === undefined ? own : callers(own, { agent, event, input });
  const registration = called.find(({ async }) => !async) ?? called[0];
  return registration && playRegistered(side, hook, agent, registration, subject);
}

/** The agents that register a hook, or else the one that judges it. */
export function agentsOf(hook: Hook): Agent[] {
  const agents = new Set(hook.registrations.map(({ source }) => agentNamed(source.agent)));
  return agents.size > 0 ? [...agents] : [hook.agent];
}
