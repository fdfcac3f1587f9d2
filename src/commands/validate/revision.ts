// One hook before and after a change, and the lines in which the two differ.
import { join } from 'node:path';
import { diffLines } from 'diff';
import { tryJson } from '../../base/fields.js';
import { isFile, isWithin } from '../../base/paths.js';
import { EVALS } from '../../corpus/layout.js';
import { examplesOf } from '../../events/from-source/examples.js';
import { wordsOf } from '../../events/from-source/words.js';
import type { Line, OwnWord } from '../../explore/source.js';
import { languageOfName, mayLoadUnnamed } from '../../languages/lookup.js';
import type { Sides } from '../../play/session.js';
import { isDependency } from '../../project/command-paths.js';
import { foldersOf, STATE_FOLDERS } from '../../project/folders.js';
import { canRead, filesOf, languageOfFile, sourceOf } from '../../project/hook-files.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, hookNamed, type Project } from '../../project/project.js';
import { textOfHook, commandsOf, isProse, useOf } from '../../project/users.js';

export type Side = keyof Sides;
export const SIDES: Side[] = ['base', 'candidate'];

export function otherThan(side: Side): Side {
  return side === 'base' ? 'candidate' : 'base';
}

/** A line of one side's code or data. */
export interface SideLine extends Line {
  side: Side;
  file: string;
  line: number;
  /** Its file is known to be the hook's, and is not only one that it may read. */
  isOwn: boolean;
  /** It stands in a data file. */
  isList: boolean;
  /** It, after the few lines before it. */
  context: string;
  /** The words that stand near it, which are often entries of the same list. */
  neighbours: OwnWord[];
}

export interface Version {
  /** Absent on a side that lacks the hook. */
  hook?: Hook;
  /** The text of each of its files. Its registrations' commands are under the empty name. */
  sources: Map<string, string>;
  /** All of those, without comments. */
  text: string;
}

export interface Revision extends Record<Side, Version> {
  name: string;
  /** The lines that only one side has. */
  edits: SideLine[];
  /** The base's other lines that hold words. */
  kept: SideLine[];
}

const COMMENT = /^\s*(?:#(?!!)|\/\/|\/\*\*?(?: |$)|\*(?: (?![|)])|\/?\s*$))/;
const NOT_OF_A_HOOK = /(?:^|\/)(?:package|settings|hooks)[\w.-]*\.json$|lock\b|\.gitignore$/;
const NEAR = 3;
const [LONG_LINE, MANY_PIECES] = [500, 24];
const MOST_EDITS = 2000;
const MOST_OTHER_LINES = 100;

export function revisionOf(projects: Record<Side, Project>, name: string, changed: string[]): Revision {
  const [base, candidate] = [
    versionIn(projects.base, name, changed),
    versionIn(projects.candidate, name, changed),
  ];
  const versions = { base, candidate };
  const linesOn = (side: Side, pick: (source: string, added: number[]) => number[]): SideLine[] => {
    const [{ hook, sources }, others] = [versions[side], versions[otherThan(side)].sources];
    return [...sources].flatMap(([file, source]) => {
      // A file that was only moved has no edits.
      const added = [...others.values()].includes(source) ? [] : addedLines(others.get(file) ?? '', source);
      const isList =
        file !== '' && hook !== undefined && !languageOfFile(projects[side].root, hook, file, source);
      const isOwn =
        file === '' || (hook !== undefined && filesOf(projects[side].root, hook).all.includes(file));
      return linesOf(
        { side, file, isList, isOwn },
        source,
        pick(source, added).slice(0, isOwn ? undefined : MOST_OTHER_LINES),
      );
    });
  };
  const rest = (source: string, added: number[]): number[] =>
    addedLines('', source).filter((line) => line <= MOST_EDITS && !added.includes(line));
  return {
    name,
    ...versions,
    edits: SIDES.flatMap((side) => linesOn(side, (_, added) => added)),
    kept: linesOn('base', rest).filter(({ words }) => words.length > 0),
  };
}

function versionIn(project: Project, name: string, changed: string[]): Version {
  const [{ root }, hook] = [project, hookNamed(project, name)];
  if (!hook) return { sources: new Map(), text: '' };
  const read = filesRead(project, hook, changed).filter(
    (path) => !isProse(path) && !NOT_OF_A_HOOK.test(path),
  );
  const { all, loaded } = filesOf(root, hook);
  // Another hook's script is compared as that hook, and this one most often only mentions it.
  const own = all.filter(
    (file) => loaded.includes(file) || !allHooks(project).some(({ script }) => script === file),
  );
  const files = [...own, ...read.filter((file) => !all.includes(file))].filter(
    (file) => !isDependency(`/${file}`) && isFile(join(root, file)) && canRead(root, hook, file),
  );
  const sources = new Map(files.map((file) => [file, laidOut(file, sourceOf(root, file))]));
  if (hook.script === undefined) sources.set('', commandsOf(hook).join('\n'));
  return { hook, sources, text: [...sources.values()].map(withoutComments).join('\n') };
}

// With an entry on each line, a JSON file has edits only where a value differs.
function laidOut(file: string, source: string): string {
  const value = file.endsWith('.json') ? tryJson(source.replace(/^\uFEFF/, '')) : undefined;
  return value === undefined ? source : JSON.stringify(value, null, 1);
}

/** Those of these paths that a hook may read. The project's code is none, nor is another hook's, where only its ending fits. */
export function filesRead(project: Project, hook: Hook, paths: string[]): string[] {
  const { root } = project;
  const [use, folders] = [useOf(root, hook), [...foldersOf(filesOf(root, hook).started), ...STATE_FOLDERS]];
  const isOfOther = (path: string): boolean =>
    allHooks(project).some((other) => filesOf(root, other).all.includes(path));
  const isNear = (path: string): boolean =>
    folders.some((folder) => folder === '.' || isWithin(path, folder));
  const mayLoad = (path: string): boolean =>
    !isOfOther(path) && (isNear(path) || mayLoadUnnamed(textOfHook(root, hook)));
  return paths.filter(
    (path) =>
      !isWithin(path, EVALS) &&
      (use.owns(path) || (use.mayRead(path) && (!languageOfName(path) || mayLoad(path)))),
  );
}

export function withoutComments(source: string): string {
  return source
    .split('\n')
    .filter((text) => !COMMENT.test(text))
    .join('\n');
}

/** The numbers of the lines that `after` has and `before` lacks, without blank ones and comments. */
export function addedLines(before: string, after: string): number[] {
  const options = { stripTrailingCr: true, ignoreNewlineAtEof: true, maxEditLength: MOST_EDITS };
  const parts = diffLines(before, after, options) ?? diffLines('', after);
  let next = 1;
  return parts.flatMap(({ added, removed, count, value }) => {
    const first = next;
    if (!removed) next += count;
    return added
      ? value
          .split('\n')
          .flatMap((text, index) => (text.trim() === '' || COMMENT.test(text) ? [] : first + index))
      : [];
  });
}

// `wordsOf` passes over a very long line, the later alternatives of a regex, and entries that look like no input.
function piecesOf(text: string, isEntry: boolean): { text: string; pattern: string }[] {
  const isLong = text.length > LONG_LINE || text.split(/[|,]/).length > MANY_PIECES;
  const pieces = isLong
    ? text.split(/\(\?:|[|,()"'[\]]/)
    : isEntry && !/[:=]( |$)|^\s*\[/.test(text)
      ? [text.replace(/^\s*- /, '')]
      : [];
  return pieces
    .map((piece) => piece.trim())
    .filter((piece) => piece.length <= LONG_LINE && !piece.includes('=') && /\p{L}/u.test(piece))
    .map((pattern) => ({
      pattern,
      text: (pattern.includes('\\') && examplesOf(pattern)[0]?.trim()) || pattern,
    }));
}

function linesOf(
  of: Pick<SideLine, 'side' | 'file' | 'isList' | 'isOwn'>,
  source: string,
  numbers: number[],
): SideLine[] {
  const { file, isList } = of;
  const lines = source.split('\n');
  const around = new Set(
    numbers.flatMap((line) => Array.from({ length: 2 * NEAR + 1 }, (_, at) => line + at - NEAR)),
  );
  // A file gives only so many words, and an edit may lie beyond them.
  const read = isList ? lines.map((text, index) => (around.has(index + 1) ? text : '')).join('\n') : source;
  const isShell = !/\.(?:py|[cm]?[jt]s)$/.test(file);
  const own = (text: string, first: number): OwnWord[] =>
    wordsOf(text, { isList, isShell }).map((word) => ({
      ...word,
      line: word.line + first,
      file,
      group: file,
      isListed: isList,
    }));
  const all = own(read, 0);
  const last = all.at(-1)?.line ?? 0;
  return numbers.map((line) => {
    const text = lines[line - 1] ?? '';
    const found = line < last ? all.filter((word) => word.line === line) : own(text, line - 1);
    const pieces = piecesOf(text, isList && found.length === 0 && !file.endsWith('.json')).map((piece) => ({
      ...piece,
      line,
      file,
      group: file,
      isListed: isList,
    }));
    const words = [...found, ...pieces.filter((piece) => !found.some((each) => each.text === piece.text))];
    const neighbours = [
      ...words,
      ...all.filter((word) => word.line !== line && Math.abs(word.line - line) <= NEAR),
    ];
    const context = lines.slice(Math.max(line - 1 - NEAR, 0), line).join('\n');
    return { ...of, line, context, text, words, neighbours, owners: [] };
  });
}
