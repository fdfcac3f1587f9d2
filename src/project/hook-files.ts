// Which files make up a hook.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { isFile, isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import type { Language, Reference } from '../languages/language.js';
import { languageOf, languageOfName } from '../languages/lookup.js';
import { shell } from '../languages/shell/language.js';
import { existingScripts, isDependency, registeredScripts, repositoryPath } from './command-paths.js';
import { foldersOf } from './folders.js';
import { configuredScripts, type Hook } from './hook.js';

/** As paths from the root. */
export interface HookFiles {
  /** What its handler, its hook.json and its registrations start. */
  started: string[];
  /** Those, and all that they source, import, run or read as rules, at any depth. */
  all: string[];
}

const QUOTED_PATH = /['"`](?:[^'"`\n]*[})])?\/?([\w@./-]*\w\.\w+)['"`]/g;
const SOURCE_LIMIT = 2 ** 21;

export function filesOf(root: string, hook: Hook): HookFiles {
  const { script, handlers, registrations, command } = hook;
  const ofRegistrations = registrations.flatMap((registration) =>
    existingScripts(root, registeredScripts(root, registration)),
  );
  const started = [
    ...new Set(
      [script ?? [], handlers, existingScripts(root, configuredScripts(hook)), ofRegistrations].flat(),
    ),
  ].filter((path) => isFile(join(root, path)));
  const places = [
    ...registrations.flatMap(({ source }) => source.plugin?.root ?? []),
    hook.settings.plugin_root ?? '.',
    '.',
  ];
  const folders = started.length > 0 ? foldersOf(started).filter((folder) => !started.includes(folder)) : [];
  let nearby: string[] | undefined;
  const inFolders = (): string[] =>
    (nearby ??= glob.sync(
      folders.map((folder) => `${glob.escapePath(folder)}/**`),
      {
        cwd: root,
        dot: true,
        deep: 8,
        followSymbolicLinks: false,
        suppressErrors: true,
        ignore: ['**/{node_modules,.venv,venv,__pycache__}/**'],
      },
    ));

  const resolved = ({ path, isLoaded }: Reference, from: string): string[] => {
    if (!/^[^\0\n]{1,300}$/.test(path)) return [];
    const exact = [...ancestors(from), ...places]
      .map((folder) => join(folder, path))
      .find((file) => !file.startsWith('..') && isFile(join(root, file)));
    // A folder that is put on the search path, or joined from pieces, leaves only the end of a path to go by.
    const found =
      exact === undefined
        ? path.includes('.')
          ? inFolders().filter((file) => file.endsWith(`/${path}`))
          : []
        : [exact];
    // A guard names many files that it only protects.
    return found.filter(
      (file) =>
        isLoaded || languageOfName(file) !== undefined || folders.some((folder) => isWithin(file, folder)),
    );
  };

  const lines = [
    command ?? [],
    registrations.map((each) => [each.command, ...(each.args ?? []).map(shellQuoted)].join(' ')),
  ].flat();
  const all = new Set([
    ...started,
    ...lines
      .flatMap((line) => shell.references?.(line) ?? [])
      .flatMap((reference) => resolved(reference, '.')),
  ]);
  // A Set also visits what is added on the way.
  for (const file of all) {
    if (isDependency(`/${file}`)) continue;
    const source = sourceOf(root, file);
    const language =
      languageOf(file, source) ?? (started.includes(file) ? startedLanguage(root, hook, file) : undefined);
    if (!language) continue;
    const named =
      language === shell
        ? []
        : [...source.matchAll(QUOTED_PATH)].map(([, path = '']) => ({ path, isLoaded: false }));
    for (const reference of [...(language.references?.(source) ?? []), ...named])
      for (const path of resolved(reference, dirname(file))) all.add(path);
  }
  return { started, all: [...all] };
}

/** The language of the interpreter that a hook's commands hand this file to. */
export function startedLanguage(root: string, hook: Hook, file: string): Language | undefined {
  const scripts = [
    ...hook.registrations.flatMap((registration) => registeredScripts(root, registration)),
    ...configuredScripts(hook),
  ];
  return scripts.find(({ path, language }) => language && repositoryPath(path) === file)?.language;
}

/** A file's text; empty if it is too big to be a hook's code. */
export function sourceOf(root: string, file: string): string {
  return statSync(join(root, file)).size > SOURCE_LIMIT ? '' : readFileSync(join(root, file), 'utf8');
}

function ancestors(folder: string): string[] {
  return folder === '.' ? [] : [folder, ...ancestors(dirname(folder))];
}
