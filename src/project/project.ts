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
import { usualAgent } from './hook-agent.js';
import { nameRegistrations, type Named } from './hook-names.js';
import { linkHook, type Hook } from './hook.js';
import { linkHttpHook } from './http-hook.js';
import { readRegistry, type Reading } from './registry.js';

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
  /** With `--user`, the user's own hooks. Their root is a copy of their files. */
  personal?: Project;
  /** For those, the project whose sandbox they run in. */
  runsIn?: Project;
  /** Where the lists above are narrowed to some of the hooks, the project with all of them. */
  whole?: Project;
  /** There is no repository, and the root is an empty folder. */
  isEmpty?: boolean;
}

export interface Loading extends Partial<Pick<Project, 'origin' | 'secrets'>>, Reading {
  /** The agents that are to judge, where those are not the hooks' own. */
  chosen?: (Agent | undefined)[];
  /** Only what the agent reads counts: no case, no setting of hookgold's, and no handler. */
  asAgent?: boolean;
}

export function loadProject(
  root: string,
  { origin, secrets = findSecrets(root), chosen = [], asAgent, ...reading }: Loading = {},
): Project {
  const config = asAgent ? {} : readConfig(root, origin?.root);
  const withSettings = (entry: HookEntry): HookEntry & OwnSettings => ({
    ...entry,
    ...(asAgent ? { own: {} } : ownSettings(root, entry.name)),
  });
  const entries = asAgent ? [] : discover(root).map(withSettings);
  const pluginRoots = [config, ...entries.map(({ own }) => own)].flatMap(
    ({ plugin_root }) => plugin_root ?? [],
  );
  const registry = readRegistry(
    root,
    pluginRoots,
    origin?.isIgnored,
    [agentNamed(config.agent), ...chosen.flatMap((agent) => agent ?? [])],
    reading,
  );
  const named = nameRegistrations(
    root,
    registry.registrations.filter(({ source }) => !source.isPersonal),
    entries.map(({ name }) => name),
  );
  const handlers = asAgent ? new Map<string, string[]>() : findHandlers(root);
  const toHook = (entry: HookEntry & OwnSettings, among = named): Hook =>
    hookOf(
      { root, secrets, config, registry },
      entry,
      handlers.get(entry.name) ?? [],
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
  const { root, registry, hooks, untested } = project;
  const known = [...everyHook(project), ...hooks].find((hook) => hook.name === name);
  if (known) return known;
  const named = nameRegistrations(
    root,
    registry.registrations.filter(({ source }) => !source.isPersonal),
    hooks.map((each) => each.name),
  );
  const hook = hookOf(
    project,
    { name, cases: [], ...ownSettings(root, name) },
    findHandlers(root).get(name) ?? [],
    named,
  );
  if (hook.command !== undefined || hook.broken || hook.script !== undefined || hook.registrations.length > 0)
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

function hookOf(
  { root, secrets, config, registry }: Pick<Project, 'root' | 'secrets' | 'config' | 'registry'>,
  { own: { command, url, serve, all_hooks, ...own }, ...entry }: HookEntry & OwnSettings,
  handlers: string[],
  named: Named[],
  judges: string[] = [],
): Hook {
  const bare = {
    ...entry,
    command,
    secrets,
    unread: registry.faults.map(describeFault)[0],
    settings: mergeSettings(config, own),
    handlers,
  };
  if (url !== undefined) return linkHttpHook(root, bare, { url, serve }, registry);
  if (!all_hooks) return linkHook(root, bare, named, judges);
  if (handlers.length > 0 || named.some(({ names }) => names[0] === entry.name)) {
    throw new UserError(`a folder with all_hooks cannot have the name of the hook ${entry.name}`, {
      location: { file: `${GOLDEN}/${entry.name}/hook.json` },
      hint: 'Rename the folder, or take all_hooks out to test that hook alone.',
    });
  }
  return {
    ...bare,
    isAll: true,
    handlers: [],
    registrations: [],
    agent: usualAgent(bare.settings, registry.registrations),
  };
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

/** The project's hooks, with or without cases. A folder of cases for all hooks is none. */
export function allHooks({ hooks, untested }: Project): Hook[] {
  return [...hooks, ...untested].filter(({ isAll }) => !isAll);
}

/** Those, and the user's own. They can be played in this project, but their files are under another root. */
export function everyHook(project: Project): Hook[] {
  const { runsIn, personal, whole = project } = project;
  return [runsIn, personal, whole].flatMap((each) => (each ? allHooks(each) : []));
}

export function hookNamed(project: Project, name: string): Hook | undefined {
  return everyHook(project).find((hook) => hook.name === name);
}
