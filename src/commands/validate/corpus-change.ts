// What a change does to the corpus, and the corpus that judges it.
import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, stringsIn, textOf } from '../../base/fields.js';
import { readJson } from '../../base/json.js';
import { cached } from '../../base/lists.js';
import { ancestry, isWithin, isFile } from '../../base/paths.js';
import { decode } from '../../base/text-file.js';
import { unlessUserError, asUserError } from '../../base/user-error.js';
import { discover } from '../../corpus/discover.js';
import type { CaseEntry } from '../../corpus/entries.js';
import type { Config, HookSettings } from '../../corpus/formats.js';
import { CASE_TABLE, STATES, CONFIG, EVALS, GOLDEN } from '../../corpus/layout.js';
import { loadHookSettings, tryLoadCase } from '../../corpus/load-case.js';
import { mergeSettings, readSettings } from '../../corpus/settings.js';
import { withRows } from '../../corpus/table-edit.js';
import { playOfCase } from '../../play/plan.js';
import type { Hook } from '../../project/hook.js';
import { isProse } from '../../project/users.js';
import { type Meaning, asksAsMuch, contentOf, isAsStrict } from './case-meaning.js';
import { linkTargets, type Tree } from './tree.js';

interface Listed extends CaseEntry {
  /** `hook/case` */
  id: string;
  hook: string;
  /** With all the settings that hold for it. Undefined if it is broken. */
  loaded: () => Meaning | undefined;
}

/** The hook of this name in one of the copies, from whose registrations the inputs of its table are made. */
type HookIn = (root: string, name: string) => Hook | undefined;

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
  hookIn: HookIn,
): CorpusChange {
  const linked = [...linkTargets(base, baseTree)].filter(
    ([path, target]) => isWithin(path, EVALS) && !target.startsWith('..'),
  );
  const extent = [EVALS, ...linked.map(([, target]) => target).filter((target) => target !== '')];
  const touched = changed.filter((path) => extent.some((folder) => isWithin(path, folder)));
  const [before, after] = [listCases(base, hookIn), listCases(candidate, hookIn)];
  const exists = (path: string): boolean => existsSync(join(candidate, path));
  const isSettings = (path: string): boolean => path === CONFIG || HOOK_FILE.test(path);
  const isUntouched = ({ path }: Listed): boolean =>
    !touched.some(
      (other) =>
        isWithin(other, path) ||
        isWithin(path, other) ||
        linked.length > 0 ||
        isSettings(other) ||
        isWithin(other, STATES),
    );

  const byId = new Map(after.map((each) => [each.id, each]));
  const inputsOf = (hook: string, each: Listed): string =>
    JSON.stringify([
      hook,
      stringsIn(each.loaded()?.steps.map(({ input }) => ('json' in input ? input.json : ''))).toSorted(),
    ]);
  let byInputs: Map<string, Listed[]> | undefined;
  const withInputs = (hook: string, old: Listed): Listed[] => {
    if (!byInputs) {
      byInputs = new Map();
      for (const each of after) cached(byInputs, inputsOf(each.hook, each), () => []).push(each);
    }
    return byInputs.get(inputsOf(hook, old)) ?? [];
  };
  const heirIn = (hook: string, old: Listed): Listed | undefined => {
    const namesake = byId.get(`${hook}/${old.name}`);
    if (
      namesake?.id === old.id &&
      (isUntouched(old) || (!old.loaded() && !touched.some((path) => isWithin(path, old.path))))
    )
      return namesake;
    const inherits = (each: Listed): boolean => {
      const [was, is] = [old.loaded(), each.loaded()];
      return (
        was !== undefined &&
        is !== undefined &&
        asksAsMuch(was, is) &&
        isAsStrict(was.settings, is.settings, exists)
      );
    };
    return namesake && inherits(namesake) ? namesake : withInputs(hook, old).find(inherits);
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
    if (isWithin(path, GOLDEN) || isWithin(path, STATES) || isProse(path)) return true;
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

function listCases(root: string, hookIn: HookIn): Listed[] {
  const loads = new Map<CaseEntry, { value?: Meaning }>();
  return discover(root).flatMap(({ name: hook, cases }) => {
    const far = settingsIn(root, hook);
    const load = (entry: CaseEntry): { value?: Meaning } => {
      const [own, linked] = [tryLoadCase(root, entry), hookIn(root, hook)];
      const plan = own && linked && unlessUserError(() => playOfCase(linked, own));
      return { value: plan && far && { ...plan, settings: mergeSettings(far, own.settings) } };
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
  const states = new Set(added.flatMap(({ loaded }) => textOf(fieldsOf(loaded()?.settings).state) || []));
  const folders = [
    ...added.flatMap(({ path, line }) => (line === undefined && basename(path) !== CASE_TABLE ? path : [])),
    ...[...states].map((name) => `${STATES}/${name}`).filter((path) => !existsSync(join(base, path))),
  ];
  for (const path of folders) replace(candidate, spare, path);
  for (const path of extent) replace(base, candidate, path);
  for (const path of folders) replace(spare, candidate, path);
  for (const path of new Set(added.flatMap((each) => ((each.jsonl ?? each.row) ? each.path : [])))) {
    const own = added.filter((each) => each.path === path);
    const before = existsSync(join(candidate, path)) ? readFileSync(join(candidate, path)) : Buffer.alloc(0);
    const rows = own.flatMap(({ name, row }) => (row ? { ...fieldsOf(row.document.value), name } : []));
    const after =
      rows.length > 0
        ? unlessUserError(() => withRows(decode(before, path), path, rows))
        : Buffer.concat([
            before,
            ...own.flatMap(({ jsonl }) => (jsonl ? [Buffer.from('\n'), jsonl.bytes] : [])),
          ]);
    writeFileSync(clear(candidate, path), after ?? before);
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
