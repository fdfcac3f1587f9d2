import { readdirSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../agents/agent.js';
import { agentNamed } from '../../agents/lookup.js';
import type { Decision } from '../../agents/reply.js';
import type { Case } from '../../corpus/load-case.js';
import { mergeSettings } from '../../corpus/settings.js';
import { callers } from '../../findings/registered.js';
import { sourceOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { hookNamed, type Project } from '../../project/project.js';
import { timeoutUnder } from '../../project/variation.js';
import type { SessionOptions } from '../../runner/options.js';
import { play, type Played, readInput } from '../../runner/play.js';
import { withSession, type PooledSession, type OnProgress } from '../../runner/session.js';
import { PLACES } from '../../sandbox/spec.js';
import { variablesOf } from './wiring.js';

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
  { project, session }: Side,
  name: string,
  agent: Agent,
  subject: Case,
): Promise<Played | undefined> {
  const hook = hookNamed(project, name);
  if (!hook) return undefined;
  const files = trackedEnvFiles(project);
  const inTree = { wholeRepository: true, ...(Object.keys(files).length > 0 && { files }) };
  if (hook.registrations.length === 0) return play(session, hook, subject, inTree);
  const settings = mergeSettings(hook.settings, subject.settings);
  const own = hook.registrations.filter(({ source, isForeign }) => source.agent === agent.name && !isForeign);
  const last = subject.calls.at(-1);
  const { event, input = {} } = last ? readInput(last, hook, settings, agent) : {};
  const called = event === undefined ? own : callers(own, { agent, event, input });
  const registration = called.find(({ async }) => !async) ?? called[0];
  if (!registration) return undefined;
  const through = { ...registration, env: variablesOf(project, agent.name) };
  // Its steps may be of several events, each with a command of its own.
  const isSingle = subject.calls.length === 1;
  const registered = {
    ...hook,
    command: undefined,
    handlers: [],
    registrations: own.map((each) => ({ ...each, env: through.env })),
  };
  return play(session, registered, subject, {
    ...inTree,
    ...(isSingle && { through }),
    settings: { agent: agent.name, timeout_ms: timeoutUnder(registration.timeoutMs, settings) },
  });
}

// The sandbox hides these for their secrets, which one that git tracks cannot hold.
function trackedEnvFiles({ root, origin }: Project): Record<string, string> {
  const names = readdirSync(root).filter(
    (name) => name.startsWith('.env') && lstatSync(join(root, name)).isFile(),
  );
  return Object.fromEntries(
    names.flatMap((name) =>
      origin?.isIgnored(name) ? [] : [[join(PLACES.project, name), sourceOf(root, name)]],
    ),
  );
}

/** The agents that register a hook, or else the one that judges it. */
export function agentsOf(hook: Hook): Agent[] {
  const agents = new Set(hook.registrations.map(({ source }) => agentNamed(source.agent)));
  return agents.size > 0 ? [...agents] : [hook.agent];
}

/** What the agent does about the last call. */
export function decisionOf(played: Played | undefined): Decision {
  const last = played?.calls.at(-1);
  const failsClosed = last?.planned.launch.registration?.blocksOnFailure && !last.finished;
  return failsClosed ? 'block' : (last?.finished?.outcome?.decision ?? 'none');
}
