// Where Claude Code finds hooks, and which faults make it drop them without a word.
import { existsSync } from 'node:fs';
import { basename, join, normalize } from 'node:path';
import glob from 'fast-glob';
import { fieldsOf, isFields, textOf } from '../../base/fields.js';
import { readJson, type JsonPath } from '../../base/json.js';
import { FLAG, LIST, oneOf, TEXT, TEXTS } from '../../base/shape.js';
import { asUserError } from '../../base/user-error.js';
import { ALL_LOST, COMMON_ENTRY, readHookEntries, SECONDS, type Dialect } from '../hook-entries.js';
import type { FileHooks, Source } from '../registration.js';
import type { RegistryReader } from '../registry-reader.js';
import { settingsMisfit } from './settings-shape.js';

const agent = 'claude-code';

export const SETTINGS = '.claude/settings.json';
export const MANIFEST = '.claude-plugin/plugin.json';

const MARKETPLACE = '.claude-plugin/marketplace.json';

const MISPLACED = {
  'hooks/hook.json': 'hooks/hooks.json',
  '.claude-plugin/hooks.json': 'hooks/hooks.json',
  '.claude-plugin/hooks/hooks.json': 'hooks/hooks.json',
  '.claude/hooks.json': '.claude/settings.json',
  '.claude/hooks/hooks.json': '.claude/settings.json',
};

const DIALECT: Dialect = {
  group: { hooks: LIST, matcher: TEXT },
  entry: {
    ...COMMON_ENTRY,
    timeout: SECONDS,
    args: TEXTS,
    if: TEXT,
    shell: oneOf('bash', 'powershell'),
    onFailure: oneOf('continue', 'block'),
    once: FLAG,
    asyncRewake: FLAG,
  },
  neededInGroup: ['hooks'],
  neededByType: {
    command: ['command'],
    prompt: ['prompt'],
    agent: ['prompt'],
    http: ['url'],
    mcp_tool: ['server', 'tool'],
  },
  // It would rather load none of a file than run it without one of its guards.
  dropsFile: (event) => event === 'PreToolUse' || event === 'PermissionRequest',
  options: ({ args, onFailure }) => ({
    args: Array.isArray(args) ? args.map(String) : undefined,
    blocksOnFailure: onFailure === 'block',
  }),
};

export function readHooks(source: Source, file: unknown): FileHooks {
  const found = readHookEntries(DIALECT, source, file);
  if (source.plugin || found.registrations.length === 0) return found;
  const env = Object.fromEntries(
    Object.entries(fieldsOf(fieldsOf(file).env)).map(([name, value]) => [name, String(value)]),
  );
  for (const registration of found.registrations) registration.env = env;
  const other = settingsMisfit(fieldsOf(file));
  if (other) found.faults.push({ path: other.path, cause: `${other.cause}, ${ALL_LOST}` });
  return found;
}

/** Reads the project's settings and each plugin's: the root's, a marketplace's, those in plugins/, and `pluginRoots`. */
export function readRegistrations(reader: RegistryReader, pluginRoots: string[]): void {
  const { root, registry } = reader;
  const inPlugins = reader.has('plugins')
    ? glob.sync('*', { cwd: join(root, 'plugins'), onlyDirectories: true })
    : [];
  registry.files.push(MARKETPLACE);
  const folders = [
    '.',
    ...pluginRoots,
    ...marketplaceRoots(root),
    ...inPlugins.toSorted().map((name) => `plugins/${name}`),
  ];
  for (const folder of new Set(folders)) readPlugin(reader, folder);
  reader.read({ file: SETTINGS, agent }, { takesMark: true });
  if (registry.registrations.length + registry.others.length > 0) return;
  for (const [file, meant] of Object.entries(MISPLACED)) {
    if (registry.files.includes(file) || !reader.has(file)) continue;
    reader.fault(
      { file, agent },
      { file },
      `Claude Code does not read this file, so none of its hooks is loaded; they belong in ${meant}`,
    );
  }
}

function readPlugin(reader: RegistryReader, folder: string): void {
  const plugin = { root: folder, name: basename(join(reader.root, folder)) };
  const source = { file: join(folder, MANIFEST), agent, plugin };
  const manifest = reader.open(source);
  const { name, hooks } = fieldsOf(manifest?.value);
  plugin.name = textOf(name) || plugin.name;
  const fault = (path: JsonPath, cause: string): void =>
    manifest && reader.fault(source, manifest.locate(path), cause);
  if (!textOf(name)) fault([], 'it has no "name", so the plugin is not loaded');

  const files = new Set([join(folder, 'hooks/hooks.json')]);
  for (const entry of [hooks ?? []].flat()) {
    if (typeof entry === 'string' && !entry.includes('..')) {
      if (!entry.startsWith('./'))
        fault(['hooks'], `${entry} must start with ./, so the plugin is not loaded`);
      else if (!reader.has(join(folder, entry))) fault(['hooks'], `${entry} does not exist`);
      files.add(join(folder, entry));
    } else if (isFields(entry) && entry.hooks !== undefined)
      fault(['hooks', 'hooks'], 'inline hooks take no inner "hooks", so they are not loaded');
    else if (manifest) reader.add(source, manifest, { hooks: entry });
  }
  for (const file of files) reader.read({ ...source, file }, { takesMark: false });
}

function marketplaceRoots(root: string): string[] {
  if (!existsSync(join(root, MARKETPLACE))) return [];
  try {
    const { plugins } = fieldsOf(readJson(root, MARKETPLACE, { repeatedKeys: true }).value);
    const sources = [plugins].flat().map((plugin) => textOf(fieldsOf(plugin).source));
    return sources
      .filter((source) => source.startsWith('./') && !source.includes('..'))
      .map((source) => normalize(`${source}/.`));
  } catch (error) {
    // A catalogue that cannot be read registers no hook, and breaks none.
    asUserError(error);
    return [];
  }
}
