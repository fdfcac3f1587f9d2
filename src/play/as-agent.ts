// Plays a hook as the agent would start it: by its registration, and with that registration's time.
import { readdirSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Registration } from '../agents/registration.js';
import { cached } from '../base/lists.js';
import { sourceOf } from '../project/hook-files.js';
import type { Project } from '../project/project.js';
import { variablesOf } from '../project/registry.js';
import { PLACES } from '../sandbox/spec.js';
import { weightiest } from './effect.js';
import { type Play, altered } from './plan.js';
import { playOnce } from './play.js';
import type { Played } from './result.js';
import { ownedBy, routesOfInput, timeoutOf } from './route.js';
import type { Session } from './session.js';
import { lastEventOf } from './step.js';

const READ_ONLY = /Read-only file system|EROFS/;

// Only a copy has any, and a copy does not change while it is played.
const envFiles = new WeakMap<Project, Record<string, string>>();

/** The same play, started by this registration. */
export function through(plan: Play, registration: Registration): Play {
  const timeout_ms = timeoutOf(plan.agent, registration, plan.settings);
  return altered(plan, { start: { through: registration }, settings: { timeout_ms } });
}

/**
 * Plays a case's call through a registration. If that does not go well, it tries again with the whole repository beside
 * the script, as in the real project. A plugin has no such neighbours.
 */
export async function playNearOrInRepository(
  session: Session,
  plan: Play,
  wentWell: (played: Played) => boolean,
): Promise<{ first: Played; last: Played }> {
  const first = await playOnce(session, plan);
  if (wentWell(first) || first.status === 'timeout' || plan.start.through?.source.plugin)
    return { first, last: first };
  return { first, last: await playOnce(session, altered(plan, { sees: { wholeRepository: true } })) };
}

/**
 * Plays in the whole repository unless the play rules that out, with the variables of the agent's settings. Without a
 * registration, the hook starts as its cases do.
 */
export async function playInRepository(
  session: Session,
  plan: Play,
  registration?: Registration,
): Promise<Played> {
  const { project } = session;
  const registered = registration ? asRegistered(project, plan, registration) : plan;
  const files = cached(envFiles, project, () => trackedEnvFiles(project));
  const state = Object.keys(files).length > 0 ? { files: { ...plan.state.files, ...files } } : undefined;
  const { wholeRepository = true } = plan.sees;
  const played = await playOnce(session, altered(registered, { sees: { wholeRepository }, state }));
  // The repository is read-only, so a hook that writes into one of its folders needs a project of its own.
  const isReadOnly = played.results.some(({ stderr }) => READ_ONLY.test(stderr));
  const apart = isReadOnly ? await playOnce(session, registered) : undefined;
  return apart?.last && !apart.last.crash && !READ_ONLY.test(apart.last.stderr) ? apart : played;
}

/** Whether the agent is taken to have invoked every skill and subagent, and whose registrations count. */
interface Routing {
  invoked: boolean;
  /** Default: the agent's own. */
  registrations?: Registration[];
}

/** The registrations by which the agent calls the hook for a play's last step. Those that it waits for come first. */
export function calledFor(plan: Play, { invoked, registrations }: Routing): Registration[] {
  const { hook, agent } = plan;
  const { event, input } = lastEventOf(plan);
  const own = registrations ?? ownedBy(agent, hook.registrations);
  const called =
    event === ''
      ? own
      : routesOfInput(agent, own, event, input).flatMap(({ registration, skipped, onlyAfter }) =>
          skipped || (onlyAfter && !invoked) ? [] : registration,
        );
  return called.toSorted((a, b) => Number(a.async) - Number(b.async));
}

/**
 * Plays through each registration that the agent calls, and gives the play whose decision it follows. Undefined if it
 * calls none. A hook that nothing registers is started as its cases start it.
 */
export async function playAsAgent(
  session: Session,
  plan: Play,
  routing: Routing,
): Promise<Played | undefined> {
  if (plan.hook.registrations.length === 0) return playInRepository(session, plan);
  const all: Played[] = [];
  // Each of several steps chooses its own registration.
  for (const registration of calledFor(plan, routing).slice(0, plan.steps.length > 1 ? 1 : undefined))
    all.push(await playInRepository(session, plan, registration));
  return weightiest(all, ({ effect }) => effect.decision);
}

function asRegistered({ registry }: Project, plan: Play, registration: Registration): Play {
  const env = variablesOf(registry, plan.agent.name);
  const withEnv = (each: Registration): Registration => ({ ...each, env: { ...each.env, ...env } });
  const hook = {
    ...plan.hook,
    command: undefined,
    handlers: [],
    registrations: plan.hook.registrations.map(withEnv),
  };
  const started = through({ ...plan, hook }, withEnv(registration));
  // The steps may be of several events, each with a command of its own.
  return plan.steps.length > 1 ? altered(started, { start: { through: undefined } }) : started;
}

// The sandbox hides the root's env files for their secrets. A copy knows which of them git tracks, and those can hold none.
function trackedEnvFiles({ root, origin }: Project): Record<string, string> {
  const isTracked = (name: string): boolean =>
    name.startsWith('.env') && !origin?.isIgnored(name) && lstatSync(join(root, name)).isFile();
  const names = origin ? readdirSync(root).filter(isTracked) : [];
  return Object.fromEntries(names.map((name) => [join(PLACES.project, name), sourceOf(root, name)]));
}
