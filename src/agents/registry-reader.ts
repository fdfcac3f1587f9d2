import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import glob from 'fast-glob';
import { fieldsOf, isFields, type Fields, textOf } from '../base/fields.js';
import { git, isInGit } from '../base/git.js';
import { readJsonLeniently, readJson, type JsonDocument } from '../base/json.js';
import { isFile } from '../base/paths.js';
import { readBytes } from '../base/text-file.js';
import { unlessUserError, asUserError, causeOf, type Location } from '../base/user-error.js';
import { type FileHooks, type Registry, type Source, type Switch, describeFault } from './registration.js';

const OF_NO_HOOK =
  /^(?:\$schema|version|description|displayName|author|homepage|repository|license|keywords|category|tags|interface|hooks|commands|agents|skills|outputStyles|mcpServers|lspServers|apps)$/;

/** Opens a repository's files for one agent, and gathers what they register. */
export class RegistryReader {
  readonly registry: Registry = {
    registrations: [],
    others: [],
    faults: [],
    permissions: [],
    switches: [],
    bounds: [],
    unjudged: [],
    files: [],
  };

  constructor(
    readonly root: string,
    private readonly isIgnored: ((file: string) => boolean) | undefined,
    private readonly readHooks: (source: Source, file: unknown) => FileHooks,
    /** A file that is no JSON is still a fault, and is then read as far as it makes sense. */
    private readonly isLenient = false,
  ) {}

  has(file: string): boolean {
    return existsSync(join(this.root, file));
  }

  /** Whether git keeps this file out of the repository, so that nobody else has it. */
  isPersonal(file: string): boolean {
    return (
      this.isIgnored?.(file) ??
      (isInGit(this.root) && git(this.root, ['check-ignore', '--', file], { tolerate: [1, 128] }) !== '')
    );
  }

  /** The files that match, sorted, as paths from the root. */
  find(folder: string, pattern: string): string[] {
    if (!this.has(folder) || isFile(join(this.root, folder))) return [];
    return glob
      .sync(pattern, { cwd: join(this.root, folder), deep: 6, suppressErrors: true })
      .toSorted()
      .map((file) => join(folder, file));
  }

  /** Reads a JSON file that registers hooks, if it exists. */
  read(
    source: Source,
    { takesMark, comments }: { takesMark: boolean; comments?: boolean },
  ): JsonDocument | undefined {
    const document = this.open(source, comments);
    if (!document) return undefined;
    this.add(source, document, document.value);
    if (!takesMark && readBytes(this.root, source.file)[0] === 0xef)
      this.drop(
        source,
        { file: source.file, line: 1 },
        'it starts with a byte order mark, so none of its hooks is loaded',
      );
    const kept = JSON.stringify(document.value);
    for (const { path, value, location } of document.replaced ?? []) {
      const commands = JSON.stringify(value).match(/"command":"(?:[^"\\]|\\.)*"/g) ?? [];
      if (path[0] !== 'hooks' || commands.every((command) => kept.includes(command))) continue;
      this.fault(
        source,
        location,
        `the key "${path.at(-1)}" is given again below, so the hooks under this one are not loaded`,
      );
    }
    return document;
  }

  /** Undefined if the file is absent, or cannot be parsed, which is a fault. */
  open(source: Source, comments?: boolean): JsonDocument | undefined {
    const { file } = source;
    this.registry.files.push(file);
    if (!this.has(file)) return undefined;
    try {
      return readJson(this.root, file, { repeatedKeys: true, comments });
    } catch (thrown) {
      const error = asUserError(thrown);
      const cause = `${causeOf(error)}, so none of its hooks is loaded`;
      this.registry.faults.push({ source, location: error.location ?? { file }, cause, kind: 'unparsed' });
      return this.isLenient ? unlessUserError(() => readJsonLeniently(this.root, file)) : undefined;
    }
  }

  add(source: Source, { locate }: Pick<JsonDocument, 'locate'>, value: unknown): void {
    const { registrations, others, faults } = this.readHooks(source, value);
    for (const registration of registrations)
      registration.locate = () => locate([...registration.path, 'command']);
    for (const other of others) other.locate = () => locate(other.path);
    this.registry.registrations.push(...registrations);
    this.registry.others.push(...others);
    for (const { path, ...fault } of faults)
      this.registry.faults.push({ source, location: locate(path), ...fault });
  }

  /** A fault that loses the hooks read so far: those of its file, or those that `loses` picks. */
  drop(
    source: Source,
    location: Location,
    cause: string,
    loses = (other: Source): boolean => other.file === source.file,
  ): void {
    for (const hook of [...this.registry.registrations, ...this.registry.others])
      hook.isDropped ||= loses(hook.source);
    this.fault(source, location, cause);
  }

  /** For a file that only says where plugins are: one that cannot be read registers no hook, and breaks none. */
  peek(file: string): JsonDocument | undefined {
    this.registry.files.push(file);
    try {
      return this.has(file) ? readJson(this.root, file, { repeatedKeys: true }) : undefined;
    } catch (error) {
      asUserError(error);
      return undefined;
    }
  }

  /** Notes each of these settings as a switch. `false` is the same as leaving one out. */
  switches(place: string, settings: Fields, about: Omit<Switch, 'name' | 'value'>): void {
    for (const [key, value] of Object.entries(settings))
      if (value !== false) this.registry.switches.push({ ...about, name: `${place}${key}`, value });
  }

  /** Notes each setting whose name fits as a bound, at any depth. */
  bounds(file: string, settings: unknown, names: RegExp, place = ''): void {
    for (const [key, value] of Object.entries(fieldsOf(settings))) {
      const name = place + key;
      // The settings of a part count while that part is there.
      const within = /^(?:sandbox|subagent)\.(?!enabled$)/.test(name)
        ? `${name.split('.')[0]}.enabled`
        : undefined;
      if (isFields(value) && place.length < 200) this.bounds(file, value, names, `${name}.`);
      else if (names.test(name)) this.registry.bounds.push({ file, name, value, within });
    }
  }

  /** Notes what a manifest or a marketplace says of a plugin, apart from what only describes it or lists its parts. */
  pluginSwitches({ file, agent, plugin }: Source, fields: Fields): void {
    const bearing = Object.entries(fields).filter(([key]) => !OF_NO_HOOK.test(key));
    const isListing = fields.source !== undefined;
    for (const [key, value] of bearing)
      this.registry.switches.push({
        agent,
        name: `${key} of ${plugin?.root} in ${file}`,
        value,
        plugin: plugin?.root,
        widens: key === 'name' || (isListing && (key === 'source' || key === 'marketplace')),
      });
  }

  /** Notes files that the agent obeys, and whose contents hookgold does not judge. */
  passOver(files: string[], type: string, reason: string): void {
    this.registry.unjudged.push(...files.map((file) => ({ file, event: null, type, reason })));
  }

  /** Reads a file that only this user has. Its hooks are noted as not judged, so that a result is the same for everyone. */
  readPersonal(source: Source): Fields {
    const aside = new RegistryReader(this.root, this.isIgnored, this.readHooks);
    const document = aside.read(source, { takesMark: true });
    const { registrations, others, faults } = aside.registry;
    const [{ file }, hooks] = [source, [...registrations, ...others]];
    const reason = 'git ignores its file, so only this checkout has it';
    for (const { event, fields } of hooks)
      this.registry.unjudged.push({ file, event, type: textOf(fields.type) || 'command', reason });
    if (faults[0]) this.passOver([file], 'settings', describeFault(faults[0]));
    return fieldsOf(document?.value);
  }

  fault(source: Source, location: Location, cause: string): void {
    this.registry.faults.push({ source, location, cause });
  }
}

/** A path that a manifest or a marketplace gives, from the root; undefined if it leaves `folder`. */
export function inFolder(folder: string, path: unknown): string | undefined {
  return typeof path === 'string' && !isAbsolute(path) && !path.split('/').includes('..')
    ? join(folder, path, '.').replace(/\/$/, '')
    : undefined;
}
