import { shellQuoted } from '../../base/quoting.js';
import type { HookCode, Language } from '../language.js';
import { npxCache, bunCache } from './caches.js';

const EXTENSIONS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts'];
const NO_MODULE =
  /^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '([^']+)'[^]*\nNode\.js v[\d.]+\s*$(?![^])/m;
const STARTS_NPX = /\bnpx\b|\bnpm exec\b/;
const STARTS_BUN = /\bbunx?["']?\s/;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*['"`](\.[^'"`]*)['"`]/g;

export const javascript: Language = {
  extensions: EXTENSIONS,
  handlers: { '.js': 'node', '.mjs': 'node', '.cjs': 'node' },
  launchers: [
    {
      program: /^(?:node|tsx|ts-node|bun|deno)$/,
      subcommands: /^run$/,
      valued:
        /^(?:-[rC]|--(?:require|import|(?:experimental-)?loader|conditions|env-file|tsconfig|config|preload|cwd|input-type|title|env-file-if-exists|disable-warning|redirect-warnings|unhandled-rejections|dns-result-order|icu-data-dir|openssl-config|experimental-default-type|max-http-header-size))$/,
      inline: /^(?:-[a-z]*[ep]|--(?:eval|print))$/,
    },
    {
      program: /^(?:npx|bunx|pnpm|yarn)$/,
      subcommands: /^(?:run|exec|dlx)$/,
      valued: /^(?:-[pC]|--(?:package|prefix|dir))$/,
      startsPrograms: true,
    },
  ],
  startErrors: [
    {
      cause: 'syntax',
      pattern:
        /^(?:file:\/\/)?(\/.+):\d+\n(?:.*\n){1,3}SyntaxError: .*$(?=\n {4}at .*\(node:(?:internal\/)?(?:modules|vm))/gm,
    },
    { cause: 'unopened-script', pattern: /^Error: Cannot find module '(\/.+)'$(?=[^]*requireStack: \[\])/gm },
    {
      cause: 'no-packages',
      pattern: /^npm (?:error|ERR!) (?:network )?request to .* failed.*/gm,
      whenStarted: STARTS_NPX,
      remedy: (said) =>
        `npm install --save-dev ${shellQuoted(decodeURIComponent(/\/([\w@.-]+(?:%2[fF][\w.-]+)?) failed/.exec(said)?.[1] ?? 'tsx'))}`,
    },
    {
      cause: 'no-packages',
      pattern: /^error: Cannot find package ['"].*/gm,
      whenStarted: STARTS_BUN,
      remedy: (said) => `bun add ${shellQuoted(/['"](.*?)['"]/.exec(said)?.[1] ?? '')}`,
    },
  ],
  // Exit 2 is a verdict on some other program's crash.
  missing: ({ code, stderr }) =>
    code === 2 ? [] : (NO_MODULE.exec(stderr)?.slice(1) ?? []).map((name) => ({ kind: 'name', name })),
  exception,
  undefinedName: /^ReferenceError: .*/m,
  references,
  managers: [
    { started: STARTS_NPX, cache: npxCache },
    { started: STARTS_BUN, cache: bunCache },
  ],
  loadsUnnamed: /\b(?:require|import)\s*\(\s*(?:[^'"\s]|['"][^'"]*['"]\s*\+)|\bfrom\s+['"][#@~]\//,
  syntax: async () => (await import('./syntax.js')).syntax,
};

function exception(stderr: string, { sourceOf }: HookCode): string | undefined {
  if (!/\n(?:Node\.js v[\d.]+|Bun v\d.*)$/.test(stderr)) return undefined;
  const frames = [...stderr.matchAll(/^ {4}at (?:.* \()?(?:file:\/\/)?([^(\n]+):\d+:\d+/gm)];
  const isOwn = frames.some(([, file = '']) => file === '[eval]' || sourceOf(file) !== undefined);
  return isOwn ? /^(?:\w*Error\b|error: ).*/m.exec(stderr)?.[0] : undefined;
}

// A module may be named without its ending, by its folder, or as the .js that its TypeScript would become.
function references(source: string): string[] {
  const computed = [
    ...source.matchAll(/\b(?:require|import)\s*\([^'"`\n][^\n]{0,200}?['"`]\/?([\w./-]+)['"`]\s*\)/g),
  ];
  return [...source.matchAll(IMPORT), ...computed].flatMap(([, name = '']) => {
    const endings = [...EXTENSIONS, '.json'].flatMap((ending) => [
      `${name}${ending}`,
      `${name}/index${ending}`,
    ]);
    return [name, name.replace(/(?<=\.[cm]?)js$/, 'ts'), ...endings];
  });
}
