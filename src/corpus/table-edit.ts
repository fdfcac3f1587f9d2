// Changes the text of a table, and leaves its comments and its layout as they are.
import { isDeepStrictEqual } from 'node:util';
import type { YAMLMap, YAMLSeq } from 'yaml';
import { fieldsOf, isFields, type Fields } from '../base/fields.js';
import { cached } from '../base/lists.js';
import { unlessUserError } from '../base/user-error.js';
import { yaml } from '../base/yaml.js';
import type { CaseEntry } from './entries.js';
import { readTable, type ReadEntry } from './table-reader.js';
import { rowsIn } from './table.js';

type Splice = [start: number, end: number, text: string];

const MOST_COPIES = 100;

/** The table with these entries at its end. */
export function withRows(text: string, file: string, rows: Fields[]): string {
  const { list } = readTable(text, file);
  const [start = 0, end = text.length] = list?.range ?? [];
  if (list?.flow) {
    const last = spanOf(list.items.at(-1))?.[1];
    const added = `${last === undefined ? '' : ', '}${rows.map((row) => JSON.stringify(row)).join(', ')}`;
    return spliced(text, [[last ?? start + 1, last ?? start + 1, added]]);
  }
  const indent = text.slice(lineStart(text, start), start);
  const options = {
    lineWidth: 0,
    singleQuote: true,
    compat: 'yaml-1.1',
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
    blockQuote: false,
  };
  const quoted = (row: Fields): string => {
    const document = new (yaml().Document)([row], options);
    yaml().visit(document, {
      Scalar(_, node) {
        if (typeof node.value === 'string' && /[\p{C}\p{Zl}\p{Zp}]|^<<$/u.test(node.value))
          node.type = 'QUOTE_DOUBLE';
      },
    });
    return document.toString(options).replaceAll(/^(?=.)/gm, indent);
  };
  // A line of three dots ends the document.
  const at = /^\.\.\./m.test(text) ? end : text.length;
  const before = text.slice(0, at).replace(/(?<=[^\n])$/, '\n');
  return (
    before + inEndingsOf(text, `${before === '' ? '' : '\n'}${rows.map(quoted).join('\n')}`) + text.slice(at)
  );
}

/**
 * The table in which the named cases have these keys. Where the cases of one entry come to differ, it is split.
 * Undefined if that would change any other case, as a value that others take by an alias does, or make too many entries.
 */
export function withValues(text: string, file: string, wanted: Map<string, Fields>): string | undefined {
  const { list, entries } = readTable(text, file);
  const rows = rowsIn(entries, file);
  const byEntry = new Map<number, CaseEntry[]>();
  for (const each of rows) if (each.row) cached(byEntry, each.row.entry, () => []).push(each);
  const splices = [...byEntry].flatMap(([index, own]) => {
    const entry = entries[index];
    return entry && own.some(({ name }) => wanted.has(name))
      ? [revised(text, entry, own, wanted, list?.flow)]
      : [];
  });
  const edited = spliced(text, splices);
  const valuesOf = (all: CaseEntry[]): Map<string, unknown> =>
    new Map(all.flatMap(({ name, row }) => (row ? [[name, row.document.value]] : [])));
  const now = unlessUserError(() => rowsIn(readTable(edited, file).entries, file));
  const isRight =
    now?.length === rows.length && isDeepStrictEqual(valuesOf(now), new Map([...valuesOf(rows), ...wanted]));
  return isRight ? edited : undefined;
}

function revised(
  text: string,
  { node, value }: ReadEntry,
  rows: CaseEntry[],
  wanted: Map<string, Fields>,
  inFlow = false,
): Splice {
  const [from = 0, to = 0] = spanOf(node) ?? [];
  const [start, end] = inFlow ? [from, to] : [dashLine(text, from), lineEnd(text, to)];
  const key = rows[0]?.row?.item?.key ?? '';
  const items = yaml().isMap(node) ? node.get(key, true) : undefined;
  const inputs = key === '' ? {} : { [key]: fieldsOf(value)[key] };
  // The cases that do not change stay in the first copy, also those that are broken.
  const groups = new Map<string, { now: unknown; indexes: number[] }>([['', { now: value, indexes: [] }]]);
  const changed = new Map(rows.map(({ name, row }) => [row?.item?.index ?? 0, wanted.get(name)]));
  for (const index of [inputs[key] ?? 0].flat().keys()) {
    const now = changed.get(index) && { ...changed.get(index), ...inputs };
    const id = now ? JSON.stringify({ ...now, [key]: 0 }) : '';
    cached(groups, id, () => ({ now, indexes: [] })).indexes.push(index);
  }
  if (groups.size > MOST_COPIES) return [start, start, ''];
  const copies = [...groups.values()]
    .filter(({ indexes }) => indexes.length > 0)
    .map(({ now, indexes }) => {
      const all = [
        ...changes(text, node, value, now),
        ...(yaml().isSeq(items) ? keeping(text, items, new Set(indexes)) : []),
      ];
      return spliced(
        text.slice(start, end),
        all.map(([a, b, inner]) => [a - start, b - start, inner]),
      );
    });
  const ended = copies.map((copy, index) =>
    inFlow || index === copies.length - 1 || copy.endsWith('\n') ? copy : copy + inEndingsOf(text, '\n'),
  );
  return [start, end, ended.join(inFlow ? ', ' : '')];
}

// The least edits that turn one value into another.
function changes(text: string, node: unknown, old: unknown, now: unknown): Splice[] {
  const { isMap, isSeq, isScalar } = yaml();
  if (isDeepStrictEqual(old, now)) return [];
  if (isMap(node) && isFields(old) && isFields(now) && Object.keys(now).length > 0)
    return changedKeys(text, node, old, now);
  if (isSeq(node) && Array.isArray(old) && Array.isArray(now) && now.length > 0 && now.length <= old.length)
    return [
      ...now.flatMap((item, index) => changes(text, node.items[index], old[index], item)),
      ...keeping(text, node, new Set(now.keys())),
    ];
  const [start = 0, end = 0] = spanOf(node) ?? [];
  const isSingle =
    isScalar(node) && node.type === 'QUOTE_SINGLE' && typeof now === 'string' && !/\p{C}/u.test(now);
  // A block list may start as far left as its key, where no other value can.
  const indent = isSeq(node) && !node.flow ? ' ' : '';
  return [[start, end, indent + (isSingle ? `'${now.replaceAll("'", "''")}'` : inline(now))]];
}

function changedKeys(text: string, map: YAMLMap, old: Fields, now: Fields): Splice[] {
  const keys = map.items.map(({ key }) => (yaml().isScalar(key) ? (key.source ?? '') : ''));
  const spans = map.items.map(({ key, value }): [number, number] => [
    spanOf(key)?.[0] ?? 0,
    spanOf(value)?.[1] ?? 0,
  ]);
  const [first = 0] = spans[0] ?? [];
  const separator = map.flow ? ', ' : inEndingsOf(text, `\n${' '.repeat(first - lineStart(text, first))}`);
  const added = Object.keys(now).filter(
    (key) => !keys.includes(key) && !isDeepStrictEqual(old[key], now[key]),
  );
  const [at = first] =
    spans[keys.findIndex((key) => key in now && /^(?:decision|exit_code)$/.test(key))] ??
    spans[keys.findIndex((key) => key in now)] ??
    [];
  return [
    ...added.map((key): Splice => [at, at, `${inline(key)}: ${inline(now[key])}${separator}`]),
    ...keys.flatMap((key, index) =>
      key in now ? changes(text, map.items[index]?.value, old[key], now[key]) : [],
    ),
    ...cuts(spans, (index) => keys[index] === '<<' || (keys[index] ?? '') in now),
  ];
}

// Removes the other items of a list. In a block, each takes along the comments above it and beside it.
function keeping(text: string, list: YAMLSeq, kept: Set<number>): Splice[] {
  const spans = list.items.map((item) => spanOf(item) ?? [0, 0]);
  if (list.flow) return cuts(spans, (index) => kept.has(index));
  let start = lineStart(text, list.range?.[0] ?? 0);
  for (
    let above = lineStart(text, start - 1);
    /^\s*#/.test(text.slice(above, start));
    above = lineStart(text, start - 1)
  )
    start = above;
  return spans.flatMap(([, end = 0], index): Splice[] => {
    const from = start;
    start = lineEnd(text, end);
    return kept.has(index) ? [] : [[from, start, '']];
  });
}

// Removes parts from a row of them, each with the separator on one of its sides.
function cuts(spans: number[][], isKept: (index: number) => boolean): Splice[] {
  const last = spans.findLastIndex((_, index) => isKept(index));
  return spans.flatMap(([start = 0, end = 0], index): Splice[] => {
    if (isKept(index)) return [];
    return [
      index < last ? [start, spans[index + 1]?.[0] ?? end, ''] : [spans[index - 1]?.[1] ?? start, end, ''],
    ];
  });
}

function inline(value: unknown): string {
  const isWord =
    typeof value === 'string' && /^(?:block|ask|allow|defer|halt|none|decision|[a-z]+_[a-z_]+)$/.test(value);
  return isWord ? value : JSON.stringify(value);
}

// Without the comments and the line break that the parser counts into a block.
function spanOf(node: unknown): [number, number] | undefined {
  const { isCollection, isNode, isPair, isScalar } = yaml();
  if (!isNode(node) || !node.range) return undefined;
  const [start, end] = node.range;
  const last: unknown = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  const isBlockText = isScalar(node) && node.type?.startsWith('BLOCK');
  return [start, spanOf(isPair(last) ? last.value : last)?.[1] ?? (isBlockText ? end - 1 : end)];
}

function lineStart(text: string, offset: number): number {
  return offset <= 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

function lineEnd(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

function dashLine(text: string, offset: number): number {
  let start = lineStart(text, offset);
  while (start > 0 && !/^ *-\s/.test(text.slice(start, lineEnd(text, start))))
    start = lineStart(text, start - 1);
  return start;
}

function inEndingsOf(text: string, lines: string): string {
  return text.includes('\r\n') ? lines.replaceAll('\n', '\r\n') : lines;
}

function spliced(text: string, splices: Splice[]): string {
  let [done, at] = ['', 0];
  for (const [start, end, inner] of splices.toSorted(([a, b], [c, d]) => a - c || b - d)) {
    done += text.slice(at, start) + inner;
    at = end;
  }
  return done + text.slice(at);
}
