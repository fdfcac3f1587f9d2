import { UserError, type Location } from '../user-error.js';
import { CaseFolder } from './case-folder.js';
import type { CaseEntry } from './discover.js';
import type { Expected } from './formats.js';
import { isJsonObject, readJson, type JsonObject, type JsonPath } from './json.js';
import { readBytes } from './text-file.js';
import { validate } from './validate.js';

/** One call of the hook. */
export interface Call {
  input: { json: JsonObject } | { raw: Buffer };
  expected: Expected;
  /** Where a part of the expectation is written. */
  locate: (path: JsonPath) => Location;
}

export interface Case {
  call: Call;
  fixture?: string;
  /** Real paths outside the corpus that hold this case's expectation. */
  linked: string[];
}

/** Reads and validates a case. A broken one throws a user error. */
export function loadCase(root: string, entry: CaseEntry): Case {
  const folder = new CaseFolder(root, entry.path);
  return { call: loadCall(folder), fixture: folder.folder('fixture'), linked: folder.linked };
}

function loadCall(folder: CaseFolder): Call {
  const input = loadInput(folder);
  const file = folder.file('expected.json');
  if (file === undefined) throw new UserError('has no expected.json', { location: { file: folder.path } });
  const document = readJson(folder.root, file);
  return { input, expected: validate('expected', document), locate: document.locate };
}

function loadInput(folder: CaseFolder): Call['input'] {
  const [json, raw] = [folder.file('input.json'), folder.file('input.txt')];
  const location = { file: folder.path };
  if (json && raw) throw new UserError('has both input.json and input.txt; keep one', { location });
  if (raw) return { raw: readBytes(folder.root, raw) };
  if (!json) throw new UserError('has no input.json', { location });
  const document = readJson(folder.root, json);
  if (isJsonObject(document.value)) return { json: document.value };
  throw new UserError('must hold a JSON object', {
    location: document.locate([]),
    hint: 'To send anything else, use input.txt.',
  });
}
