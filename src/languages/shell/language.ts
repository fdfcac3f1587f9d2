import type { CommandArgument } from 'unbash';
import type { Ended, HookCode, Language, Missing } from '../language.js';
import { commandsRun, nodesOf, simpleCommands, unquoted, unwrapped } from './command-line.js';

// On the first line of `bash -c`, bash 3.2 gives no line number.
const NOT_FOUND =
  /^(.+?(?=: (?:line )?\d+: )|(?:\S*\/)?(?:ba)?sh): (?:(?:line )?(\d+): )?(?:exec: |\.: (?:cannot open )?|source: )?(.+?): (command not found|not found|No such file(?: or directory)?)$/gm;
const NOT_FOUND_BY_WRAPPER =
  /^(?:\/usr\/bin\/)?(?:xargs|env|timeout): (?:failed to run command )?['‘]?([^'’:\n]+)['’]?: No such file or directory$/m;
const NO_DATA = /^(?:[ef]?grep: |sed: (?:can't read|couldn't open file) )(.+): No such file or directory$/gm;
const SHELL_SAYS = String.raw`(?:\S*\/)?(?:ba)?sh: (?:(?:line )?\d+: )?(?:exec: .*|.*\/.*)`;

export const shell: Language = {
  extensions: ['.sh', '.bash'],
  handlers: { '.sh': 'bash' },
  launchers: [
    {
      program: /^(?:(?:ba|da)?sh|source|\.)$/,
      valued: /^(?:[-+][a-z]*[oO]|--(?:rcfile|init-file))$/,
      inline: /^-[a-z]*[cs]$/,
    },
  ],
  startErrors: [
    { cause: 'crlf', pattern: /^(.+?): (?:line )?\d+: .*(?:\r|\\r').*/gm },
    {
      cause: 'syntax',
      pattern:
        /^(.+?): (?:-c: )?line \d+: (?:syntax error(?! in expression|: (?:operand|invalid))|unexpected (?:EOF|token|argument)|conditional binary).*$/gm,
    },
    {
      cause: 'syntax',
      pattern: /^(.+?): \d+: (?:Syntax error: .*|set: Illegal option .*|Bad substitution)$/gm,
    },
    {
      cause: 'unopened-script',
      pattern:
        /^(?:\S*\/)?(?:da)?sh: 0: (?:cannot open|Can't open) (.+?)(?:: No such file.*|: Permission denied)?$/gm,
    },
    {
      cause: 'unopened-script',
      pattern:
        /^(?:\S*\/)?(?:ba)?sh: (?!(?:line )?\d+:)(.+): (?:No such file or directory|Is a directory)$/gm,
    },
    {
      cause: 'unopened-data',
      pattern: NO_DATA,
    },
    // The command itself, or the interpreter on its first line.
    {
      cause: 'not-executable',
      pattern: new RegExp(`^${SHELL_SAYS}: Permission denied$`, 'gm'),
    },
    {
      cause: 'not-started',
      pattern: new RegExp(
        `^(?:(?:/usr/bin/)?env: .*: No such file or directory|${SHELL_SAYS}: (?:not found|No such file or directory|cannot execute.*|.*bad interpreter.*))$`,
        'gm',
      ),
    },
  ],
  missing,
  references,
  loadsUnnamed:
    /(?:^|[\s;])(?:source|\.|exec|(?:ba)?sh|node|python3?) +"?(?:\S*\/)?\$[^\s/]*(?:\s|$)|\/\$\{?\w+\}?"?\.\w|PYTHONPATH=|NODE_PATH=/,
  syntax: async () => (await import('./syntax.js')).syntax,
};

function missing({ stderr }: Ended, { sourceOf, mentions, isOwnData }: HookCode): Missing[] {
  const byShell = [...stderr.matchAll(NOT_FOUND)].flatMap(
    ([said, file = '', line = '1', name = '', error = '']): Missing[] => {
      // An error that the hook passes on, from the user's own files, is not the hook's.
      const source = sourceOf(file);
      if (source === undefined) return [];
      if (name.startsWith('\uFEFF')) return [{ kind: 'byte-order-mark', name, file }];
      if (name === '[[' || name === 'source') return [{ kind: 'bash-syntax', name }];
      const isCertain = error.endsWith('not found') || said.includes(': .: ');
      return isCertain || startsFile(source.split('\n')[Number(line) - 1] ?? '')
        ? [{ kind: 'name', name }]
        : [];
    },
  );
  const patterns = [...stderr.matchAll(NO_DATA)].flatMap(([, name = '']): Missing[] =>
    isOwnData(name) && mentions(/grep (?:-\w+ )*-[a-zA-Z]*f /) ? [{ kind: 'name', name }] : [],
  );
  return [
    ...byShell,
    ...patterns,
    ...(NOT_FOUND_BY_WRAPPER.exec(stderr)?.slice(1) ?? []).map((name): Missing => ({ kind: 'name', name })),
  ];
}

// bash words a missing script, a missing sourced file, a failed cd and a failed redirection alike.
function startsFile(line: string): boolean {
  // The line may be from the middle of a compound command.
  const statement = line.replace(/^\s*(?:then|else|elif|do|[^\s()]+\))\s/, '');
  const programs = simpleCommands(statement).map(([name]) => name && unquoted(name));
  const opensFile = nodesOf(statement).some(
    (node) => node.type === 'Redirect' && !node.operator.endsWith('&') && node.target?.value !== '/dev/null',
  );
  return (
    programs.some((name) => name === 'source' || name === '.') || !(opensFile || programs.includes('cd'))
  );
}

function references(source: string): string[] {
  // What a variable or a substitution holds is unknown, so only what follows the last one counts.
  const tail = (word: CommandArgument): string => unquoted(word).replace(/^[^]*(?:[)}`=]|\$\w+)\/?/, '');
  const loaded = commandsRun(source).flatMap((all) => {
    const words = unwrapped(all);
    const texts = words.map(unquoted);
    const isSourced = texts[0] === 'source' || texts[0] === '.';
    const takesFile = /^(?:jq|[ef]?grep|[gm]?awk|sed)$/.test(texts[0] ?? '');
    return words.filter((_, index) =>
      index === 0
        ? texts[0]?.includes('/')
        : (isSourced && index === 1) ||
          (takesFile && /^(?:-[a-zA-Z]*f|--(?:from-)?file)$/.test(texts[index - 1] ?? '')),
    );
  });
  return loaded.map(tail);
}
