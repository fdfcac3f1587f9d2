import { isFields } from '../base/fields.js';
import { decode, readBytes } from '../base/text-file.js';
import { asUserError } from '../base/user-error.js';
import { CaseFolder } from './case-folder.js';
import type { CaseEntry } from './entries.js';
import { CASE_LINES } from './layout.js';

/** Lists the cases of a hook's cases.jsonl. A line is read here only for its name, so a bad one breaks only itself. */
export function findCaseLines(root: string, hookPath: string, taken: string[]): CaseEntry[] {
  const path = `${hookPath}/${CASE_LINES}`;
  let bytes: Buffer;
  try {
    bytes = readBytes(root, new CaseFolder(root, hookPath).file(CASE_LINES) ?? path);
  } catch (error) {
    return [{ name: CASE_LINES, path, broken: asUserError(error) }];
  }
  const names = new Set(taken);
  const entries: CaseEntry[] = [];
  for (let [start, number] = [0, 1]; start < bytes.length; number++) {
    const end = bytes.includes('\n', start) ? bytes.indexOf('\n', start) : bytes.length;
    const line = bytes.subarray(start, end);
    start = end + 1;
    if (line.toString().trim() === '') continue;
    const name = nameIn(line);
    const isRepeat = name !== undefined && names.has(name);
    entries.push({
      name: name === undefined || isRepeat ? `${CASE_LINES}:${number}` : name,
      path,
      line: number,
      jsonl: { bytes: line, isRepeat },
    });
    if (name !== undefined) names.add(name);
  }
  return entries;
}

function nameIn(line: Buffer): string | undefined {
  try {
    const value: unknown = JSON.parse(decode(line, CASE_LINES));
    return isFields(value) && typeof value.name === 'string' && value.name !== '' ? value.name : undefined;
  } catch {
    return undefined;
  }
}
