import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, type JsonDocument } from '../base/json.js';
import { readBytes } from '../base/text-file.js';
import { asUserError, causeOf, type Location } from '../base/user-error.js';
import type { FileHooks, Registry, Source } from './registration.js';

/** Opens a repository's files for one agent, and gathers what they register. */
export class RegistryReader {
  readonly registry: Registry = { registrations: [], others: [], faults: [], files: [] };

  constructor(
    readonly root: string,
    private readonly readHooks: (source: Source, file: unknown) => FileHooks,
  ) {}

  has(file: string): boolean {
    return existsSync(join(this.root, file));
  }

  /** Reads a JSON file that registers hooks, if it exists. */
  read(source: Source, { takesMark }: { takesMark: boolean }): void {
    const document = this.open(source);
    if (!document) return;
    if (!takesMark && readBytes(this.root, source.file)[0] === 0xef)
      this.fault(
        source,
        { file: source.file, line: 1 },
        'it starts with a byte order mark, so none of its hooks is loaded',
      );
    this.add(source, document, document.value);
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
  }

  /** Undefined if the file is absent, or cannot be parsed, which is a fault. */
  open(source: Source): JsonDocument | undefined {
    const { file } = source;
    this.registry.files.push(file);
    if (!this.has(file)) return undefined;
    try {
      return readJson(this.root, file, { repeatedKeys: true });
    } catch (thrown) {
      const error = asUserError(thrown);
      this.fault(source, error.location ?? { file }, `${causeOf(error)}, so none of its hooks is loaded`);
      return undefined;
    }
  }

  add(source: Source, { locate }: Pick<JsonDocument, 'locate'>, value: unknown): void {
    const { registrations, others, faults } = this.readHooks(source, value);
    this.registry.registrations.push(...registrations);
    this.registry.others.push(...others);
    for (const { path, cause } of faults) this.fault(source, locate(path), cause);
  }

  fault(source: Source, location: Location, cause: string): void {
    this.registry.faults.push({ source, location, cause });
  }
}
