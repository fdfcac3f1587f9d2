// A set-up's files and settings, layered: the fixture's, the plugin's, then `files`, then `settings`.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, normalize, relative } from 'node:path';
import type { AgentName } from '../agents/agent.js';
import { filesAt, skillFiles } from '../agents/claude-code/plugin-files.js';
import type { Registration } from '../agents/hook-entries.js';
import { fieldsOf, isFields, type Fields } from '../base/fields.js';
import { parseJson, readJson } from '../base/json.js';
import { isWithin } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import { existingScripts, foldersOf, registeredScripts } from '../project/command-paths.js';
import { readRegistry } from '../project/registry.js';
import { PLACES } from '../sandbox/spec.js';
import type { Setup } from './formats.js';

export const SETTINGS_FILE: Record<AgentName, string> = {
  'claude-code': '.claude/settings.json',
  codex: '.codex/hooks.json',
};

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

export function layer(agent: AgentName, setup: Setup & { fixture?: Fixture }): Layers {
  const [plugin, pluginDir] = (['plugin', 'pluginDir'] as const).map((field) =>
    pluginFolder(field, setup[field]),
  );
  const file = SETTINGS_FILE[agent];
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
  const isLayered = own !== undefined || setup.settings !== undefined || agent === 'codex';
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

/** Objects merge and arrays are joined, so that later hooks come after earlier ones. */
export function merged(under: Fields, over: Fields): Fields {
  const mergeValue = (old: unknown, value: unknown): unknown => {
    if (Array.isArray(old) && Array.isArray(value)) return [...old, ...value];
    return isFields(old) && isFields(value) ? merged(old, value) : value;
  };
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, mergeValue(under[key], value)])),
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
  agent: AgentName,
  root: string,
  hasOwnHooks: boolean,
): Pick<Layers, 'included' | 'files'> & { settings(repo: string): Fields } {
  const registry = readRegistry(root, []);
  const applies = ({ source }: Pick<Registration, 'source'>): boolean =>
    source.plugin ? source.plugin.root === '.' : source.agent === agent;
  const fault = registry.faults.find(applies);
  if (fault) throw new UserError(`plugin: ${fault.message}`);
  const [other] = registry.registrations;
  if (agent === 'codex' && other && !hasOwnHooks && !registry.registrations.some(applies))
    throw new UserError(`plugin: Codex does not read ${other.source.file}, so it would run with no hook`, {
      hint: `Register the hooks in ${SETTINGS_FILE.codex}, or give them in "settings".`,
    });
  const scripts = registry.registrations
    .filter((registration) => applies(registration) && !registration.source.plugin)
    .flatMap((registration) => existingScripts(root, registeredScripts(root, registration)));
  const copied = [
    'CLAUDE.md',
    'AGENTS.md',
    '.claude/CLAUDE.md',
    '.claude/skills',
    '.claude/hooks',
    '.codex/hooks',
    ...(scripts.length > 0 ? foldersOf(scripts) : []),
  ];
  const included = [...new Set(copied)].filter((path) => existsSync(join(root, path)));

  const read = (file: string): Fields =>
    existsSync(join(root, file)) ? fieldsOf(readJson(root, file, { repeatedKeys: true }).value) : {};
  const manifest = read('.claude-plugin/plugin.json');
  const skills = skillFiles(root, manifest);
  const declared = [manifest.hooks ?? []].flat();
  const hookFiles = new Set([
    'hooks/hooks.json',
    ...declared.filter((entry) => typeof entry === 'string').map((entry) => normalize(entry)),
  ]);
  const hooks = [
    ...[...hookFiles].map((file) => fieldsOf(read(file).hooks)),
    ...declared.filter(isFields),
  ].reduce(merged);
  const settings = read(SETTINGS_FILE[agent]);
  if (included.length + skills.size + Object.keys({ ...hooks, ...settings }).length === 0)
    throw new UserError(`plugin: ${root} has no hooks, CLAUDE.md or skills`);
  return {
    included,
    files: skills,
    settings: (repo) =>
      merged({ hooks: mapCommands(hooks, (entry) => asProjectHook(entry, repo)) }, settings),
  };
}

/** Rewrites each command hook of a `hooks` object, and leaves whatever is malformed as it is. */
export function mapCommands(
  hooks: unknown,
  rewrite: (entry: Fields & { command: string }, event: string) => Fields,
): unknown {
  const visit = (value: unknown, event: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, event));
    if (!isFields(value)) return value;
    if (typeof value.command === 'string') return rewrite({ ...value, command: value.command }, event);
    return value.hooks === undefined ? value : { ...value, hooks: visit(value.hooks, event) };
  };
  return isFields(hooks)
    ? Object.fromEntries(Object.entries(hooks).map(([event, groups]) => [event, visit(groups, event)]))
    : hooks;
}

// A project's hooks are not given the plugin's variables, so each command brings them along.
function asProjectHook(entry: Fields & { command: string }, repo: string): Fields {
  const filled = (text: unknown): string =>
    String(text).replaceAll('${CLAUDE_PLUGIN_ROOT}', repo).replaceAll('${CLAUDE_PLUGIN_DATA}', PLACES.tmp);
  const variables = [`CLAUDE_PLUGIN_ROOT=${repo}`, 'CLAUDE_PLUGIN_DATA="$TMPDIR"'];
  if (Array.isArray(entry.args))
    return { ...entry, command: 'env', args: [variables[0], ...[entry.command, ...entry.args].map(filled)] };
  return { ...entry, command: `export ${variables.join(' ')}; ${filled(entry.command)}` };
}
