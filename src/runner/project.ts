import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../corpus/config.js';
import { discover, type CaseEntry, type HookEntry } from '../corpus/discover.js';
import type { Config, HookSettings, Settings } from '../corpus/formats.js';
import { findHandlers } from '../corpus/handlers.js';
import { GOLDEN } from '../corpus/layout.js';
import { loadHookSettings } from '../corpus/load-case.js';
import { mergeSettings } from '../corpus/settings.js';
import { scriptName } from '../protocol/scripts.js';
import type { Registration } from '../protocol/wiring.js';
import { PLACES } from '../sandbox/world.js';
import { asUserError, type UserError } from '../user-error.js';
import { existingScripts, registeredScripts, scriptsOf } from './commands.js';
import { readRegistry, type Registry } from './registry.js';

/** A hook: its cases, its settings, and every way in which it can be started. */
export interface Hook {
  name: string;
  cases: CaseEntry[];
  /** config.json's, under hook.json's. */
  settings: Settings;
  /** From hook.json. */
  command?: string;
  /** Its files in hooks/handlers. More than one is an error. */
  handlers: string[];
  registrations: Registration[];
  /** The script that is started, from the root. */
  script?: string;
  /** What is wrong with hook.json. */
  broken?: UserError;
}

/** A repository, read once for a run. */
export interface Project {
  root: string;
  config: Config;
  registry: Registry;
  /** The hooks that have cases. */
  hooks: Hook[];
  /** Those that have none: handlers, and registered commands. */
  untested: Hook[];
}

export function loadProject(root: string): Project {
  const config = readConfig(root);
  const entries = discover(root).map((entry) => ({ ...entry, ...ownSettings(root, entry.name) }));
  const pluginRoots = [config, ...entries.map(({ own }) => own)].flatMap(
    ({ plugin_root }) => plugin_root ?? [],
  );
  const registry = readRegistry(root, pluginRoots);
  const handlers = findHandlers(root);
  const scripts = new Map(
    registry.registrations.map((registration) => [registration, registeredScripts(root, registration)]),
  );

  const inline = inlineNames(
    registry.registrations.filter((registration) => scripts.get(registration)?.length === 0),
  );

  const toHook = ({
    name,
    cases,
    own: { command, ...own },
    broken,
  }: HookEntry & ReturnType<typeof ownSettings>): Hook => {
    const settings = mergeSettings(config, own);
    const variables = {
      CLAUDE_PROJECT_DIR: PLACES.project,
      CLAUDE_PLUGIN_ROOT: join(PLACES.repo, settings.plugin_root ?? ''),
      ...settings.env,
    };
    const configured =
      command === undefined
        ? undefined
        : mainScript(name, existingScripts(root, scriptsOf({ command }, variables)));
    const registrations = registry.registrations.filter((registration) => {
      const { plugin } = registration.source;
      if (plugin && settings.plugin_root !== undefined && plugin.root !== settings.plugin_root) return false;
      const named = scripts.get(registration) ?? [];
      const runsIt =
        configured !== undefined && mainScript(name, existingScripts(root, named)) === configured;
      return (
        runsIt || registration.command === command || named.some(({ path }) => scriptName(path) === name)
      );
    });
    const registered = mainScript(
      name,
      registrations.flatMap((registration) => existingScripts(root, scripts.get(registration) ?? [])),
    );
    const script = command === undefined ? (handlers.get(name)?.[0] ?? registered) : configured;
    return {
      name,
      cases,
      settings,
      command,
      handlers: handlers.get(name) ?? [],
      registrations,
      script,
      broken,
    };
  };
  const hooks = entries.map(toHook);

  const uncovered = registry.registrations.filter(
    (registration) => !hooks.some(({ registrations }) => registrations.includes(registration)),
  );
  const nameOf = (registration: Registration): string => {
    const paths = (scripts.get(registration) ?? []).map(({ path }) => path);
    const path =
      paths.findLast((candidate) => existingScripts(root, [{ path: candidate }]).length > 0) ?? paths[0];
    return inline.get(registration) ?? scriptName(path ?? '');
  };
  const unused = [...handlers].filter(
    ([name, [file]]) => !hooks.some((hook) => hook.name === name || hook.script === file),
  );
  const untested = [...new Set([...unused.map(([name]) => name), ...uncovered.map(nameOf)])]
    .toSorted()
    .map((name) => ({
      ...toHook({ name, cases: [], ...ownSettings(root, name) }),
      registrations: uncovered.filter((registration) => nameOf(registration) === name),
    }));
  return { root, config, registry, hooks, untested };
}

function ownSettings(root: string, hook: string): { own: HookSettings; broken?: UserError } {
  try {
    return { own: existsSync(join(root, GOLDEN, hook, 'hook.json')) ? loadHookSettings(root, hook) : {} };
  } catch (error) {
    return { own: {}, broken: asUserError(error) };
  }
}

// Behind a wrapper, as in `run.js guard.js`, the hook's own script comes last.
function mainScript(hook: string, scripts: string[]): string | undefined {
  return scripts.find((script) => scriptName(script) === hook) ?? scripts.at(-1);
}

// A command without a script is named for its event and its program.
function inlineNames(registrations: Registration[]): Map<Registration, string> {
  const lines = new Map<string, string[]>();
  const nameOf = ({ event, command, args = [] }: Registration): string => {
    const stem = `${event}-${/[\w.-]+/.exec(command)?.[0] ?? 'command'}`;
    const line = [command, ...args].join(' ');
    lines.set(stem, [...new Set([...(lines.get(stem) ?? []), line])]);
    const index = lines.get(stem)?.indexOf(line) ?? 0;
    return index === 0 ? stem : `${stem}-${index + 1}`;
  };
  return new Map(registrations.map((registration) => [registration, nameOf(registration)]));
}

export function scriptHash(root: string, { script }: Hook): string | null {
  if (script === undefined || !statSync(join(root, script)).isFile()) return null;
  return createHash('sha256')
    .update(readFileSync(join(root, script)))
    .digest('hex');
}
