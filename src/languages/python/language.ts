import { shellQuoted } from '../../base/quoting.js';
import type { HookCode, Language } from '../language.js';
import { uvCache } from './uv.js';

const TRACEBACK = /^Traceback \(most recent call last\):\n {2}File "(.+)", line /gm;
const NO_MODULE = /^ModuleNotFoundError: No module named '([^']+)'\s*$(?![^])/m;
const STARTS_UV = /\buvx\b|\buv\b.{0,80}\brun\b/;
const UV_VALUED =
  /^(?:-[pw]|--(?:with(?:-requirements|-editable)?|python|project|directory|env-file|from|extra|group|package|index(?:-url)?|cache-dir|config-file))$/;

export const python: Language = {
  extensions: ['.py'],
  handlers: { '.py': 'python3' },
  launchers: [
    {
      program: /^python[\d.]*$/,
      valued: /^(?:-[a-zA-Z]*[XW]|--check-hash-based-pycs)$/,
      inline: /^-(?![XW])[a-zA-Z]*[cm]$|^-m\w/,
    },
    {
      program: /^(?:uvx?|poetry|pipenv|pipx)$/,
      subcommands: /^(?:run|tool)$/,
      valued: UV_VALUED,
      inline: /^(?:-m|--module)$/,
      startsPrograms: true,
    },
  ],
  startErrors: [
    {
      cause: 'syntax',
      pattern: /^ {2}File "(.+)", line \d+\n(?: {4}.*\n)*(?:Syntax|Indentation|Tab)Error: .*$/gm,
    },
    // A traceback would mean that Python was compiling something else.
    {
      cause: 'embedded-syntax',
      pattern:
        /(?<!(?:^Traceback.*|^ .*)\n)^ {2}File "<string>", line \d+\n(?: {4}.*\n)*(?:Syntax|Indentation|Tab)Error: .*$/gm,
    },
    { cause: 'unopened-script', pattern: /^\S*python[\d.]*: can't open file '(.+)': \[Errno \d+\].*$/gm },
    // The rest are uv's, which exits 2. Older releases write "Caused by", or draw a tree.
    { cause: 'unopened-script', pattern: /^error: Failed to spawn: `(.+)`\n +(?:cause|Caused by): .*$/gm },
    {
      cause: 'no-packages',
      pattern:
        /^(?:error:| +×) (?:Failed to (?:fetch|download|install|prepare|build|initialize cache)|Request failed|No solution found|No interpreter found|TOML parse error).*/gm,
      whenStarted: STARTS_UV,
      remedy: (_, script) => (script.endsWith('.py') ? `uv sync --script ${shellQuoted(script)}` : 'uv sync'),
    },
  ],
  // Exit 2 is a verdict on some other program's crash.
  missing: ({ code, stderr }) =>
    code === 2 ? [] : (NO_MODULE.exec(stderr)?.slice(1) ?? []).map((name) => ({ kind: 'name', name })),
  exception,
  undefinedName: /^NameError: .*/m,
  references,
  managers: [{ started: STARTS_UV, cache: uvCache }],
  noise:
    /^(?:Installed \d+ packages? in \S+|Using (?:CPython|Python) \d.*|Creating virtual environment at: .*|Reading inline script metadata from.*)\n/gm,
  loadsUnnamed: /\bsys\.path\b|\bimportlib\b|\brunpy\b|\b__import__\b/,
  syntax: async () => (await import('./syntax.js')).syntax,
};

function exception(stderr: string, { sourceOf }: HookCode): string | undefined {
  const traceback = [...stderr.matchAll(TRACEBACK)].at(-1);
  const file = traceback?.[1] ?? '';
  if (!traceback || !(/^<(?:string|stdin)>$/.test(file) || sourceOf(file) !== undefined)) return undefined;
  return /\n(\S.*)/.exec(stderr.slice(traceback.index))?.[1];
}

// In `from a import b`, b may be a module too. Importing a.b runs a's __init__.py.
function references(source: string): string[] {
  const names = (list: string): string[] => list.replaceAll(/#.*|\s+as\s+\w+/g, '').match(/[\w.]+/g) ?? [];
  const text = source.replaceAll(/\\\r?\n/g, ' ');
  const modules = [
    ...[...text.matchAll(/(?:^|[;:])[ \t]*import[ \t]+([^;\n]+)/gm)].flatMap(([, list = '']) => names(list)),
    ...[...text.matchAll(/\bfrom[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*\)|[^;\n]+)/g)].flatMap(
      ([, from = '', list = '']) => [from, ...names(list).map((name) => `${from}.${name}`)],
    ),
    ...[...text.matchAll(/\b(?:import_module|__import__)\(\s*['"]([\w.]+)/g)].map(([, name = '']) => name),
  ];
  return modules.flatMap((name) => {
    const parts = name.split('.').filter(Boolean);
    const paths = parts.map((_, index) => parts.slice(0, index + 1).join('/'));
    return paths.flatMap((path) => [`${path}.py`, `${path}/__init__.py`]);
  });
}
