import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { only, without, isFields, type Fields, fieldsOf } from '../base/fields.js';
import { parseJson, readJson, type JsonPath, type JsonDocument } from '../base/json.js';
import { decode, readBytes } from '../base/text-file.js';
import { unlessUserError, UserError, type Location } from '../base/user-error.js';
import { CaseFolder } from './case-folder.js';
import type { CaseEntry } from './entries.js';
import type { CaseSettings, InputFlags, ExpectedFile, HookSettings } from './formats.js';
import { GOLDEN } from './layout.js';
import { readSettings } from './settings.js';
import { loadPrepared, STATE_PARTS, withState, type Prepared } from './state.js';
import { INPUT_KEYS } from './table.js';
import { EXPECTED_KEYS, validate } from './validate.js';

/** One call of the hook. */
export interface Call {
  /** Its name, in a case with steps. */
  step?: string;
  input: { json: Fields } | { raw: Buffer };
  /** A call that hookgold makes up to see what happens has none. */
  expectation?: Expectation;
}

export interface Expectation {
  expected: ExpectedFile;
  /** Where a part of it is written. */
  locate: (path: JsonPath) => Location;
}

/** A call as it is written. A row of a table may only describe its input, which then depends on the hook. */
export interface StatedCall extends Omit<Call, 'input'> {
  input: Call['input'] | { flags: InputFlags; at?: () => Location };
}

export interface Case extends Prepared {
  calls: StatedCall[];
  settings: CaseSettings;
  /** Real paths outside the corpus that hold this case's expectations. */
  linked?: string[];
}

const OF_WHOLE_CASE = ['case.json', ...STATE_PARTS, 'steps'];
const FLAGS = INPUT_KEYS.filter((key) => key !== 'input');

/** Reads and validates a case. A broken one throws a user error. */
export function loadCase(root: string, entry: CaseEntry): Case {
  if (entry.broken) throw entry.broken;
  if (entry.jsonl) return loadLine(root, entry.path, entry.line ?? 1, entry.jsonl);
  if (entry.row) return loadRow(root, entry.path, entry.row.document);
  const folder = new CaseFolder(root, entry.path);
  folder.refuseNearNames([...OF_WHOLE_CASE, 'input.json', 'expected.json']);
  const calls = folder.folder('steps') ? loadSteps(folder) : [loadCall(folder)];
  const file = folder.file('case.json');
  const document = file === undefined ? undefined : readJson(root, file);
  const settings = document ? readSettings(root, 'case', document) : {};
  const prepared = withState(
    root,
    settings.state,
    loadPrepared(folder),
    document && (() => document.locate(['state'])),
  );
  return { calls, settings, ...prepared, linked: folder.linked };
}

/** Undefined for a broken case, which is `run`'s to report. */
export function tryLoadCase(root: string, entry: CaseEntry): Case | undefined {
  return unlessUserError(() => loadCase(root, entry));
}

export function loadHookSettings(root: string, hook: string): HookSettings {
  const file = new CaseFolder(root, `${GOLDEN}/${hook}`).file('hook.json');
  if (file === undefined) return {};
  const document = readJson(root, file);
  const settings = readSettings(root, 'hook', document);
  const { command, url, serve, all_hooks } = settings;
  const ways = Object.entries({ command, url, all_hooks }).flatMap(([key, value]) => (value ? key : []));
  if (ways.length > 1)
    throw new UserError(`"${ways.join('" and "')}" cannot go together`, {
      location: document.locate(ways.slice(1, 2)),
    });
  if ((url === undefined) !== (serve === undefined))
    throw new UserError('an http hook needs both "url" and "serve"', {
      location: document.locate([url === undefined ? 'serve' : 'url']),
    });
  return settings;
}

function loadLine(
  root: string,
  file: string,
  line: number,
  { bytes, isRepeat }: NonNullable<CaseEntry['jsonl']>,
): Case {
  const document = parseJson(decode(bytes, file, line), { file, line });
  const { name, input, expected, ...settings } = readSettings(root, 'line', document);
  if (isRepeat)
    throw new UserError(`another case is named ${JSON.stringify(name)}`, {
      location: document.locate(['name']),
    });
  const expectation: Expectation = { expected, locate: (path) => document.locate(['expected', ...path]) };
  return inSharedFile(root, file, document, { calls: [{ input: { json: input }, expectation }], settings });
}

function loadRow(root: string, file: string, { value, locate }: JsonDocument): Case {
  // Reading settings changes them, and the rows of one entry share their values.
  const document = { value: { ...fieldsOf(value) }, locate };
  const { name: _, input, ...row } = readSettings(root, 'row', document);
  // Beside a whole input, `event` is the setting.
  const keys = input ? FLAGS.filter((key) => key !== 'event') : FLAGS;
  const [flags, expected] = [only(row, keys), only(row, EXPECTED_KEYS)];
  const [flag] = Object.keys(flags);
  if (input && flag !== undefined)
    throw new UserError(`"input" is the whole input, and cannot go with "${flag}"`, {
      location: locate([flag]),
    });
  return inSharedFile(root, file, document, {
    calls: [
      { input: input ? { json: input } : { flags, at: () => locate([]) }, expectation: { expected, locate } },
    ],
    settings: without(row, [...keys, ...EXPECTED_KEYS]),
  });
}

function inSharedFile(root: string, file: string, { locate }: JsonDocument, own: Case): Case {
  const isLinked = realpathSync.native(join(root, file)) !== join(root, file);
  const hookFolder = isLinked ? new CaseFolder(root, dirname(file)) : undefined;
  hookFolder?.file(basename(file));
  const state = withState(root, own.settings.state, {}, () => locate(['state']));
  return { ...own, ...state, linked: hookFolder?.linked ?? [] };
}

function loadSteps(folder: CaseFolder): Call[] {
  const own = ['input.json', 'input.txt', 'expected.json'].map((name) => folder.file(name)).find(Boolean);
  if (own) throw new UserError('cannot stand beside steps/; make it a step', { location: { file: own } });
  const steps = folder.enter('steps');
  const names = steps
    .folders()
    .toSorted((a, b) => Number.parseInt(a) - Number.parseInt(b) || (a < b ? -1 : 1));
  if (names.length === 0) throw new UserError('holds no step folders', { location: { file: steps.path } });
  return names.map((step) => {
    const stepFolder = steps.enter(step);
    const misplaced = OF_WHOLE_CASE.map((name) => stepFolder.file(name)).find(Boolean);
    if (misplaced)
      throw new UserError('belongs to the whole case, beside steps/', { location: { file: misplaced } });
    return { step, ...loadCall(stepFolder) };
  });
}

function loadCall(folder: CaseFolder): Call {
  const input = loadInput(folder);
  const file = folder.file('expected.json');
  if (file === undefined) throw new UserError('has no expected.json', { location: { file: folder.path } });
  const document = readJson(folder.root, file);
  return { input, expectation: { expected: validate('expected', document), locate: document.locate } };
}

function loadInput(folder: CaseFolder): Call['input'] {
  const [json, raw] = [folder.file('input.json'), folder.file('input.txt')];
  const location = { file: folder.path };
  if (json && raw) throw new UserError('has both input.json and input.txt; keep one', { location });
  if (raw) return { raw: readBytes(folder.root, raw) };
  if (!json) throw new UserError('has no input.json', { location });
  const document = readJson(folder.root, json);
  if (isFields(document.value)) return { json: document.value };
  throw new UserError('must hold a JSON object', {
    location: document.locate([]),
    hint: 'To send anything else, use input.txt.',
  });
}
