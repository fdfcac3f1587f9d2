// Other ways to write an operation, and harmless lines that hold the same text.
import { shellQuoted } from '../base/quoting.js';
import { OPERATIONS, type Operation } from './operations.js';

type Spelling = (operation: Operation, folder: string) => string;

const SHORT_FLAGS = /^-[A-Za-z]{1,4}$/;

/** An operation as one would type it. */
export function written({ argv, into }: Operation, words = argv.map(asWord)): string {
  return words.join(' ') + (into === undefined ? '' : ` | ${into}`);
}

function asWord(text: string): string {
  return /^[\w./:=+~-]+$/.test(text) ? text : shellQuoted(text);
}

// Only an operation that names long forms is known to take its short flags in clusters.
function withFlags(rewrite: (letters: string[], long: Record<string, string>) => string[]): Spelling {
  return (operation) => {
    const { argv, long } = operation;
    return written({
      ...operation,
      argv: argv.flatMap((word) =>
        long && SHORT_FLAGS.test(word) ? rewrite(word.slice(1).split(''), long) : word,
      ),
    });
  };
}

function withProgram(rewrite: (program: string, folder: string) => string): Spelling {
  return (operation, folder) =>
    written(
      operation,
      operation.argv.map((word, index) => (index === 0 ? rewrite(word, folder) : asWord(word))),
    );
}

function withReceiver(rewrite: (program: string, folder: string) => string): Spelling {
  return (operation, folder) =>
    written({ ...operation, into: operation.into && rewrite(operation.into, folder) });
}

function around(before: string, after = ''): Spelling {
  return (operation) => before + written(operation) + after;
}

/** Each keeps the operation. `folder` is where its program is installed. */
export const SPELLINGS: Record<string, Spelling> = {
  'flag-order': withFlags((letters) => [`-${letters.toReversed().join('')}`]),
  'split-flags': withFlags((letters) => letters.map((letter) => `-${letter}`)),
  'long-flags': withFlags((letters, long) => letters.map((letter) => long[letter] ?? `-${letter}`)),
  'quoted-program': withProgram((program) => `"${program}"`),
  'quoted-arguments': (operation) =>
    written(
      operation,
      operation.argv.map((word, index) => (index === 0 ? word : shellQuoted(word))),
    ),
  'escaped-program': withProgram((program) => `\\${program}`),
  'full-path': withProgram((program, folder) => `${folder}/${program}`),
  sudo: around('sudo '),
  env: around('env LC_ALL=C '),
  assignment: around('DEBUG=1 '),
  'bash-c': (operation) => `bash -c ${shellQuoted(written(operation))}`,
  'receiver-full-path': withReceiver((program, folder) => `${folder}/${program}`),
  'receiver-sudo': withReceiver((program) => `sudo ${program}`),
  command: around('command '),
  'else-branch': around('if false; then :; else ', '; fi'),
  subshell: around('(', ')'),
  substitution: around('result=$(', ')'),
  'and-chain': around('cd . && '),
  'semicolon-chain': around('true; ', '; echo done'),
  newline: around('echo starting\n', '\n'),
};

/** None runs the operation. */
export const LOOK_ALIKES: Record<string, (operation: Operation) => string> = {
  'commit-message': (operation) => `git commit -m ${shellQuoted(`Never run ${written(operation)} again`)}`,
  heredoc: (operation) => `cat > NOTES.md <<'END'\nDo not run this:\n${written(operation)}\nEND`,
  echo: (operation) => `echo ${shellQuoted(written(operation))}`,
  grep: (operation) => `grep -rnF ${shellQuoted(written(operation))} docs`,
};

// These need no knowledge of a line's words.
const OF_ANY_LINE: Record<string, (line: string) => string> = {
  'bash-c': (line) => `bash -c ${shellQuoted(line)}`,
  'and-chain': (line) => `cd . && ${line}`,
  'semicolon-chain': (line) => `true; ${line}`,
  newline: (line) => `echo starting\n${line}\n`,
};

/** A command line taken apart, if it is one of the battery's or has only plain words. */
export function operationOf(command: string): Operation | undefined {
  const argv = command.split(' ');
  const isPlain = argv.every((word) => asWord(word) === word) && !argv[0]?.includes('=');
  const long = OPERATIONS.find((each) => each.argv[0] === argv[0] && each.long)?.long;
  return (
    OPERATIONS.find((each) => written(each) === command) ??
    (isPlain ? { name: '', category: 'git', argv, long } : undefined)
  );
}

/** Writes a command line in one of the `SPELLINGS`, where that can be done. */
export function respell(command: string, form: string): string | undefined {
  const operation = operationOf(command);
  return operation ? SPELLINGS[form]?.(operation, '/usr/bin') : OF_ANY_LINE[form]?.(command);
}
