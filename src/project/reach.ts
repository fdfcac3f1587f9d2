// Whether a change can affect any hook, told without loading the project.
// A wrong yes costs time and a wrong no is a false green, so doubt means yes.
import { readdirSync } from 'node:fs';
import { ROOT_VARIABLE } from '../agents/root-variable.js';
import { isWithin, orNothing } from '../base/paths.js';
import { CASE_TABLE, EVALS } from '../corpus/layout.js';

/** The text of the files under these top-level names, apart from those that `UNREAD` matches. */
export type TextOf = (names: string[]) => string;

const ANYWHERE =
  /\.(?:sh|bash|zsh)$|(?:^|\/)(?:package(?:-lock)?\.json|[\w-]+\.lock|pnpm-lock\.yaml|pyproject\.toml|requirements.*\.txt|\.gitattributes|\.gitmodules|\.[\w-]+-versions?|\.nvmrc)$/;
const MODULE = /\.(?:[cm]?[jt]sx?|json|py|rb|pl|pm)$/;
// An import of a package by name may lead anywhere in a workspace.
const IMPORTS =
  /\brequire\s*\(\s*['"](?!node:|\.|(?:fs|path|os|child_process|crypto|util)['"])|\bfrom\s+['"](?!node:|\.)|\bsys\.path\b|\bimportlib\b/;
// The whole repository is copied in, or is searched.
const TOP = String.raw`(?:${ROOT_VARIABLE}\}?|/repo|\.\./\.\.)"?`;
const EVERYTHING = new RegExp(
  String.raw`"include"\s*:\s*\[[^\]]*"\./?"|(?:\binclude["']? *:.*[[,]|^ *-) *["']?\./?["']? *(?:[,\]#]|\r?$)|${TOP}(?:/\*|/?"?[ \t]*(?:$|[|;]))`,
  'm',
);

// A path goes from the repository's root to a name that is worked out.
const TOP_IN_CODE = String.raw`(?:${ROOT_VARIABLE}['"\])]*(?!["']?/)|['"]\.\.['"], *['"]\.\.['"]|parents\[\d\]|(?:\.parent){3})`;
const COMPUTED = new RegExp(String.raw`${TOP}/"?[\w-]*[{$]|${TOP_IN_CODE} *[,/] *[a-z\x60]`, 'i');

const MEDIA = 'png jpg jpeg gif webp ico pdf zip gz tgz xz jar mp3 mp4 mov wav aiff ogg woff woff2 ttf otf';

/** What a table holds if it has a setting that can name the repository's files. Only then is it read. */
export const TABLE_SETTING = '(include|plugin_root|env)["\']? *:';

/** Prose, media, and the parts of a case that name files of its own and not of the repository. */
export const UNREAD = [
  ...['md', ...MEDIA.split(' ')].map((ending) => `**/*.${ending}`),
  ...['input.json', 'input.txt', 'expected.json', CASE_TABLE, 'fixture/**', 'home/**'].map(
    (name) => `${EVALS}/**/${name}`,
  ),
  `${EVALS}/results/**`,
];

/** Whether any of these paths, from the root, is in one of the hooks' top-level `folders` or is named there, directly or through other files. */
export function canAffectHooks(root: string, paths: string[], folders: string[], textOf: TextOf): boolean {
  const tops = paths.map((path) => path.split('/')[0] ?? '');
  if (paths.length === 0) return false;
  if (paths.some((path) => folders.some((folder) => isWithin(path, folder)) || ANYWHERE.test(path)))
    return true;

  let unreached = [...new Set([...readdirSync(root), ...tops])].filter(
    (name) => !folders.includes(name) && !['.git', 'node_modules'].includes(name),
  );
  for (let reached = folders; reached.length > 0;) {
    const whole = orNothing(() => textOf(reached));
    // It is too much to read.
    if (whole === undefined) return true;
    const text = whole
      .replaceAll(/^\s*(?:#(?!!)|\/\/).*/gm, '')
      .replaceAll(/^\{.*"input".*/gm, settingsOfLine);
    if (
      EVERYTHING.test(text) ||
      COMPUTED.test(text) ||
      (IMPORTS.test(text) && paths.some((path) => MODULE.test(path)))
    )
      return true;
    const extensions = endingsIn(text);
    if (paths.some((path) => extensions.some((extension) => path.endsWith(extension)))) return true;
    reached = unreached.filter(
      (name) => isNamed(name, text) || extensions.some((extension) => name.endsWith(extension)),
    );
    if (reached.some((name) => tops.includes(name))) return true;
    unreached = unreached.filter((name) => !reached.includes(name));
  }
  return false;
}

function settingsOfLine(line: string): string {
  return line.match(/"(?:include|plugin_root|env)"\s*:\s*(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*")/g)?.join(' ') ?? '';
}

// A module is imported without its extension.
function isNamed(name: string, text: string): boolean {
  const word = (name.replace(MODULE, '') || name).replaceAll(/[^\w]/g, '\\$&');
  return new RegExp(`(?<![\\w-])${word}(?![\\w-])`).test(text);
}

/** The endings of files whose names the code leaves open, as in `*.rules` and `$name.txt`. */
export function endingsIn(text: string): string[] {
  const open = /(?:(?<![.\\\])])\*|\$\w+"?|\{\w+\}"?|\+ ?['"]|%s)(\.[a-z]\w{0,5})(?=["'`\s;)]|$)/g;
  return [...new Set([...text.matchAll(open)].map(([, ending = '']) => ending))];
}
