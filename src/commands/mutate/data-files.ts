// The files from which a guard reads its rules, as something to mutate.
import { join } from 'node:path';
import { parseTree, type Node } from 'jsonc-parser';
import { isFile, isWithin } from '../../base/paths.js';
import type { CodeFile } from '../../coverage/code.js';
import type { Syntax, Tree } from '../../languages/language.js';
import { languageOfName } from '../../languages/lookup.js';
import { canRead, filesOf, repositoryFiles, sourceOf } from '../../project/hook-files.js';
import { isProse } from '../../project/users.js';
import type { GreenCase } from './baseline.js';

const MOST_ENTRIES = 500;

/** The files without code that a hook names, or that its cases are given. */
export function dataFilesOf(root: string, cases: GreenCase[]): CodeFile[] {
  const [first] = cases;
  if (!first) return [];
  const { hook, code } = first;
  const included = cases.flatMap(({ plan }) => plan.settings.include ?? []);
  const given =
    included.length > 0
      ? repositoryFiles(root).filter((file) => included.some((path) => isWithin(file, path)))
      : [];
  return [...new Set([...filesOf(root, hook).all, ...given])]
    .filter(
      (path) => !languageOfName(path) && !isProse(path) && !code.possible.some(({ via }) => via === path),
    )
    .filter((path) => isFile(join(root, path)) && canRead(root, hook, path))
    .flatMap((path) => {
      const source = sourceOf(root, path);
      const entries = path.endsWith('.json') ? itemsOfLists(source) : plainLines(source);
      if (entries.length === 0 || entries.length > MOST_ENTRIES) return [];
      const tree: Tree = {
        statements: [],
        probes: () => [],
        conditions: () => [],
        functions: () => [],
        faults: () => entries.map((span) => ({ ...span, kind: 'drop', text: '' })),
      };
      const syntax: Syntax = {
        read: () => tree,
        parse: (mutants) => Promise.resolve(mutants.map(() => true)),
      };
      return { path, via: path, source, lines: [], id: -1, parsed: { syntax, tree, probed: source } };
    });
}

// A line that opens a section or sets a key is no entry. An entry goes with its line's end, since an empty pattern would match everything.
function plainLines(source: string): { start: number; end: number }[] {
  return [
    ...source.matchAll(
      /^(?![ \t]*(?:#|\/\/|[\w.-]+[ \t]*(?::\s|:$|=)|\[[\w. -]*\]\s*$|[\]}]))[ \t]*\S.*\r?\n?/gm,
    ),
  ].map(({ index, 0: line }) => ({
    start: index,
    end: index + line.length,
  }));
}

// Each item of a list, with one of the commas beside it.
function itemsOfLists(source: string): { start: number; end: number }[] {
  const spansIn = ({ type, children = [] }: Node): { start: number; end: number }[] =>
    type === 'array'
      ? children.map(({ offset, length }, index) => {
          const [before, after] = [children[index - 1], children[index + 1]];
          return after
            ? { start: offset, end: after.offset }
            : { start: before ? before.offset + before.length : offset, end: offset + length };
        })
      : children.flatMap(spansIn);
  const tree = parseTree(source);
  return tree ? spansIn(tree) : [];
}
