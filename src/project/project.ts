import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { agentNamed } from '../agents/lookup.js';
import { describeFault, type Registry } from '../agents/registration.js';
import { didYouMean } from '../base/spelling.js';
import { asUserError, UserError } from '../base/user-error.js';
import { readConfig } from '../corpus/config.js';
import { discover } from '../corpus/discover.js';
import type { HookEntry } from '../corpus/entries.js';
import type { Config, HookSettings } from '../corpus/formats.js';
import { GOLDEN, HANDLERS } from '../corpus/layout.js';
import { loadHookSettings } from '../corpus/load-case.js';
import { mergeSettings } from '../corpus/settings.js';
import { findSecrets } from '../sandbox/secrets.js';
import type { Origin } from '../sandbox/spec.js';
import { findHandlers } from './handlers.js';
import { nameRegistrations } from './hook-names.js';
import { linkHook, type Hook } from './hook.js';
import { readRegistry } from './registry.js';

/** A repository, read once for a run. */
export interface Project {
  root: string;
  /** Present if the root is a copy. */
  origin?: Origin;
  /** The files that no hook may read, from the root. */
  secrets: string[];
  config: Config;
  registry: Registry;
  /** The hooks that have cases. */
  hooks: Hook[];
  /** Those that have none: handlers, and registered commands. */
  untested: Hook[];
}

/** `chosen` are the agents that are to judge, where those are not the hooks' own. `isLenient` is the registry reader's. */
export function loadProject(
  root: string,
  {
    origin,
    secrets = findSecrets(root),
    chosen = [],
    isLenient = false,
  }: Partial<Pick<Project, 'origin' | 'secrets'>> & {
    chosen?: (Agent | undefined)[];
    isLenient?: boolean;
  } = {},
): Project {
  const config = readConfig(root, origin?.root);
  const withSettings = (entry: HookEntry): HookEntry & OwnSettings => ({
    ...entry,
    ...ownSettings(root, entry.name),
  });
  const entries = discover(root).map(withSettings);
  const pluginRoots = [config, ...entries.map(({ own }) => own)].flatMap(
    ({ plugin_root }) => plugin_root ?? [],
  );
  const registry = readRegistry(
    root,
    pluginRoots,
    origin?.isIgnored,
    [agentNamed(config.agent), ...chosen.flatMap((agent) => agent ?? [])],
    isLenient,
  );
  const named = nameRegistrations(
    root,
    registry.registrations,
    entries.map(({ name }) => name),
  );
  const handlers = findHandlers(root);
  const toHook = ({ own: { command, ...own }, ...entry }: HookEntry & OwnSettings, among = named): Hook =>
    linkHook(
      root,
      {
        ...entry,
        command,
        secrets,
        unread: registry.faults.map(describeFault)[0],
        settings: mergeSettings(config, own),
        handlers: handlers.get(entry.name) ?? [],
      },
      among,
      chosen.length === 1 ? chosen.flatMap((agent) => agent?.name ?? []) : [],
    );

  const hooks = entries.map((entry) => toHook(entry));
  const uncovered = named.filter(
    ({ registration }) => !hooks.some(({ registrations }) => registrations.includes(registration)),
  );
  const unused = [...handlers].filter(
    ([name, [file]]) => !hooks.some((hook) => hook.name === name || hook.script === file),
  );
  const untested = [
    ...new Set([...unused.map(([name]) => name), ...uncovered.flatMap(({ names }) => names.slice(0, 1))]),
  ]
    .toSorted()
    .map((name) =>
      toHook(
        withSettings({ name, cases: [] }),
        uncovered.filter(({ names }) => names[0] === name),
      ),
    );
  return { root, origin, secrets, config, registry, hooks, untested };
}

/** The hook of this name, with or without cases. It may be one that only its hook.json knows. */
export function requireHook(project: Project, name: string): Hook {
  const { root, config, registry, hooks, untested } = project;
  const {
    own: { command, ...own },
    broken,
  } = ownSettings(root, name);
  const known = [...hooks, ...untested].find((hook) => hook.name === name);
  if (known) return known;
  const bare = {
    name,
    cases: [],
    command,
    broken,
    secrets: project.secrets,
    settings: mergeSettings(config, own),
    handlers: findHandlers(root).get(name) ?? [],
  };
  const hook = linkHook(
    root,
    bare,
    nameRegistrations(
      root,
      registry.registrations,
      hooks.map((each) => each.name),
    ),
  );
  if (command !== undefined || broken || hook.script !== undefined || hook.registrations.length > 0)
    return hook;
  const hint = didYouMean(
    name,
    [...hooks, ...untested].map((other) => other.name),
  );
  throw new UserError(`there is no hook named ${name}`, {
    hint:
      registry.faults.map(describeFault)[0] ??
      hint ??
      `Write ${HANDLERS}/${name}.sh, or register a script of that name.`,
  });
}

interface OwnSettings {
  own: HookSettings;
  broken?: UserError;
}

function ownSettings(root: string, hook: string): OwnSettings {
  try {
    return { own: existsSync(join(root, GOLDEN, hook, 'hook.json')) ? loadHookSettings(root, hook) : {} };
  } catch (error) {
    return { own: {}, broken: asUserError(error) };
  }
}

export function allHooks({ hooks, untested }: Project): Hook[] {
  return [...hooks, ...untested];
}

export function hookNamed(project: Project, name: string): Hook | undefined {
  return allHooks(project).find((hook) => hook.name === name);
}
