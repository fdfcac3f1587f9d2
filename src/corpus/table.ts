// The cases of a hook's cases.yaml.
import { createHash } from 'node:crypto';
import { fieldsOf, isFields, stringsIn, textOf, type Fields } from '../base/fields.js';
import type { JsonPath } from '../base/json.js';
import { decode, readBytes } from '../base/text-file.js';
import { asUserError, UserError, type Location } from '../base/user-error.js';
import { CaseFolder } from './case-folder.js';
import type { CaseEntry } from './entries.js';
import { CASE_TABLE } from './layout.js';
import { readTable, type ReadEntry } from './table-reader.js';

/** The keys that give the input, with the most telling first. Any one of them may be a list. */
export const INPUT_KEYS = ['bash', 'prompt', 'file', 'content', 'input', 'tool', 'event'];
// With the input, these make a case what it is. Its expectation and its limits may change while it keeps its name.
const NAMING_KEYS = [...INPUT_KEYS, 'state', 'agent', 'env', 'clock', 'hide', 'stdio', 'include'];
const LONGEST_NAME = 32;

/** Lists a table's cases. A bad entry breaks only itself. `taken` are the names of the hook's other cases. */
export function findRows(root: string, hookPath: string, taken: string[]): CaseEntry[] {
  const path = `${hookPath}/${CASE_TABLE}`;
  try {
    const bytes = readBytes(root, new CaseFolder(root, hookPath).file(CASE_TABLE) ?? path);
    const read = (): ReadEntry[] => readTable(decode(bytes, path), path).entries;
    let again: ReadEntry[] | undefined;
    // The syntax tree takes fifty times the memory of the text, and only an error needs it later.
    return rowsIn(read(), path, taken).map(({ row, ...rest }) => {
      if (!row) return rest;
      const {
        entry,
        item,
        document: { value },
      } = row;
      const locate = (at: JsonPath): Location =>
        (again ??= read())[entry]?.locate(pathInEntry(item, at)) ?? { file: path };
      return { ...rest, row: { entry, item, document: { value, locate } } };
    });
  } catch (error) {
    const broken = asUserError(error);
    return [{ name: CASE_TABLE, path, line: broken.location?.line, broken }];
  }
}

export function rowsIn(entries: ReadEntry[], path: string, taken: string[] = []): CaseEntry[] {
  const lines = new Map<string, number | undefined>(taken.map((name) => [name, undefined]));
  const broken = (error: UserError): CaseEntry => {
    const line = error.location?.line;
    let name = `${CASE_TABLE}:${line}`;
    for (let count = 2; lines.has(name); count++) name = `${CASE_TABLE}:${line}-${count}`;
    lines.set(name, line);
    return { name, path, line, broken: error };
  };
  return entries.flatMap(({ value, traps, locate }, entry) => {
    const refuse = (cause: string, at: JsonPath = [], hint?: string): CaseEntry =>
      broken(new UserError(cause, { location: locate(at), hint }));
    const fields = fieldsOf(value);
    const [key, second] = INPUT_KEYS.filter((each) => Array.isArray(fields[each]));
    const ofEntry = traps.find(({ path: at }) => at[0] !== key || at.length < 2);
    if (ofEntry) return broken(ofEntry.error);
    if (!isFields(value))
      return refuse('an entry must hold keys and values, such as "bash: git push" and "decision: block"');
    if (second !== undefined) return refuse(`only one of ${key} and ${second} can be a list`, [second]);
    const items: unknown[] = key === undefined ? [undefined] : [fields[key]].flat();
    if (items.length === 0) return refuse(`${key} is an empty list, which makes no case`, [key ?? '']);
    const trapped = new Map(traps.toReversed().map(({ path: at, error }) => [at[1], error]));

    return items.map((item, index) => {
      const [trap, at] = [trapped.get(index), key === undefined ? [] : [key, index]];
      if (trap) return broken(trap);
      if (Array.isArray(item))
        return refuse('YAML takes text in square brackets for a list', at, 'Put it in quotes.');
      const own = key === undefined ? fields : { ...fields, [key]: item };
      const [name, { line }] = [nameOfRow(own, key !== undefined), locate(at)];
      const other = lines.get(name) === undefined ? 'another case' : `the case at line ${lines.get(name)}`;
      if (lines.has(name))
        return fields.name === undefined
          ? refuse(`${other} has the same input`, at, 'Remove one of them, or give this entry a "name".')
          : refuse(`${other} is named ${JSON.stringify(name)} too`, at);
      lines.set(name, line);
      const place = key === undefined ? undefined : { key, index };
      const document = { value: own, locate: (inner: JsonPath) => locate(pathInEntry(place, inner)) };
      return { name, path, line, row: { document, entry, item: place } };
    });
  });
}

function pathInEntry(item: { key: string; index: number } | undefined, path: JsonPath): JsonPath {
  return item && (path[0] ?? item.key) === item.key ? [item.key, item.index, ...path.slice(1)] : path;
}

/** The words say what the case is. The digest keeps apart those that differ in a sign, a state or a setting. */
export function nameOfRow(row: Fields, isItem: boolean): string {
  const given = textOf(row.name);
  if (given && !isItem) return given;
  const { tool_input, prompt, hook_event_name } = fieldsOf(row.input);
  const texts = [
    row.bash,
    row.prompt,
    row.file,
    tool_input,
    prompt,
    row.content,
    row.tool,
    row.event,
    hook_event_name,
  ];
  const [text = ''] = stringsIn([...texts, row.state]);
  const words = (
    text
      .slice(0, 200)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ['case']
  ).join('-');
  const sorted = (_: string, value: unknown): unknown =>
    isFields(value) ? Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)) : value;
  const hash = createHash('sha256').update(
    JSON.stringify(
      NAMING_KEYS.map((key) => row[key]),
      sorted,
    ),
  );
  // Where the words leave much out, many rows can have the same.
  const others = NAMING_KEYS.filter((key) => row[key] !== undefined && !/^(?:tool|event|state)$/.test(key));
  const isWhole = words.length <= LONGEST_NAME && /^[ -~]*$/.test(text) && others.length <= 1 && !row.input;
  const digest = BigInt(`0x${hash.digest('hex')}`)
    .toString(36)
    .slice(isWhole ? -5 : -9);
  return [given, words.slice(0, LONGEST_NAME).replace(/-$/, ''), digest].filter(Boolean).join('-');
}
