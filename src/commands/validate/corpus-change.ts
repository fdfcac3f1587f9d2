// What a change does to the corpus, and the corpus that judges it.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestry, isWithin } from '../../base/paths.js';
import { CASE_LINES } from '../../corpus/case-lines.js';
import { discover } from '../../corpus/discover.js';
import type { CaseEntry } from '../../corpus/entries.js';
import { EVALS } from '../../corpus/layout.js';
import { tryLoadCase } from '../../corpus/load-case.js';
import { linkTargets, type Tree } from './changes.js';

interface Listed extends CaseEntry {
  /** `hook/case` */
  id: string;
}

export interface CorpusChange {
  added: Listed[];
  /** Everything that is not the adding of a whole case. */
  edits: string[];
  /** The paths that make up the base's corpus: .harness-evals, and whatever its symlinks lead to. */
  extent: string[];
}

export function corpusChange(
  base: string,
  candidate: string,
  baseTree: Tree,
  changed: string[],
): CorpusChange {
  const [before, after] = [listCases(base), listCases(candidate)];
  const known = new Set(before.map(({ id }) => id));
  const basePaths = [...baseTree.keys()].filter((path) => isWithin(path, EVALS));
  const added = after.filter(
    ({ id, path, line }) => !known.has(id) && (line ?? !basePaths.some((file) => isWithin(file, path))),
  );
  const linked = [...linkTargets(base, baseTree)].filter(
    ([path, target]) => isWithin(path, EVALS) && !target.startsWith('..'),
  );
  const extent = [EVALS, ...linked.map(([, target]) => target).filter((target) => target !== '')];

  const lineOf = ({ line }: Listed): string | undefined => line?.bytes.toString().trim();
  const lines = new Map(after.map((entry) => [entry.id, lineOf(entry)]));
  const edits = changed
    .filter((path) => extent.some((folder) => isWithin(path, folder)))
    .flatMap((path) => {
      if (
        path.endsWith(`/${CASE_LINES}`) &&
        [...before, ...after].some((entry) => entry.path === path && entry.line)
      ) {
        return before
          .filter((entry) => entry.path === path && lines.get(entry.id) !== lineOf(entry))
          .map(({ id }) => `the case ${id}`);
      }
      return added.some((entry) => isWithin(path, entry.path)) ? [] : path;
    });
  const silencing = added
    .filter((entry) => tryLoadCase(candidate, entry)?.settings.ignore_findings !== undefined)
    .map(({ id }) => `ignore_findings, in the added case ${id}`);
  return { added, edits: [...edits, ...silencing], extent };
}

function listCases(root: string): Listed[] {
  return discover(root).flatMap((hook) =>
    hook.cases.map((entry) => ({ ...entry, id: `${hook.name}/${entry.name}` })),
  );
}

/** Gives the candidate the base's corpus, and then the cases that it adds. `spare` is a folder to work in. */
export function restoreCorpus(
  base: string,
  candidate: string,
  spare: string,
  { added, extent }: CorpusChange,
): void {
  const folders = added.filter(({ line }) => !line);
  for (const { path } of folders) replace(candidate, spare, path);
  for (const path of extent) replace(base, candidate, path);
  for (const { path } of folders) replace(spare, candidate, path);
  for (const { path, line } of added) {
    if (!line) continue;
    const before = existsSync(join(candidate, path)) ? readFileSync(join(candidate, path)) : Buffer.alloc(0);
    writeFileSync(clear(candidate, path), Buffer.concat([before, Buffer.from('\n'), line.bytes]));
  }
}

function replace(from: string, to: string, path: string): void {
  const target = clear(to, path);
  if (lstatSync(join(from, path), { throwIfNoEntry: false }))
    cpSync(join(from, path), target, { recursive: true, verbatimSymlinks: true });
}

// Nothing is written through a symlink, which the candidate may have aimed anywhere.
function clear(root: string, path: string): string {
  for (const part of ancestry(dirname(path))) {
    if (
      existsSync(dirname(join(root, part))) &&
      lstatSync(join(root, part), { throwIfNoEntry: false })?.isDirectory() === false
    )
      rmSync(join(root, part));
  }
  rmSync(join(root, path), { recursive: true, force: true });
  mkdirSync(dirname(join(root, path)), { recursive: true });
  return join(root, path);
}
