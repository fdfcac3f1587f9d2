// Writes revised expectations. Only the values that changed are touched, so a file keeps its comments, its layout, its
// line endings and its byte order mark. What somebody has edited since it was played is left as it is.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { fieldsOf, tryJson, without, type Fields } from '../../base/fields.js';
import { cached } from '../../base/lists.js';
import { describeLocation, unlessUserError, type Location } from '../../base/user-error.js';
import { sharedStart } from '../../cases/record/record.js';
import type { CaseEntry } from '../../corpus/entries.js';
import type { ExpectedFile } from '../../corpus/formats.js';
import { withValues } from '../../corpus/table-edit.js';
import { readTable } from '../../corpus/table-reader.js';
import { rowsIn } from '../../corpus/table.js';
import { TEXT_KEYS } from './revise.js';

/** One expectation that was recorded again. */
export interface Revision {
  /** `hook/case` */
  id: string;
  location: Location;
  /** The case as it was played. */
  entry: CaseEntry;
  before: ExpectedFile;
  after: ExpectedFile;
}

export interface Update {
  revisions: Revision[];
  /** Why some cases stay red. */
  notes: string[];
}

/** Gives those that were saved. */
export function saveRevisions(root: string, all: Revision[]): Update {
  const update: Update = {
    revisions: all.filter((each) => !each.entry.row && saveJson(root, each)),
    notes: [],
  };
  for (const own of grouped(
    all.filter(({ entry }) => entry.row),
    ({ entry }) => entry.path,
  ))
    saveRows(root, own, update);
  return update;
}

function grouped(all: Revision[], keyOf: (revision: Revision) => unknown): Revision[][] {
  const groups = new Map<unknown, Revision[]>();
  for (const each of all) cached(groups, keyOf(each), () => []).push(each);
  return [...groups.values()];
}

function saveRows(root: string, all: Revision[], { revisions, notes }: Update): void {
  const file = all[0]?.entry.path ?? '';
  const whole = existsSync(join(root, file)) ? readFileSync(join(root, file), 'utf8') : '';
  const old = whole.replace(/^\uFEFF/, '');
  const rows = new Map(
    unlessUserError(() => rowsIn(readTable(old, file).entries, file))?.map(({ name, row }) => [name, row]),
  );
  const unedited = all.filter(({ entry }) =>
    isDeepStrictEqual(rows.get(entry.name)?.document.value, entry.row?.document.value),
  );
  const entries = grouped(unedited, ({ entry }) => entry.row?.entry).map(withSharedTexts);
  const edit = (text: string, some: Revision[]): string | undefined =>
    withValues(text, file, new Map(some.map((each) => [each.entry.name, rowOf(each)])));
  let text = old;
  // Halving finds the few entries that cannot be edited, without reading the table again for each of the others.
  const save = (some: Revision[][]): void => {
    const edited = edit(text, some.flat());
    text = edited ?? text;
    if (edited !== undefined) for (const each of some.flat()) revisions.push(each);
    else if (some.length > 1)
      for (const half of [some.slice(0, some.length >> 1), some.slice(some.length >> 1)]) save(half);
    else
      notes.push(
        `${describeLocation(some[0]?.[0]?.location ?? { file })} was not updated, since it shares values by an alias, or would split into too many entries. Edit it by hand.`,
      );
  };
  if (entries.length > 0) save(entries);
  if (text !== old) writeFileAtomic.sync(join(root, file), whole.slice(0, -old.length) + text);
}

function rowOf({ entry, before, after }: Revision): Fields {
  return JSON.parse(
    JSON.stringify({ ...without(fieldsOf(entry.row?.document.value), Object.keys(before)), ...after }),
  );
}

// A message that quotes each command would split a list into as many entries. The start that all share keeps it whole.
function withSharedTexts(revisions: Revision[]): Revision[] {
  const shared = TEXT_KEYS.flatMap((key) => {
    const texts = revisions.map(({ before, after }) => (after[key] === before[key] ? undefined : after[key]));
    const isEach =
      new Set(texts).size > 1 && texts.every((text) => typeof text === 'string' && !text.startsWith('~'));
    const start = isEach ? sharedStart(texts.map(String)) : undefined;
    return start === undefined ? [] : [[key, start]];
  });
  return revisions.map((each) => ({ ...each, after: { ...each.after, ...Object.fromEntries(shared) } }));
}

function saveJson(root: string, { location, entry, before, after }: Revision): boolean {
  const played = entry.jsonl?.bytes;
  const path = join(root, location.file);
  if (!existsSync(path)) return false;
  const whole = readFileSync(path, 'latin1');
  const parts = played ? whole.split('\n') : [whole];
  const index = played ? parts.indexOf(played.toString('latin1')) : 0;
  const [, mark = '', json = ''] =
    /^(\uFEFF?)(.*)$/s.exec(Buffer.from(parts[index] ?? '', 'latin1').toString()) ?? [];
  if (played ? index < 0 : !isDeepStrictEqual(tryJson(json), before)) return false;
  if (played) location.line = index + 1;
  const indent = /\n([ \t]+)"/.exec(json)?.[1];
  const formattingOptions =
    indent === undefined ? undefined : { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  let text = json;
  for (const [key, value] of now) {
    if (JSON.stringify(value) === JSON.stringify(old.get(key))) continue;
    text = applyEdits(text, modify(text, played ? ['expected', key] : [key], value, { formattingOptions }));
  }
  parts[index] = Buffer.from(mark + text).toString('latin1');
  writeFileAtomic.sync(path, Buffer.from(parts.join('\n'), 'latin1'));
  return true;
}
