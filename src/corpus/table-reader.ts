// Turns the text of a cases.yaml into values that know their lines.
import type { Node, YAMLError, YAMLMap, YAMLSeq } from 'yaml';
import { fieldsOf, isFields } from '../base/fields.js';
import type { JsonPath } from '../base/json.js';
import { UserError, type Location } from '../base/user-error.js';
import { yaml } from '../base/yaml.js';
import { hintFor, QUOTE_IT, trapIn } from './table-traps.js';

/** One entry of the list, with its aliases filled in. */
export interface ReadEntry {
  value: unknown;
  node: Node;
  /** What would be misread, each with its place in the entry. */
  traps: { path: JsonPath; error: UserError }[];
  locate: (path: JsonPath) => Location;
}

export interface ReadTable {
  /** Absent if the file holds only comments. */
  list?: YAMLSeq;
  entries: ReadEntry[];
}

interface Read {
  value: unknown;
  /** About as many characters as it would take to write without aliases. */
  size: number;
  /** The first trap in it, which each of its aliases inherits. */
  trap?: UserError;
}

const MOST_MIB = 32;
const DEEPEST = 200;

/** A fault that leaves the other entries in doubt is thrown. */
export function readTable(written: string, file: string): ReadTable {
  // The library takes no lone CR for the end of a line, so a first comment would swallow the file.
  const text = written.replaceAll(/\r(?!\n)/g, '\n');
  const { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } = yaml();
  const lineCounter = new LineCounter();
  const at = (offset = 0): Location => ({ file, line: lineCounter.linePos(offset).line });
  const { contents, errors } = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  if (errors[0]) throw syntaxError(text, errors[0], at(errors[0].pos[0]));
  if (contents === null || (isScalar(contents) && contents.source === '')) return { entries: [] };
  if (!isSeq(contents))
    throw new UserError('must be a list, in which each entry starts with "- "', {
      location: at(contents.range[0]),
    });

  const anchors = new Map<string, Read>();
  let traps: ReadEntry['traps'] = [];
  const note = (node: Node, path: JsonPath, cause: string, hint?: string): void =>
    void traps.push({ path, error: new UserError(cause, { location: at(node.range?.[0]), hint }) });
  const bounded = (node: Node, size: number): number => {
    if (size <= MOST_MIB * 2 ** 20) return size;
    throw new UserError(`its aliases make it larger than the limit of ${MOST_MIB} MiB`, {
      location: at(node.range?.[0]),
    });
  };
  const readList = (node: YAMLSeq, path: JsonPath): Read => {
    const items = node.items.map((item, index) => read(item, [...path, index]));
    return { value: items.map(({ value }) => value), size: items.reduce((sum, { size }) => sum + size, 10) };
  };
  const readMap = (node: YAMLMap, path: JsonPath): Read => {
    const [own, merged] = [new Map<string, unknown>(), [] as unknown[]];
    let size = 10;
    for (const pair of node.items) {
      const key = isScalar(pair.key) ? (pair.key.source ?? '') : '';
      if (own.has(key))
        note(isNode(pair.key) ? pair.key : node, path, `the key ${JSON.stringify(key)} is given twice`);
      if (!isScalar(pair.key) || !isNode(pair.value))
        note(node, path, 'YAML finds no key and value here', QUOTE_IT);
      const inner = read(pair.value, key === '<<' ? path : [...path, key]);
      size += key.length + inner.size;
      if (key === '<<' && [inner.value].flat().every(isFields)) merged.push(...[inner.value].flat());
      else own.set(key, inner.value);
    }
    const inherited = merged.toReversed().flatMap((each) => Object.entries(fieldsOf(each)));
    return { value: Object.fromEntries([...inherited, ...own]), size };
  };
  const read = (node: unknown, path: JsonPath): Read => {
    if (!isNode(node)) return { value: null, size: 0 };
    if (path.length > DEEPEST)
      throw new UserError(`is nested over ${DEEPEST} levels deep`, { location: at(node.range?.[0]) });
    if (isAlias(node)) {
      const known = anchors.get(node.source);
      if (!known)
        note(
          node,
          path,
          'YAML takes a word that starts with "*" for an alias, and no anchor above has that name',
          QUOTE_IT,
        );
      if (known?.trap) traps.push({ path, error: known.trap });
      return known ?? { value: null, size: 0 };
    }
    const before = traps.length;
    const cause = trapIn(
      text,
      node,
      path.filter((key) => typeof key === 'string'),
    );
    if (cause) note(node, path, cause, hintFor(cause));
    const { value, size } = isSeq(node)
      ? readList(node, path)
      : isMap(node)
        ? readMap(node, path)
        : { value: node.value, size: (node.source?.length ?? 0) + 10 };
    const result = { value, size: bounded(node, size), trap: traps[before]?.error };
    if (node.anchor !== undefined) anchors.set(node.anchor, result);
    return result;
  };

  let total = 0;
  const entries = contents.items.map((node): ReadEntry => {
    traps = [];
    const { value, size } = read(node, []);
    // Each item of a list becomes a case, which costs far more than its text.
    const longest = Math.max(
      0,
      ...Object.values(fieldsOf(value)).map((each) => (Array.isArray(each) ? each.length : 0)),
    );
    total = bounded(node, total + size + 200 * longest);
    return { value, node, traps, locate: (path) => at(offsetOf(node, path)) };
  });
  return { list: contents, entries };
}

// Where a path leaves the text, as through an alias, the last place on its way stands for it.
function offsetOf(entry: Node, path: JsonPath): number | undefined {
  const { isMap, isNode, isScalar, isSeq } = yaml();
  let [node, offset]: [unknown, number | undefined] = [entry, entry.range?.[0]];
  for (const key of path) {
    const pair = isMap(node)
      ? node.items.find((each) => isScalar(each.key) && each.key.source === key)
      : undefined;
    node = isSeq(node) && typeof key === 'number' ? node.items[key] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0];
  }
  return offset;
}

function syntaxError(
  text: string,
  { code, message, pos: [offset] }: YAMLError,
  location: Location,
): UserError {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0] ?? '';
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return new UserError('a tab cannot indent YAML', { location, hint: 'Indent with spaces.' });
  if (code === 'MULTIPLE_DOCS')
    return new UserError('a second YAML document starts here', { location, hint: 'Remove the "---".' });
  if (code === 'BAD_DQ_ESCAPE')
    return new UserError('in double quotes, YAML takes a backslash for an escape', {
      location,
      hint: QUOTE_IT,
    });
  if (code === 'BLOCK_AS_IMPLICIT_KEY' && /: .*:(?:\s|$)/.test(line))
    return new UserError('YAML takes the ": " in this text for the end of a key', {
      location,
      hint: QUOTE_IT,
    });
  return new UserError(`invalid YAML: ${message.replace(/^\w/, (letter) => letter.toLowerCase())}`, {
    location,
    hint: 'Check the indentation. Text that starts with a quote or a sign, or that holds ": ", needs single quotes around all of it.',
  });
}
