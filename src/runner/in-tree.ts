import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../agents/agent.js';
import type { Registration } from '../agents/registration.js';
import type { Decision } from '../agents/reply.js';
import type { Case } from '../corpus/load-case.js';
import { mergeSettings } from '../corpus/settings.js';
import { isOfSandbox } from '../languages/health.js';
import { sourceOf } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import type { Project } from '../project/project.js';
import { variablesOf } from '../project/registry.js';
import { timeoutUnder } from '../project/variation.js';
import { PLACES } from '../sandbox/spec.js';
import { outcomeOf } from './play-call.js';
import { play, type Session, type Played } from './play.js';

// Playing a hook as the agent would: by its registration, with the settings' variables, in the whole repository.

/** Without a registration, the hook is started as its cases start it. */
export function playRegistered(
  { project, session }: { project: Project; session: Session },
  hook: Hook,
  agent: Agent,
  registration: Registration | undefined,
  subject: Case,
): Promise<Played> {
  const files = trackedEnvFiles(project);
  const inTree = { wholeRepository: true, ...(Object.keys(files).length > 0 && { files }) };
  if (!registration) return play(session, hook, subject, inTree);
  const env = variablesOf(project.registry, agent.name);
  const registrations = hook.registrations.map((each) => ({ ...each, env: { ...each.env, ...env } }));
  const timeout_ms = timeoutUnder(registration.timeoutMs, mergeSettings(hook.settings, subject.settings));
  return play(session, { ...hook, command: undefined, handlers: [], registrations }, subject, {
    ...inTree,
    // A case's steps may be of several events, each with a command of its own.
    ...(subject.calls.length === 1 && { through: { ...registration, env: { ...registration.env, ...env } } }),
    settings: { agent: agent.name, timeout_ms },
  });
}

// The sandbox hides these for their secrets. A copy knows which of them git tracks, and those can hold none.
function trackedEnvFiles({ root, origin }: Project): Record<string, string> {
  const isTracked = (name: string): boolean =>
    name.startsWith('.env') && !origin?.isIgnored(name) && lstatSync(join(root, name)).isFile();
  const names = origin ? readdirSync(root).filter(isTracked) : [];
  return Object.fromEntries(names.map((name) => [join(PLACES.project, name), sourceOf(root, name)]));
}

/** What the agent does about the last call. */
export function decisionOf(played: Played | undefined): Decision {
  const last = played?.calls.at(-1);
  if (!last || last.finished) return last?.finished?.outcome?.decision ?? 'none';
  // A hook that cannot start may still exit 2, which the agent takes for a block.
  const { planned, exit } = last;
  const reply = {
    code: exit.kind === 'exited' ? exit.code : null,
    stdout: '',
    stderr: exit.stderr.toString(),
    timedOut: exit.kind === 'timeout',
  };
  return (!isOfSandbox(last.startError) && outcomeOf(planned, reply)?.decision) || 'none';
}
