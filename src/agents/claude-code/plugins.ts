// The plugins of a repository, as Claude Code loads them.
import { basename, join } from 'node:path';
import glob from 'fast-glob';
import { fieldsOf, isFields, textOf, type Fields } from '../../base/fields.js';
import { violation, type Schema } from '../../base/json-schema.js';
import type { JsonDocument } from '../../base/json.js';
import type { Location } from '../../base/user-error.js';
import { isCopilotPlugin } from '../copilot/plugin.js';
import { ALL_LOST } from '../hook-entries.js';
import { where, type Plugin, type Registration, type Source } from '../registration.js';
import { inFolder, type RegistryReader } from '../registry-reader.js';
import { readFrontMatter } from './front-matter.js';
import { prefixedNames } from './prefixed-names.js';
import surveyed from './surveyed.json' with { type: 'json' };
import { dirname } from 'node:path';
import { stringsIn } from '../../base/fields.js';

const agent = 'claude-code';

export const MANIFEST = '.claude-plugin/plugin.json';
const MARKETPLACE = '.claude-plugin/marketplace.json';

const paths = (pattern: string): Schema => ({
  type: ['string', 'array'],
  pattern,
  items: { type: 'string', pattern },
});
const COMPONENTS = ['commands', 'agents', 'skills', 'outputStyles'];
const FROM_ROOT = String.raw`^\./`;

// It forgives much else, such as a string for `author`.
const MANIFEST_SHAPE: Schema = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', pattern: '^[^ ]+$' },
    version: { type: 'string' },
    commands: { ...paths(FROM_ROOT), type: ['string', 'array', 'object'] },
    agents: paths(String.raw`^\./.*\.md$`),
    skills: paths(String.raw`^\.(?:/|$)`),
    outputStyles: paths(FROM_ROOT),
    hooks: {
      type: ['string', 'array', 'object'],
      pattern: String.raw`^\./.*\.json$`,
      items: { type: ['string', 'object'], pattern: String.raw`^\./.*\.json$` },
    },
    mcpServers: { type: ['string', 'array', 'object'], pattern: String.raw`^(?:\./|https?:)` },
    userConfig: {
      type: 'object',
      additionalProperties: { type: 'object', required: ['type', 'title', 'description'] },
    },
  },
};

const HOOKS_FILE_SHAPE: Schema = {
  properties: { description: { type: 'string' }, modules: { type: 'array' } },
};

/** One value of the merged settings, and the file that has the last word on it. */
export interface Setting {
  value: unknown;
  source: Source;
  location: () => Location;
}

/** A plugin's entry in a marketplace. */
interface Listed {
  root: string;
  entry: Fields;
  marketplace: NonNullable<Plugin['marketplace']>;
  file: string;
  locate: JsonDocument['locate'];
}

/** Reads the root's plugin, those of the repository's marketplaces, those in plugins/, and `pluginRoots`. */
export function readPlugins(
  reader: RegistryReader,
  pluginRoots: string[],
  settings: Fields,
  setting: (...path: string[]) => Setting | undefined,
): void {
  const declared = Object.values(fieldsOf(settings.extraKnownMarketplaces)).map((each) =>
    fieldsOf(fieldsOf(each).source),
  );
  const marketplaces = new Set([
    '.',
    ...declared.flatMap(({ source, path }) => (source === 'directory' && inFolder('.', path)) || []),
  ]);
  const listed = [...marketplaces].flatMap((folder) => listedIn(reader, folder));
  const inPlugins = reader.has('plugins')
    ? glob.sync('*', { cwd: join(reader.root, 'plugins'), onlyDirectories: true, suppressErrors: true })
    : [];
  for (const folder of new Set([
    '.',
    ...pluginRoots,
    ...listed.map(({ root }) => root),
    ...inPlugins.toSorted().map((name) => `plugins/${name}`),
  ])) {
    const entries = listed.filter(({ root }) => root === folder);
    if (entries.length === 0 && !reader.has(join(folder, MANIFEST)) && isOtherAgents(reader, folder))
      continue;
    const before = reader.registry.registrations.length;
    const [first] = entries;
    const plugin: Plugin = {
      root: folder,
      name: textOf(first?.entry.name) || basename(join(reader.root, folder)),
    };
    readPlugin(reader, plugin, entries);
    const switches = entries.map(({ entry, marketplace }) =>
      setting('enabledPlugins', `${textOf(entry.name)}@${marketplace.name}`),
    );
    const [off] = switches;
    if (
      first &&
      (off ||
        reader.registry.faults.some(({ source }) => source.file === first.file) ||
        entries.some(({ entry }) => entry.hooks !== undefined))
    )
      Object.assign(plugin, { name: first.entry.name, marketplace: first.marketplace });
    if (
      off &&
      switches.every((each) => each?.value === false) &&
      reader.registry.registrations.length > before
    )
      reader.drop(
        off.source,
        off.location(),
        `the plugin ${plugin.name} is switched off, so none of its hooks runs here`,
        isOf(plugin),
      );
  }
}

// Such as .codex-plugin/plugin.json.
function isOtherAgents(reader: RegistryReader, folder: string): boolean {
  return reader.find(folder, '.*-plugin/plugin.json').length > 0 || isCopilotPlugin(reader, folder);
}

function listedIn(reader: RegistryReader, folder: string): Listed[] {
  const file = join(folder, MARKETPLACE);
  const document = reader.peek(file);
  if (!document) return [];
  const { name, plugins, metadata } = fieldsOf(document.value);
  return [plugins]
    .flat()
    .map(fieldsOf)
    .flatMap((entry, index) => {
      // Only a bare name is looked for under pluginRoot.
      const from = /^\.(?:\/|$)/.test(textOf(entry.source))
        ? folder
        : inFolder(folder, fieldsOf(metadata).pluginRoot);
      const root = from && inFolder(from, entry.source);
      const locate: Listed['locate'] = (path) => document.locate(['plugins', index, ...path]);
      return root ? { root, entry, file, locate, marketplace: { name: textOf(name), root: folder } } : [];
    });
}

export function readPlugin(reader: RegistryReader, plugin: Plugin, entries: Listed[]): void {
  const { root: folder } = plugin;
  const source = { file: join(folder, MANIFEST), agent, plugin };
  const manifest = reader.open(source);
  const { name, hooks, skills } = fieldsOf(manifest?.value);
  plugin.name = textOf(name) || plugin.name;
  reader.pluginSwitches(source, fieldsOf(manifest?.value));
  const { registrations, others } = reader.registry;
  const before = registrations.length + others.length;

  const files = new Set([join(folder, 'hooks/hooks.json')]);
  for (const entry of manifest ? [hooks ?? []].flat() : []) {
    const file = inFolder(folder, entry);
    if (file) files.add(file);
    if (manifest && file && !reader.has(file))
      reader.fault(source, manifest.locate(['hooks']), `${textOf(entry)} does not exist`);
    if (manifest && isFields(entry)) reader.add(source, manifest, { hooks: entry });
  }
  for (const file of files) {
    const document = reader.read({ ...source, file }, { takesMark: false });
    const wrong = document && violation(document.value, HOOKS_FILE_SHAPE);
    if (wrong) reader.drop({ ...source, file }, document.locate(wrong.path), `${wrong.cause}, ${ALL_LOST}`);
    const mods = stringsIn(fieldsOf(document?.value).modules, 1).map((path) => join(dirname(file), path));
    reader.passOver(mods, 'mod', 'a mod runs inside the agent, where it can keep an event from any hook');
  }
  for (const listed of entries)
    readEntry(reader, plugin, listed, { files, hasManifest: reader.has(source.file) });
  const own = registrations.filter((each) => each.source.plugin === plugin);
  const fatal = reader.registry.faults.find(
    (fault) => fault.source.plugin === plugin && fault.kind === 'fatal',
  );
  if (fatal && own.some(({ isDropped }) => !isDropped))
    reader.drop(
      fatal.source,
      fatal.location,
      'the other hooks of the plugin are not loaded either',
      isOf(plugin),
    );
  const skillFolders = [skills, ...entries.map(({ entry }) => entry.skills)]
    .flat()
    .flatMap((path) => inFolder(folder, path) ?? []);
  readFrontMatter(reader, folder, { plugin, skillFolders, isDeclared: manifest !== undefined });

  if (manifest && own.length > 0) plugin.prefixed = prefixedNames(reader, plugin, manifest.value);

  const isOwn = isOf(plugin);
  if (!manifest && reader.has(source.file))
    for (const registration of registrations) registration.isDropped ||= isOwn(registration.source);
  const invalid = manifest && violation(manifest.value, MANIFEST_SHAPE);
  // Whether a plugin without hooks loads is no business of ours.
  if (invalid && (hooks !== undefined || registrations.length + others.length > before))
    reader.drop(
      source,
      manifest.locate(invalid.path),
      `${invalid.cause}, so the plugin is not loaded`,
      isOwn,
    );
}

function isOf(plugin: Plugin): (source: Source) => boolean {
  return (source) => source.plugin === plugin;
}

// An entry is held to its shape more strictly than a file of hooks, and its hooks replace the plugin's own.
function readEntry(
  reader: RegistryReader,
  plugin: Plugin,
  { entry: { hooks, ...entry }, file, locate, marketplace }: Listed,
  { files, hasManifest }: { files: Set<string>; hasManifest: boolean },
): void {
  const source = { file, agent, plugin };
  const { registry } = reader;
  reader.pluginSwitches(source, { ...entry, marketplace: marketplace.name });
  const earlier = registry.registrations.filter((each) => each.source.plugin === plugin);
  const faultsBefore = registry.faults.length;
  if (isFields(hooks)) reader.add(source, { locate }, { hooks });
  else if (hooks !== undefined && !files.has(inFolder(plugin.root, hooks) ?? ''))
    reader.fault(
      source,
      locate(['hooks']),
      'a marketplace entry takes its hooks inline, so these are not loaded',
    );
  if (earlier.length === 0 && hooks === undefined) return;

  const events = isFields(hooks) ? Object.keys(hooks) : [];
  const lose = (location: Location, cause: string): void =>
    reader.drop(source, location, `${cause}, so the plugin is not loaded`, isOf(plugin));
  const malformed = registry.faults.slice(faultsBefore).find(({ kind }) => kind);
  const unknown = events.find((event) => !Object.hasOwn(surveyed.events, event));
  const invalid = violation(entry, MANIFEST_SHAPE);
  const component = hooks === undefined ? COMPONENTS.find((key) => entry[key] !== undefined) : 'hooks';
  if (malformed) return lose(malformed.location, 'its marketplace entry holds a malformed hook');
  if (unknown) return lose(locate(['hooks', unknown]), `"${unknown}" is no event`);
  if (invalid) return lose(locate(invalid.path), invalid.cause);
  if (entry.strict === false && hasManifest && component)
    return lose(
      locate(['strict']),
      `"strict" is false, and the plugin has both a manifest and "${component}" here`,
    );

  const inline = registry.registrations.filter((each) => each.source === source);
  const replaced = earlier.filter(({ event }) => (hasManifest ? events.includes(event) : events.length > 0));
  const spelling = (each: Registration): string =>
    JSON.stringify([each.event, each.matcher, each.if, each.command, each.args]);
  const lost = replaced.filter((old) => !inline.some((each) => spelling(each) === spelling(old)));
  for (const old of replaced)
    if (lost.includes(old)) old.isDropped = true;
    else registry.registrations.splice(registry.registrations.indexOf(old), 1);
  for (const what of new Set(lost.map(where)))
    reader.fault(source, locate(['hooks']), `these hooks replace those of ${what}, which are not loaded`);
}
