import type { JsonDocument } from '../base/json.js';
import type { Location, UserError } from '../base/user-error.js';

/** A case that has been found and not yet read. */
export interface CaseEntry {
  name: string;
  /** Its folder, its table or its cases.jsonl, from the root. */
  path: string;
  /** Where it stands in a file of many cases. */
  line?: number;
  jsonl?: { bytes: Buffer; /** An earlier case has its name. */ isRepeat: boolean };
  /** Its keys, with one value for the input; the index of its entry; and its place in that entry's list of inputs. */
  row?: { document: JsonDocument; entry: number; item?: { key: string; index: number } };
  broken?: UserError;
}

export interface HookEntry {
  name: string;
  cases: CaseEntry[];
}

/** Where a case's expectation is written. */
export function placeOf({ path, line, broken }: CaseEntry): Location {
  return line !== undefined || broken ? { file: path, line } : { file: `${path}/expected.json` };
}
