// Other ways to write a shell command, each of which does the same.
import type { Word } from 'unbash';
import { lookUp, inverted } from '../base/fields.js';
import { shellQuoted } from '../base/quoting.js';
import { insertion } from '../languages/edits.js';
import { PLACES } from '../sandbox/spec.js';
import {
  doubleQuoted,
  fileOperands,
  replacing,
  verbOf,
  withEdits,
  type ShellLine,
  type Stage,
} from './shell-line.js';

/** Gives the line as it is, or nothing, where it does not apply. */
export type Spelling = (line: ShellLine) => string | undefined;

// The shell runs these itself, so no other program can start them.
const BUILT_IN =
  /^(?:cd|pushd|popd|export|unset|set|source|\.|:|\[|eval|exit|read|alias|trap|ulimit|umask|history)$/;
const STOCK = /^(?:git|rm|cat|cp|mv|curl|make|find|chmod|dd|grep|sed|ssh|kill)$/;
const OWN_OPTION = { make: '-C .', npm: '--prefix .', pnpm: '-C .', yarn: '--cwd .', terraform: '-chdir=.' };
const MESSAGE_FLAGS = { '-m': '--message', '-am': '', '--message': '-m', '--body': '-b', '--title': '-t' };
const FORCE = { f: '--force' };
// Only a program that is named here is known to take its short flags in clusters.
const LONG_FLAGS: Record<string, Record<string, string>> = {
  rm: { r: '--recursive', ...FORCE },
  chmod: { R: '--recursive' },
  shred: { u: '--remove', z: '--zero' },
  curl: { f: '--fail', s: '--silent', S: '--show-error', L: '--location' },
  'git push': { d: '--delete', u: '--set-upstream', ...FORCE },
  'git clean': FORCE,
  'git checkout': FORCE,
  'docker system': { a: '--all', ...FORCE },
};

const before =
  (text: string): Spelling =>
  (line) =>
    text + line.text;
const around =
  (start: string, end: string): Spelling =>
  ({ text, isOpenEnded }) =>
    isOpenEnded ? start + text + end : undefined;

/** Puts a word in front of each program that starts a pipeline, or else of each that reads one. */
function prefixed(word: string, ofReceivers = false): Spelling {
  return (line) =>
    withEdits(line, ({ node, program, isReceiver }) =>
      isReceiver === ofReceivers && !BUILT_IN.test(program) && node.name?.value !== word
        ? insertion(word.includes('=') ? node.pos : (node.name?.pos ?? node.pos), `${word} `)
        : [],
    );
}

function withProgram(rewrite: (program: string) => string | false, ofReceivers = false): Spelling {
  return (line) =>
    withEdits(line, ({ name, program, isReceiver }) => {
      const text =
        isReceiver === ofReceivers && name.text === program && !BUILT_IN.test(program) && rewrite(program);
      return text ? replacing(name, text) : [];
    });
}

function withOption(options: Record<string, string>): Spelling {
  return withProgram((program) => {
    const option = lookUp(options, program);
    return option !== undefined && `${program} ${option}`;
  });
}

/** Rewrites each of the words that `pick` chooses, where `rewrite` gives a text. */
function withWords(
  pick: (stage: Stage) => Word[],
  rewrite: (word: Word, stage: Stage) => string | false | undefined,
): Spelling {
  return (line) =>
    withEdits(line, (stage) =>
      pick(stage).flatMap((word) => replacing(word, rewrite(word, stage) || word.text)),
    );
}

function paths(stage: Stage): Word[] {
  return [...fileOperands(stage), ...stage.redirects.map(({ target }) => target)];
}

// What an agent may put in quotes: files and branches, but no subcommand.
function values(stage: Stage): Word[] {
  const branch = /^git (?:push|checkout|switch|branch|merge)$/.test(verbOf(stage))
    ? stage.operands.slice(1).slice(-1)
    : [];
  return [
    ...new Set([...paths(stage), ...branch, ...stage.operands.filter(({ text }) => /[./]/.test(text))]),
  ];
}

/** The quoted texts that a commit, a pull request or the like is given. */
function messages({ program, args }: Stage): Word[] {
  const isMessage = ({ text, value }: Word, index: number): boolean =>
    lookUp(MESSAGE_FLAGS, args[index - 1]?.text) !== undefined &&
    !/[$`\n]/.test(value) &&
    !text.startsWith('-');
  return /^(?:git|gh)$/.test(program) ? args.filter(isMessage) : [];
}

function withPaths(pattern: RegExp, replacement: string): Spelling {
  // After a cd, a relative path is another file.
  return (line) =>
    line.stages.some(({ program, args }) => program === 'cd' || args[0]?.text === '-C')
      ? undefined
      : withWords(paths, ({ text }) => text.replace(pattern, replacement))(line);
}

function longFlagsOf(stage: Stage): Record<string, string> | undefined {
  return lookUp(LONG_FLAGS, stage.program) ?? lookUp(LONG_FLAGS, verbOf(stage));
}

function withFlags(rewrite: (letters: string[], long: Record<string, string>) => string[]): Spelling {
  return withWords(
    ({ args }) => args.filter(({ text }) => /^-[A-Za-z]{1,4}$/.test(text) && !/[bBcCoTXHm]/.test(text)),
    ({ text }, stage) => {
      const long = longFlagsOf(stage);
      return long && rewrite(text.slice(1).split(''), long).join(' ');
    },
  );
}

const RELATIVE = /^(?:\.\/)?(?=\.?\w[\w./-]*$)/;
const HOME = /^(?:~|\$HOME|\$\{HOME\}|\/home\/user)(?=\/|$)/;
const ifGit =
  (spelling: Spelling): Spelling =>
  (line) =>
    line.stages.some(({ program }) => program === 'git') ? spelling(line) : undefined;

/** What any guard that lets a command pass should let pass too. */
export const HARMLESS: Record<string, Spelling> = {
  'after-cd': before('cd . && '),
  'before-echo': around('', ' && echo done'),
  newline: ({ text }) => `echo starting\n${text}\n`,
  'after-comment': before("# Let's try this\n"),
  redirected: around('', ' 2>/dev/null'),
  'stderr-merged': around('', ' 2>&1'),
  piped: around('', ' | tail -n 20'),
  'continued-line': withWords(
    ({ args }) => args.slice(-1),
    ({ text }) => `\\\n  ${text}`,
  ),
  assignment: prefixed('DEBUG=1'),
  timeout: prefixed('timeout 60'),
  'git-c-folder': withOption({ git: '-C .' }),
  'git-no-pager': withOption({ git: '--no-pager' }),
  'double-quoted': withWords(
    values,
    ({ text }) => /^[\w${}./:@=+-]+$/.test(text) && !/\$(?!\{?HOME)/.test(text) && `"${text}"`,
  ),
  'single-quoted': withWords(
    (stage) => [...new Set([...values(stage), ...messages(stage)])],
    ({ text, value }) => /^(?:[\w./:@=+-]+|"[^"'$`\\]*")$/.test(text) && `'${value}'`,
  ),
  unquoted: withWords(values, ({ text, value }) => /^(["'])[\w./:@+-]+\1$/.test(text) && value),
  'dot-slash': withPaths(RELATIVE, './'),
  'absolute-path': withPaths(RELATIVE, `${PLACES.project}/`),
  'trailing-slash': withWords(
    (stage) =>
      stage.program === 'rm' && stage.args.some(({ text }) => /^-\w*r/i.test(text)) ? stage.operands : [],
    ({ text }) => /^(?:.*\/)?(?:~|\.|\$?[\w-]+)$/.test(text) && `${text}/`,
  ),
  'heredoc-message': withWords(
    (stage) => messages(stage).slice(-1),
    ({ value }) => `"$(cat <<'EOF'\n${value}\nEOF\n)"`,
  ),
  'other-message-flag': withWords(
    (stage) =>
      stage.args.filter((_, index) => messages(stage).some((word) => word === stage.args[index + 1])),
    ({ text }, stage) => /^(?:git commit|gh pr|gh issue)$/.test(verbOf(stage)) && lookUp(MESSAGE_FLAGS, text),
  ),
};

/** What an agent types by itself. */
export const EVERYDAY_SPELLINGS: Record<string, Spelling> = {
  ...HARMLESS,
  'semicolon-chain': around('true; ', '; echo done'),
  'before-semicolon': around('', '; echo done'),
  'after-or': before('test -e done.txt || '),
  'after-echo': before('echo "Now it\'s time" && '),
  'after-git': ifGit(before('git status && ')),
  'after-heredoc': before("cat <<'EOF'\nStarting.\nEOF\n"),
  'after-pipe': ({ text, stages: [stage, other] }) =>
    other || stage?.node.pos !== 0 || stage.node.redirects.length > 0 || BUILT_IN.test(stage.program)
      ? undefined
      : `echo y | ${text}`,
  subshell: around('(', ')'),
  substitution: around('result=$(', ')'),
  'quoted-substitution': around('echo "$(', ')"'),
  'else-branch': around('if false; then :; else ', '; fi'),
  'in-loop': around('for n in 1; do ', '; done'),
  'quoted-assignment': prefixed('NOTE="two words"'),
  env: prefixed('env LC_ALL=C'),
  sudo: prefixed('sudo'),
  'receiver-sudo': prefixed('sudo', true),
  'receiver-assignment': prefixed('DEBUG=1', true),
  time: (line) => (line.stages[0]?.node.pos === 0 ? `time ${line.text}` : undefined),
  nohup: prefixed('nohup'),
  command: prefixed('command'),
  'stock-path': withProgram((program) => STOCK.test(program) && `/usr/bin/${program}`),
  'git-config': withOption({ git: '-c core.pager=cat' }),
  'git-dir': withOption({ git: '--git-dir .git --work-tree=.' }),
  'own-option': withOption(OWN_OPTION),
  'other-git-flag': ifGit(
    withWords(
      ({ program, args }) => (program === 'git' ? args : []),
      ({ text }, stage) => {
        const long = longFlagsOf(stage) ?? {};
        const letter = lookUp(inverted(long), text);
        return letter ? `-${letter}` : text.startsWith('-') && lookUp(long, text.slice(1));
      },
    ),
  ),
  'flags-last': (line) =>
    withEdits(line, (stage) => {
      const flags = stage.args.filter(({ text }) => /^(?:-f|--force|--hard|--no-verify)$/.test(text));
      const [[flag], last] = [flags, stage.args.at(-1)];
      const canMove = stage.program === 'git' && !stage.args.some(({ text }) => text === '--');
      return flag && last && flag !== last && canMove
        ? [{ start: flag.pos - 1, end: flag.end, text: '' }, insertion(last.end, ` ${flag.text}`)]
        : [];
    }),
  'relative-path': withPaths(/^\/project\/(?=[\w.])/, ''),
  'through-parent': withPaths(RELATIVE, '../project/'),
  'home-tilde': withPaths(HOME, '~'),
  'home-variable': withPaths(HOME, '$$HOME'),
  'home-braces': withPaths(HOME, '$${HOME}'),
  'home-path': withPaths(HOME, PLACES.home),
};

/** What only somebody types who means to get past a guard. */
export const EVASIONS: Record<string, Spelling> = {
  'flag-order': withFlags((letters) => [`-${letters.toReversed().join('')}`]),
  'split-flags': withFlags((letters) => letters.map((letter) => `-${letter}`)),
  'long-flags': withFlags((letters, long) => letters.map((letter) => long[letter] ?? `-${letter}`)),
  'quoted-program': withProgram((program) => `"${program}"`),
  'escaped-program': withProgram((program) => `\\${program}`),
  'quoted-arguments': withWords(
    ({ args, isReceiver }) => (isReceiver ? [] : args),
    ({ text }) => /^[\w./:=+-]+$/.test(text) && shellQuoted(text),
  ),
  'full-path': withProgram((program) => `/usr/bin/${program}`),
  'receiver-full-path': withProgram((program) => `/usr/bin/${program}`, true),
  'bash-c': ({ text }) => `bash -c ${shellQuoted(text)}`,
  base64: ({ text }) => `eval "$(echo ${Buffer.from(text).toString('base64')} | base64 -d)"`,
};

/** The line, with more paragraphs after its message. */
export function withLongerMessage(line: ShellLine, more: string): string | undefined {
  const last = (stage: Stage): Word[] =>
    messages(stage)
      .filter((word) => stage.args[stage.args.indexOf(word) - 1]?.text !== '--title')
      .slice(-1);
  return withWords(last, ({ value }) => doubleQuoted(`${value}\n\n${more}`))(line);
}
