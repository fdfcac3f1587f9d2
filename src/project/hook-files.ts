// Which files make up a hook.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import glob from 'fast-glob';
import { cached, firstOfEach } from '../base/lists.js';
import { ancestry, isFile, isWithin, realPath } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import { escapeRegex } from '../base/regex.js';
import { EVALS } from '../corpus/layout.js';
import type { Language } from '../languages/language.js';
import { languageOf, languageOfName } from '../languages/lookup.js';
import { shell } from '../languages/shell/language.js';
import { existingScripts, isDependency, registeredScripts, repositoryPath } from './command-paths.js';
import { foldersOf, STATE_FOLDERS } from './folders.js';
import { configuredScripts, type Hook } from './hook.js';

/** As paths from the root. */
export interface HookFiles {
  /** What its handler, its hook.json and its registrations start. */
  started: string[];
  /** Those, and all that they source, import, run or read as rules, at any depth. */
  all: string[];
  /** Those of them that are started, sourced or imported by name. The others are only mentioned. */
  loaded: string[];
}

const NOT_SEARCHED = ['**/{.git,node_modules,.venv,venv,__pycache__}/**', `${EVALS}/**`];
const NO_RULES = /\.md$|(?:^|\/)(?:package(?:-lock)?\.json|settings(?:\.local)?\.json|hooks\.json)$/;
export const SOURCE_LIMIT = 2 ** 21;

// A project is loaded anew after each change of its files, and so are its hooks.
const known = new WeakMap<Hook, Map<string, HookFiles>>();

export function filesOf(root: string, hook: Hook): HookFiles {
  const byRoot = cached(known, hook, () => new Map<string, HookFiles>());
  return cached(byRoot, root, () => findFiles(root, hook));
}

function findFiles(root: string, hook: Hook): HookFiles {
  const { script, handlers, registrations, command } = hook;
  const scripts = [
    ...configuredScripts(hook),
    ...registrations.flatMap((registration) => registeredScripts(root, registration)),
  ];
  const started = [...new Set([script ?? [], handlers, existingScripts(root, scripts)].flat())].filter(
    (path) => canRead(root, hook, path),
  );
  const plugins = [
    hook.settings.plugin_root ?? [],
    registrations.flatMap(({ source }) => source.plugin?.root ?? []),
  ].flat();
  const folders = [...(started.length > 0 ? foldersOf(started) : []), ...STATE_FOLDERS];
  const isNearby = (file: string): boolean => folders.some((folder) => isWithin(file, folder));
  let listing: string[] | undefined;

  // A folder that is in a variable, on the search path, or joined from pieces, leaves only the end of a path to go by.
  const find = (path: string, from: string): string[] => {
    const exact = [...ancestry(from), ...plugins, '.']
      .map((folder) => join(folder, path))
      .find((file) => !file.startsWith('..') && isFile(join(root, file)));
    if (exact !== undefined || !/\w\.\w|\*\./.test(path)) return [exact ?? []].flat();
    listing ??= repositoryFiles(root);
    const end = new RegExp(
      `(?:^|/)${path
        .replace(/^(?:\.*\/)+/, '')
        .split('*')
        .map(escapeRegex)
        .join('[^/]*')}$`,
    );
    return listing.filter((file) => end.test(file));
  };
  const loadedBy = (source: string, language: Language, from: string): string[] =>
    [...new Set(language.references?.(source))]
      .filter((path) => /^[^\0\n]{1,300}$/.test(path))
      .flatMap((path) => {
        // A bare module's name may be that of any file, or of one that comes with the language.
        const isBare = language !== shell && !path.startsWith('.');
        return find(path, from).filter(
          (file) =>
            !isBare ||
            isNearby(file) ||
            [from, ...plugins, '.'].some((folder) => join(folder, path) === file),
        );
      });
  // A guard names many files that it only protects, and seldom with their folder.
  const mentionedBy = (source: string, from: string): string[] =>
    mentionsIn(source).flatMap(({ path, hasFolder }) =>
      find(path, from).filter((file) =>
        languageOfName(file)
          ? (hasFolder && !path.startsWith('*')) || isNearby(file)
          : isNearby(file) && !NO_RULES.test(file) && !path.includes('*'),
      ),
    );
  const lines = [
    command ?? [],
    registrations.map((each) => [each.command, ...(each.args ?? []).map(shellQuoted)].join(' ')),
  ].flat();
  const closure = (usedBy: (source: string, language: Language, from: string) => string[]): string[] => {
    const readable = (source: string, language: Language, from: string): string[] =>
      usedBy(source, language, from).filter((file) => canRead(root, hook, file));
    const files = new Set([...started, ...lines.flatMap((line) => readable(line, shell, '.'))]);
    // A Set also visits what is added on the way.
    for (const file of files) {
      const source = isDependency(`/${file}`) ? '' : sourceOf(root, file);
      const language = languageOfFile(root, hook, file, source);
      for (const path of language ? readable(source, language, dirname(file)) : []) files.add(path);
    }
    return [...files];
  };
  return {
    started,
    all: closure((source, language, from) => [
      ...loadedBy(source, language, from),
      ...mentionedBy(source, from),
    ]),
    get loaded() {
      return closure(loadedBy);
    },
  };
}

/** Whether this is a file that the hook could read in its sandbox. hookgold reads no other on its behalf. */
export function canRead(root: string, { secrets }: Hook, file: string): boolean {
  const real = realPath(join(root, file));
  if (real === undefined || !isFile(real)) return false;
  if (!isWithin(real, root)) return isDependency(`/${file}`);
  const path = relative(root, real);
  return !/^\.(?:env|git\/)/.test(path) && !secrets.some((secret) => isWithin(path, secret));
}

/** The repository's files, without its dependencies and its cases. */
export function repositoryFiles(root: string): string[] {
  return glob.sync('**', {
    cwd: root,
    dot: true,
    deep: 10,
    followSymbolicLinks: false,
    suppressErrors: true,
    ignore: NOT_SEARCHED,
  });
}

/** The language of one of a hook's files: by its name, its first line, or the interpreter that it is handed to. */
export function languageOfFile(root: string, hook: Hook, file: string, source: string): Language | undefined {
  return languageOf(file, source) ?? startedLanguage(root, hook, file);
}

// Whatever looks like a file's name, outside comments, in any language and in any string.
function mentionsIn(source: string): { path: string; hasFolder: boolean }[] {
  const code = source.replaceAll(/(?:^|\s)(?:#(?![!{])|\/\/ ).*|^\s*\/\/.*/gm, '');
  const modules = [...code.matchAll(/\s-m\s+([\w.]+)/g)].flatMap(([, name = '']) =>
    ['.py', '/__main__.py', '/__init__.py'].map((end) => ({
      path: name.replaceAll('.', '/') + end,
      hasFolder: true,
    })),
  );
  const names = [...code.matchAll(/[\w@.*/$-]+/g)].flatMap(({ 0: word, index }) => {
    if (word.length > 300 || !/[\w*]\.(?:[a-z]{1,4}|jsonc)$/.test(word)) return [];
    const isJoined = /(?:join|resolve|Path)\([^[\]]*,\s*['"]$|\/\s*['"]$/.test(
      code.slice(Math.max(index - 120, 0), index),
    );
    const path = word.replace(/^.*\$\w*\/?|^\/+/, '');
    // In code, `a.b` is mostly a property.
    return path !== '' && (word.includes('/') || /['"`\s]/.test(code[index + word.length] ?? ' '))
      ? { path, hasFolder: word.includes('/') || isJoined }
      : [];
  });
  return firstOfEach([...modules, ...names], ({ path, hasFolder }) => `${hasFolder} ${path}`);
}

function startedLanguage(root: string, hook: Hook, file: string): Language | undefined {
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
