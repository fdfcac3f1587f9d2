// Where Codex finds hooks, and which faults make it drop them.
import { fieldsOf } from '../../base/fields.js';
import { LIST, orNull, TEXT, type Kind } from '../../base/shape.js';
import { ALL_LOST, COMMON_ENTRY, readHookEntries, type Dialect } from '../hook-entries.js';
import type { FileHooks, Source } from '../registration.js';
import type { RegistryReader } from '../registry-reader.js';

export const HOOKS_FILE = '.codex/hooks.json';

const WHOLE: Kind = {
  wanted: 'a whole number of seconds',
  fits: (value) => Number.isInteger(value) && Number(value) >= 0,
};

const DIALECT: Dialect = {
  group: { hooks: LIST, matcher: orNull(TEXT) },
  entry: { ...COMMON_ENTRY, timeout: WHOLE },
  neededInGroup: [],
  neededByType: { command: ['command'] },
  dropsFile: () => true,
  options: () => ({ blocksOnFailure: false }),
};

export function readHooks(source: Source, file: unknown): FileHooks {
  const found = readHookEntries(DIALECT, source, file);
  const unknown = Object.keys(fieldsOf(file)).find((key) => key !== 'hooks' && key !== 'description');
  if (unknown !== undefined && found.registrations.length > 0)
    found.faults.push({ path: [unknown], cause: `Codex does not know the key "${unknown}", ${ALL_LOST}` });
  return found;
}

export function readRegistrations(reader: RegistryReader): void {
  reader.read({ file: HOOKS_FILE, agent: 'codex' }, { takesMark: false });
}
