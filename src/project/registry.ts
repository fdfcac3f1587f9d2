import { existsSync } from 'node:fs';
import { basename, join, normalize } from 'node:path';
import glob from 'fast-glob';
import { readWiring, type Path, type Registration, type Source } from '../agents/hook-entries.js';
import { fieldsOf, isFields, textOf } from '../base/fields.js';
import { readJson, type JsonDocument } from '../base/json.js';
import { readBytes } from '../base/text-file.js';
import { asUserError, UserError } from '../base/user-error.js';

/** Every hook that the repository registers. */
export interface Registry {
  registrations: Registration[];
  /** What each hook that is no command does. */
  others: string[];
  /** Each names a file and line, and what the agent drops for it. */
  faults: { source: Source; message: string }[];
  /** Every file that was looked for, from the root. */
  files: string[];
}

const MANIFEST = '.claude-plugin/plugin.json';
const MARKETPLACE = '.claude-plugin/marketplace.json';
const MISPLACED = {
  'hooks/hook.json': 'hooks/hooks.json',
  '.claude-plugin/hooks.json': 'hooks/hooks.json',
  '.claude-plugin/hooks/hooks.json': 'hooks/hooks.json',
  '.claude/hooks.json': '.claude/settings.json',
  '.claude/hooks/hooks.json': '.claude/settings.json',
};

/** Reads the project's settings and each plugin's: the root's, a marketplace's, those in plugins/, and `pluginRoots`. */
export function readRegistry(root: string, pluginRoots: string[]): Registry {
  const registry: Registry = { registrations: [], others: [], faults: [], files: [MARKETPLACE] };
  const reader = new SourceReader(root, registry);
  const inPlugins = existsSync(join(root, 'plugins'))
    ? glob.sync('*', { cwd: join(root, 'plugins'), onlyDirectories: true })
    : [];
  const folders = [
    '.',
    ...pluginRoots,
    ...marketplaceRoots(root),
    ...inPlugins.toSorted().map((name) => `plugins/${name}`),
  ];
  for (const folder of new Set(folders)) reader.readPlugin(folder);
  reader.read({ file: '.claude/settings.json', agent: 'claude-code' });
  if (registry.registrations.length + registry.others.length === 0) reader.findMisplaced();
  reader.read({ file: '.codex/hooks.json', agent: 'codex' });
  return registry;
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

class SourceReader {
  constructor(
    private readonly root: string,
    private readonly registry: Registry,
  ) {}

  read(source: Source): void {
    const document = this.open(source);
    if (!document) return;
    this.add(source, document, document.value);
    const kept = JSON.stringify(document.value);
    for (const { path, value, location } of document.replaced ?? []) {
      const commands = JSON.stringify(value).match(/"command":"(?:[^"\\]|\\.)*"/g) ?? [];
      if (path[0] !== 'hooks' || commands.every((command) => kept.includes(command))) continue;
      const cause = `the key "${path.at(-1)}" is given again below, so the hooks under this one are not loaded`;
      this.fault(source, new UserError(cause, { location }));
    }
  }

  /** Names each file that looks as if it registered hooks, where Claude Code does not look. */
  findMisplaced(): void {
    for (const [file, meant] of Object.entries(MISPLACED)) {
      if (this.registry.files.includes(file) || !existsSync(join(this.root, file))) continue;
      const cause = `Claude Code does not read this file, so none of its hooks is loaded; they belong in ${meant}`;
      this.fault({ file, agent: 'claude-code' }, new UserError(cause, { location: { file } }));
    }
  }

  readPlugin(folder: string): void {
    const own: Source = {
      file: join(folder, MANIFEST),
      agent: 'claude-code',
      plugin: { root: folder, name: basename(join(this.root, folder)) },
    };
    const manifest = this.open(own);
    const { name, hooks } = fieldsOf(manifest?.value);
    const source = { ...own, plugin: { root: folder, name: textOf(name) || (own.plugin?.name ?? '') } };
    const fault = (path: Path, cause: string): void =>
      this.fault(source, new UserError(cause, { location: manifest?.locate(path) }));
    if (manifest && !textOf(name)) fault([], 'it has no "name", so the plugin is not loaded');

    const files = new Set([join(folder, 'hooks/hooks.json')]);
    for (const entry of [hooks ?? []].flat()) {
      if (typeof entry === 'string' && !entry.includes('..')) {
        if (!entry.startsWith('./'))
          fault(['hooks'], `${entry} must start with ./, so the plugin is not loaded`);
        else if (!existsSync(join(this.root, folder, entry))) fault(['hooks'], `${entry} does not exist`);
        files.add(join(folder, entry));
      } else if (manifest && isFields(entry) && entry.hooks !== undefined)
        fault(['hooks', 'hooks'], 'inline hooks take no inner "hooks", so they are not loaded');
      else if (manifest) this.add(source, manifest, { hooks: entry });
    }
    for (const file of files) this.read({ ...source, file });
  }

  private open(source: Source): JsonDocument | undefined {
    const { file } = source;
    this.registry.files.push(file);
    if (!existsSync(join(this.root, file))) return undefined;
    try {
      const document = readJson(this.root, file, { repeatedKeys: true });
      // Claude Code takes a byte order mark in its settings, and not in a plugin's hooks; Codex never does.
      const refusesMark = source.agent === 'codex' || (source.plugin && !file.endsWith(MANIFEST));
      if (refusesMark && readBytes(this.root, file)[0] === 0xef) {
        this.fault(
          source,
          new UserError('it starts with a byte order mark, so none of its hooks is loaded', {
            location: { file, line: 1 },
          }),
        );
      }
      return document;
    } catch (error) {
      this.fault(source, new UserError(`${asUserError(error).message}, so none of its hooks is loaded`));
      return undefined;
    }
  }

  private add(source: Source, document: JsonDocument, value: unknown): void {
    const { registrations, others, faults } = readWiring(source, value);
    this.registry.registrations.push(...registrations);
    this.registry.others.push(...others);
    for (const { path, cause } of faults)
      this.fault(source, new UserError(cause, { location: document.locate(path) }));
  }

  private fault(source: Source, { message }: UserError): void {
    this.registry.faults.push({ source, message });
  }
}
