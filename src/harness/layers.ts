// A set-up's files and settings, layered: the fixture's, the plugin's, then `files`, then `settings`.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, normalize, relative } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { DEFAULT_AGENT } from '../agents/lookup.js';
import { filesAt } from '../agents/plugin-files.js';
import { describeFault, type Registration } from '../agents/registration.js';
import { fieldsOf, merged, type Fields } from '../base/fields.js';
import { parseJson, readJson } from '../base/json.js';
import { isWithin, isFile, entriesOf } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import { existingScripts, registeredScripts } from '../project/command-paths.js';
import { AGENT_HOOK_FOLDERS, foldersOf } from '../project/folders.js';
import { readRegistry } from '../project/registry.js';
import type { Setup } from './formats.js';

export interface Layers {
  /** The real path of `plugin`, which appears at /repo. */
  plugin?: string;
  pluginDir?: string;
  /** Paths of the plugin to copy into the working directory. */
  included: string[];
  files: Map<string, string | Buffer>;
  /** The settings file, given where /repo really is. Undefined if `files` alone gives it, as it is. */
  settings(repo: string): Fields | undefined;
}

/** Path to contents, or a host folder. */
export type Fixture = Record<string, string> | string;

export function layer(agent: Agent, setup: Setup & { fixture?: Fixture }): Layers {
  const [plugin, pluginDir] = (['plugin', 'pluginDir'] as const).map((field) =>
    pluginFolder(field, setup[field]),
  );
  const parts = agent.cli.pluginParts;
  if (
    pluginDir &&
    parts &&
    !parts.some((path) => isFile(join(pluginDir, path)) || entriesOf(join(pluginDir, path)).length > 0)
  )
    throw new UserError(`pluginDir did not load: ${setup.pluginDir} holds no plugin`, {
      hint: `A plugin has one of: ${parts.join(', ')}`,
    });
  const file = agent.settingsFile;
  const hasOwnHooks = (setup.settings?.hooks ?? setup.files?.[file]) !== undefined;
  const own = plugin === undefined ? undefined : readPlugin(agent, plugin, hasOwnHooks);
  const inside = (files: Record<string, string> = {}): [string, string][] =>
    Object.entries(files).map(([path, text]) => [insideProject(path), text]);
  const { fixture = {} } = setup;
  const files = new Map<string, string | Buffer>(typeof fixture === 'string' ? [] : inside(fixture));
  const inFolder = (path: string): boolean => typeof fixture === 'string' && existsSync(join(fixture, path));
  if (typeof fixture === 'string' && inFolder(file)) files.set(file, readFileSync(join(fixture, file)));
  // The fixture is copied over what the plugin brings, so what it would hide is written again.
  const brought =
    plugin && setup.fixture
      ? (own?.included ?? []).flatMap((path) => filesAt(plugin, join(plugin, path)))
      : [];
  for (const source of brought) {
    const path = relative(plugin ?? '', source);
    if (path !== file && (files.has(path) || inFolder(path))) files.set(path, readFileSync(source));
  }
  for (const [path, content] of [...(own?.files ?? []), ...inside(setup.files)]) files.set(path, content);
  const clash = [...files.keys()].find((path) => files.has(dirname(path)));
  if (clash !== undefined) throw new UserError(`files: ${dirname(clash)} cannot be both a file and a folder`);
  const given = files.get(file);
  const isLayered = own !== undefined || setup.settings !== undefined;
  const fromFiles =
    given !== undefined && isLayered
      ? fieldsOf(parseJson(given.toString().replace(/^\uFEFF/, ''), { file, line: 1 }).value)
      : {};
  return {
    plugin,
    pluginDir,
    included: own?.included ?? [],
    files,
    settings: (repo) =>
      isLayered ? [own?.settings(repo) ?? {}, fromFiles, setup.settings ?? {}].reduce(merged) : undefined,
  };
}

export function insideProject(path: string): string {
  const normal = normalize(path);
  if (
    isAbsolute(normal) ||
    normal === '.' ||
    normal.endsWith('/') ||
    normal.split('/')[0] === '..' ||
    normal.includes('\0')
  ) {
    throw new UserError(`files: ${JSON.stringify(path)} must be a file inside the working directory`);
  }
  return normal;
}

export function pluginFolder(field: string, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  if (!existsSync(path) || !statSync(path).isDirectory())
    throw new UserError(`${field}: ${path} is not a folder`);
  const real = realpathSync(path);
  // Its hooks/ folder stands for the plugin.
  const folder = basename(real) === 'hooks' && existsSync(join(real, 'hooks.json')) ? dirname(real) : real;
  if (isWithin(homedir(), folder)) throw new UserError(`${field}: ${path} holds your whole HOME`);
  return folder;
}

function readPlugin(
  agent: Agent,
  root: string,
  hasOwnHooks: boolean,
): Pick<Layers, 'included' | 'files'> & { settings(repo: string): Fields } {
  const registry = readRegistry(root, [], undefined, [agent]);
  const applies = ({ source }: Pick<Registration, 'source'>): boolean =>
    !source.scope &&
    (source.plugin ? source.plugin.root === '.' : source.agent === agent.name && !source.isPorted);
  const fault = registry.faults.find(applies);
  if (fault) throw new UserError(`plugin: ${describeFault(fault)}`);
  const [other] = registry.registrations;
  if (agent !== DEFAULT_AGENT && other && !hasOwnHooks && !registry.registrations.some(applies))
    throw new UserError(
      `plugin: ${agent.title} does not read ${other.source.file}, so it would run with no hook`,
      {
        hint: `Register the hooks in ${agent.settingsFile}, or give them in "settings".`,
      },
    );
  const scripts = registry.registrations
    .filter((registration) => applies(registration) && !registration.source.plugin)
    .flatMap((registration) => existingScripts(root, registeredScripts(root, registration)));
  const copy = agent.cli.asProject(root);
  const copied = [...copy.copied, ...AGENT_HOOK_FOLDERS, ...(scripts.length > 0 ? foldersOf(scripts) : [])];
  const included = [...new Set(copied)].filter((path) => existsSync(join(root, path)));
  const settings = existsSync(join(root, agent.settingsFile))
    ? fieldsOf(readJson(root, agent.settingsFile, { repeatedKeys: true }).value)
    : {};
  if (
    included.length + copy.files.size + Object.keys({ ...fieldsOf(copy.hooks(root)), ...settings }).length ===
    0
  )
    throw new UserError(`plugin: ${root} has no hooks, ${copy.copied[0]} or skills`);
  return { included, files: copy.files, settings: (repo) => merged({ hooks: copy.hooks(repo) }, settings) };
}
