// The plugins of a repository, as Claude Code loads them.
import { basename, join } from 'node:path';
import glob from 'fast-glob';
import { fieldsOf, isFields, textOf, type Fields } from '../../base/fields.js';
import { violation, type Schema } from '../../base/json-schema.js';
import type { JsonDocument } from '../../base/json.js';
import type { Location } from '../../base/user-error.js';
import type { Plugin, Source } from '../registration.js';
import { inFolder, type RegistryReader } from '../registry-reader.js';
import { readFrontMatter } from './front-matter.js';

const agent = 'claude-code';

export const MANIFEST = '.claude-plugin/plugin.json';
const MARKETPLACE = '.claude-plugin/marketplace.json';

const paths = (pattern: string): Schema => ({
  type: ['string', 'array'],
  pattern,
  items: { type: 'string', pattern },
});
const FROM_ROOT = String.raw`^\./`;

// It forgives much else, such as a string for `author`.
const MANIFEST_SHAPE: Schema = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', pattern: '^[^ ]+$' },
    version: { type: 'string' },
    description: { type: 'string' },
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
    if (first && (off || entries.some(({ entry }) => entry.hooks !== undefined)))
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
        (source) => source.plugin === plugin,
      );
  }
}

// Such as .codex-plugin/plugin.json.
function isOtherAgents(reader: RegistryReader, folder: string): boolean {
  return reader.find(folder, '.*-plugin/plugin.json').length > 0;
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

function readPlugin(reader: RegistryReader, plugin: Plugin, entries: Listed[]): void {
  const { root: folder } = plugin;
  const source = { file: join(folder, MANIFEST), agent, plugin };
  const manifest = reader.open(source);
  const { name, hooks, skills } = fieldsOf(manifest?.value);
  plugin.name = textOf(name) || plugin.name;
  const { registrations, others } = reader.registry;
  const before = registrations.length + others.length;

  const files = new Set([join(folder, 'hooks/hooks.json')]);
  const inline = (own: Source, document: Pick<JsonDocument, 'locate'>, entry: unknown): void => {
    if (fieldsOf(entry).hooks === undefined) reader.add(own, document, { hooks: entry });
    else
      reader.fault(
        own,
        document.locate(['hooks', 'hooks']),
        'inline hooks take no inner "hooks", so they are not loaded',
      );
  };
  for (const entry of manifest ? [hooks ?? []].flat() : []) {
    const file = inFolder(folder, entry);
    if (file) files.add(file);
    if (manifest && file && !reader.has(file))
      reader.fault(source, manifest.locate(['hooks']), `${textOf(entry)} does not exist`);
    if (manifest && isFields(entry)) inline(source, manifest, entry);
  }
  for (const file of files) reader.read({ ...source, file }, { takesMark: false });
  for (const { entry, file, locate } of entries) {
    const path = inFolder(folder, entry.hooks);
    if (isFields(entry.hooks)) inline({ ...source, file }, { locate }, entry.hooks);
    else if (entry.hooks !== undefined && !(path && files.has(path)))
      reader.fault(
        { ...source, file },
        locate(['hooks']),
        'a marketplace entry takes its hooks inline, so these are not loaded',
      );
  }
  const skillFolders = [skills, ...entries.map(({ entry }) => entry.skills)]
    .flat()
    .flatMap((path) => inFolder(folder, path) ?? []);
  readFrontMatter(reader, folder, { plugin, skillFolders, isDeclared: manifest !== undefined });

  const isOwn = (other: Source): boolean => other.plugin === plugin;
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
