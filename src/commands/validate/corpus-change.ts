// What a change does to the corpus, and the corpus that judges it.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readJson } from '../../base/json.js';
import { cached } from '../../base/lists.js';
import { ancestry, isWithin, isFile } from '../../base/paths.js';
import { asUserError } from '../../base/user-error.js';
import { discover } from '../../corpus/discover.js';
import type { CaseEntry } from '../../corpus/entries.js';
import type { Config, HookSettings } from '../../corpus/formats.js';
import { CONFIG, EVALS, GOLDEN } from '../../corpus/layout.js';
import { loadHookSettings, type Case, tryLoadCase } from '../../corpus/load-case.js';
import { mergeSettings, readSettings } from '../../corpus/settings.js';
import { isProse } from '../../project/users.js';
import { asksAsMuch, contentOf, isAsStrict } from './case-meaning.js';
import { linkTargets, type Tree } from './tree.js';

interface Listed extends CaseEntry {
  /** `hook/case` */
  id: string;
  hook: string;
  /** With all the settings that hold for it. Undefined if it is broken. */
  loaded: () => Case | undefined;
}

const HOOK_FILE = new RegExp(`^${GOLDEN}/([^/]+)/hook\\.json$`);

export interface CorpusChange {
  added: Listed[];
  /** Everything that may leave the corpus weaker. */
  edits: string[];
  /** The new name of each hook whose folder of cases is renamed. */
  renamed: Map<string, string>;
  /** The paths that make up the base's corpus: .harness-evals, and whatever its symlinks lead to. */
  extent: string[];
}

/** Compares two corpora by their meaning: each case of the base needs an heir that asks as much. */
export function corpusChange(
  base: string,
  candidate: string,
  baseTree: Tree,
  changed: string[],
): CorpusChange {
  const linked = [...linkTargets(base, baseTree)].filter(
    ([path, target]) => isWithin(path, EVALS) && !target.startsWith('..'),
  );
  const extent = [EVALS, ...linked.map(([, target]) => target).filter((target) => target !== '')];
  const touched = changed.filter((path) => extent.some((folder) => isWithin(path, folder)));
  const [before, after] = [listCases(base), listCases(candidate)];
  const exists = (path: string): boolean => existsSync(join(candidate, path));
  const isSettings = (path: string): boolean => path === CONFIG || HOOK_FILE.test(path);
  const isUntouched = ({ path }: Listed): boolean =>
    !touched.some(
      (other) => isWithin(other, path) || isWithin(path, other) || linked.length > 0 || isSettings(other),
    );

  const heirIn = (hook: string, old: Listed): Listed | undefined => {
    const own = after.filter((each) => each.hook === hook);
    const namesake = own.find(({ id }) => id === old.id);
    if (
      namesake &&
      (isUntouched(old) || (!old.loaded() && !touched.some((path) => isWithin(path, old.path))))
    )
      return namesake;
    return [namesake ?? [], own].flat().find((each) => {
      const [was, is] = [old.loaded(), each.loaded()];
      return was && is && asksAsMuch(was, is) && isAsStrict(was.settings, is.settings, exists);
    });
  };
  const hooksOf = (cases: Listed[]): string[] => [...new Set(cases.map(({ hook }) => hook))];
  const [known, kept] = [hooksOf(before), hooksOf(after)];
  const renamed = new Map<string, string>();
  for (const hook of known.filter((name) => !kept.includes(name))) {
    const free = kept.filter((name) => !known.includes(name) && ![...renamed.values()].includes(name));
    const heir = free.find((name) => before.every((old) => old.hook !== hook || heirIn(name, old)));
    if (heir !== undefined) renamed.set(hook, heir);
  }
  const heirs = new Map(before.map((old) => [old, heirIn(renamed.get(old.hook) ?? old.hook, old)]));
  const taken = new Set([...before, ...heirs.values()].map((each) => each?.id));
  const added = after.filter(({ id }) => !taken.has(id));

  const isAsStrong = (path: string): boolean => {
    const [, hook] = HOOK_FILE.exec(path) ?? [];
    if (hook !== undefined && known.includes(hook)) return true;
    if (isSettings(path)) {
      const old = [...renamed].find(([, name]) => name === hook)?.[0] ?? hook;
      const [was, is] = [settingsIn(base, old), settingsIn(candidate, hook)];
      // A hook that had no case has nothing to lose but its findings.
      return (
        was !== undefined &&
        is !== undefined &&
        isAsStrict(
          hook === undefined ? was : { ...is, ignore_findings: was.ignore_findings },
          is,
          hook === undefined ? exists : () => true,
        )
      );
    }
    // A case stands or falls with its heir.
    if (isWithin(path, GOLDEN) || isProse(path)) return true;
    return (
      [base, candidate].every((root) => isFile(join(root, path))) &&
      isDeepStrictEqual(contentOf(join(base, path)), contentOf(join(candidate, path)))
    );
  };
  const silencing = added.filter((each) => {
    const ofHook = settingsIn(candidate, each.hook)?.ignore_findings ?? [];
    return each.loaded()?.settings.ignore_findings?.some((id) => !ofHook.includes(id));
  });
  const edits = [
    ...touched.filter((path) => !isAsStrong(path)),
    ...before.filter((old) => !heirs.get(old)).map(({ id }) => `the case ${id}`),
    ...silencing.map(({ id }) => `ignore_findings, in the added case ${id}`),
  ];
  return { added, edits, renamed, extent };
}

/** The settings of a hook, or else of the whole corpus. Undefined if they are broken. */
function settingsIn(root: string, hook: string | undefined): (Config & HookSettings) | undefined {
  try {
    const config = existsSync(join(root, CONFIG)) ? readSettings(root, 'config', readJson(root, CONFIG)) : {};
    return hook !== undefined && existsSync(join(root, GOLDEN, hook, 'hook.json'))
      ? mergeSettings(config, loadHookSettings(root, hook))
      : config;
  } catch (error) {
    asUserError(error);
    return undefined;
  }
}

function listCases(root: string): Listed[] {
  const loads = new Map<CaseEntry, { value?: Case }>();
  return discover(root).flatMap(({ name: hook, cases }) => {
    const far = settingsIn(root, hook);
    const load = (entry: CaseEntry): { value?: Case } => {
      const own = tryLoadCase(root, entry);
      return { value: own && far && { ...own, settings: mergeSettings(far, own.settings) } };
    };
    return cases.map((entry) => ({
      ...entry,
      hook,
      id: `${hook}/${entry.name}`,
      loaded: () => cached(loads, entry, () => load(entry)).value,
    }));
  });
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
