import { isUtf8 } from 'node:buffer';
import { readdirSync } from 'node:fs';
import { isFields, type Fields, fieldsOf } from '../base/fields.js';
import { parseJson, readJson, type JsonPath, type JsonDocument } from '../base/json.js';
import { TEXT, type Shape, OBJECT, unknownKey, misfit } from '../base/shape.js';
import { decode, readBytes } from '../base/text-file.js';
import { asUserError, UserError, type Location } from '../base/user-error.js';
import { CaseFolder } from './case-folder.js';
import type { CaseEntry } from './entries.js';
import type { Expected, HookSettings, Settings, Conversation } from './formats.js';
import { GOLDEN } from './layout.js';
import { readSettings } from './settings.js';
import { validate } from './validate.js';

/** One call of the hook. */
export interface Call {
  /** Its name, in a case with steps. */
  step?: string;
  input: { json: Fields } | { raw: Buffer };
  /** A call that hookgold makes up to see what happens has none. */
  expectation?: Expectation;
}

export interface Expectation {
  expected: Expected;
  /** Where a part of it is written. */
  locate: (path: JsonPath) => Location;
}

export interface Case {
  calls: Call[];
  settings: Settings;
  fixture?: string;
  home?: string;
  stubs?: Map<string, Buffer>;
  setup?: string;
  conversation?: Conversation;
  /** Real paths outside the corpus that hold this case's expectations. */
  linked?: string[];
}

const OF_WHOLE_CASE = ['case.json', 'fixture', 'home', 'bin', 'setup.sh', 'conversation.json', 'steps'];

/** Reads and validates a case. A broken one throws a user error. */
export function loadCase(root: string, entry: CaseEntry): Case {
  if (entry.broken) throw entry.broken;
  if (entry.line) return loadLine(root, entry.path, entry.line);
  const folder = new CaseFolder(root, entry.path);
  folder.refuseNearNames([...OF_WHOLE_CASE, 'input.json', 'expected.json']);
  const [settings, setup, conversation] = ['case.json', 'setup.sh', 'conversation.json'].map((name) =>
    folder.file(name),
  );
  return {
    calls: folder.folder('steps') ? loadSteps(folder) : [loadCall(folder)],
    settings: settings ? readSettings(root, 'case', readJson(root, settings)) : {},
    fixture: folder.folder('fixture'),
    home: folder.folder('home'),
    stubs: loadStubs(folder),
    setup: setup && scriptText(readBytes(root, setup), setup),
    conversation: conversation === undefined ? undefined : readConversation(readJson(root, conversation)),
    linked: folder.linked,
  };
}

export function readConversation(document: JsonDocument): Conversation {
  const kinds = ['user', 'assistant', 'tool'];
  const steps: unknown[] = Array.isArray(document.value) ? document.value : [];
  // Of a union, the validator would only say how a step differs from the first kind.
  for (const [index, step] of steps.map(fieldsOf).entries()) {
    const kind = kinds.find((key) => key in step);
    const shape: Shape =
      kind === 'tool' ? { tool: TEXT, input: OBJECT, result: TEXT } : { [kind ?? '']: TEXT };
    const unknown = unknownKey(step, shape);
    const cause =
      kind === undefined
        ? 'a step needs "user", "assistant" or "tool"'
        : unknown
          ? `unknown key "${unknown}"`
          : misfit(step, shape);
    if (cause) throw new UserError(cause, { location: document.locate([index]) });
  }
  return validate('conversation', document);
}

/** Undefined for a broken case, which is `run`'s to report. */
export function tryLoadCase(root: string, entry: CaseEntry): Case | undefined {
  try {
    return loadCase(root, entry);
  } catch (error) {
    asUserError(error);
    return undefined;
  }
}

export function loadHookSettings(root: string, hook: string): HookSettings {
  const file = new CaseFolder(root, `${GOLDEN}/${hook}`).file('hook.json');
  return file ? readSettings(root, 'hook', readJson(root, file)) : {};
}

function loadLine(
  root: string,
  file: string,
  { number, bytes, isRepeat }: NonNullable<CaseEntry['line']>,
): Case {
  const document = parseJson(decode(bytes, file, number), { file, line: number });
  const { name, input, expected, ...settings } = readSettings(root, 'line', document);
  if (isRepeat)
    throw new UserError(`another case is named ${JSON.stringify(name)}`, {
      location: document.locate(['name']),
    });
  const expectation: Expectation = { expected, locate: (path) => document.locate(['expected', ...path]) };
  const hookFolder = new CaseFolder(root, file.slice(0, file.lastIndexOf('/')));
  hookFolder.file('cases.jsonl');
  return { calls: [{ input: { json: input }, expectation }], settings, linked: hookFolder.linked };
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

function loadStubs(folder: CaseFolder): Map<string, Buffer> | undefined {
  const path = folder.folder('bin');
  if (path === undefined) return undefined;
  const bin = folder.enter('bin');
  return new Map(
    readdirSync(path).map((name) => {
      const file = bin.file(name) ?? name;
      const bytes = readBytes(folder.root, file);
      return [name, isUtf8(bytes) && !bytes.includes(0) ? Buffer.from(scriptText(bytes, file)) : bytes];
    }),
  );
}

// Unlike a handler, these scripts are never run by the agent, so how they were saved need not matter.
function scriptText(bytes: Buffer, file: string): string {
  return decode(bytes, file).replaceAll('\r\n', '\n');
}
