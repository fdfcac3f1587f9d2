// What Claude Code makes of a command line before it tries permission rules on it.
import { posix } from 'node:path';
import type { Command, SyntaxNode } from 'unbash';
import { lookUp } from '../../base/fields.js';
import { nodesOf, unquoted } from '../../languages/shell/command-line.js';
import { PLACES } from '../../sandbox/spec.js';

/** Each wrapper that it looks past, with those of its options that take a value. */
const HARMLESS_WRAPPERS = {
  time: /^$/,
  timeout: /^-[sk]$/,
  nice: /^-n$/,
  nohup: /^$/,
  stdbuf: /^-[ioe]$/,
  command: /^$/,
  builtin: /^$/,
  noglob: /^$/,
};
const WRAPPERS = {
  ...HARMLESS_WRAPPERS,
  ...Object.fromEntries('nocorrect setsid unshare taskset chrt flock'.split(' ').map((name) => [name, /^$/])),
  env: /^-[uC]$/,
  xargs: /^-[IndPL]$/,
  sudo: /^-[ugC]$/,
  doas: /^-u$/,
  exec: /^-a$/,
  ionice: /^-[cn]$/,
  watch: /^-n$/,
  strace: /^-[eo]$/,
};
const READERS = /^(?:cat|head|tail|grep|sed|awk|wc|ls|cd|base64|cp|mv)$/;
const WRITERS = /^(?:tee|touch|mkdir|rm|mv)$/;

export interface ReadLine {
  /** For each simple command, the texts that a deny or ask rule is tried on. */
  commands: string[][];
  /** The whole line, with one space round each operator and without redirections. */
  whole: string;
  hasPipe: boolean;
  reads: string[];
  writes: string[];
  /** Those of the writes that are by redirection. */
  redirects: string[];
}

/** With `byName`, a program that is given by its path is also known by its name. */
export function readLine(line: string, { byName = true } = {}): ReadLine {
  const nodes = nodesOf(line);
  const [fill, timed] = [fillerOf(nodes), timerOf(nodes)];
  const commands = commandsIn(nodes);
  const wordsOf = (command: Command): string[] =>
    wordsIn(command).map((word) => fill(unquoted(word), word.text));
  const written = (command: Command): string[] => wordsIn(command).map(({ text }) => fill(text));
  const redirected = (operator: RegExp): string[] =>
    nodes.flatMap((node) =>
      node.type === 'Redirect' && operator.test(node.operator) && node.target ? fill(node.target.value) : [],
    );
  const operands = commands.map((command) => filesIn(layersOf(wordsOf(command), WRAPPERS).at(-1) ?? []));
  const redirects = redirected(/^&?>[>|]?$/);
  const bare = nodes
    .filter(({ type }) => type === 'Redirect')
    .toSorted((a, b) => b.pos - a.pos)
    .reduce((text, { pos, end }) => text.slice(0, pos).trimEnd() + text.slice(end), line);
  return {
    commands: commands.map((command) =>
      [written(command), wordsOf(command)].flatMap((words) => [
        [...timed(command), ...assignmentsOf(command), ...words].join(' '),
        ...layersOf(words, WRAPPERS).flatMap(([program = '', ...rest]) =>
          [program, ...(byName ? [posix.basename(program)] : [])].map((name) => [name, ...rest].join(' ')),
        ),
      ]),
    ),
    whole: bare.replaceAll(/ *(\|\||&&|\|) */g, ' $1 ').trim(),
    hasPipe: nodes.some((node) => node.type === 'Pipeline' && node.commands.length > 1),
    reads: [...redirected(/^<$/), ...operands.flatMap(({ reads }) => reads)],
    redirects,
    writes: [...redirects, ...operands.flatMap(({ writes }) => writes)],
  };
}

/** For each command of a line, the texts of which an allow rule must fit one. Undefined if no pattern approves such a line. */
export function commandsToApprove(line: string): string[][] | undefined {
  // This is how a model writes a message of several lines, and it counts as plain text.
  const nodes = nodesOf(line.replaceAll(/\$\(cat <<'(\w+)'\n.*?\n\1\n\s*\)/gs, 'text'));
  const [fill, timed] = [fillerOf([]), timerOf(nodes)];
  const isOpaque = (node: SyntaxNode): boolean => {
    if (node.type === 'Statement') return node.background === true;
    if (node.type === 'HereDoc') return !node.delimiter?.quoted;
    if (node.type === 'Command')
      return (
        node.name?.value === 'eval' ||
        wordsIn(node).some(({ text }) => /[$`]|<\(/.test(fill(text.replaceAll(/'[^']*'/g, ''))))
      );
    return ['Subshell', 'BraceGroup', 'Function', 'Coproc'].includes(node.type);
  };
  if (nodes.some(isOpaque)) return undefined;
  return commandsIn(nodes).map((command) => {
    const words = wordsIn(command).map((word, at) => (at === 0 ? unquoted(word) : word.text));
    const assignments = assignmentsOf(command);
    const isPlain = assignments.every((text) =>
      /^(?:NODE_ENV|LANG|LC_\w+|TZ|TERM|NO_COLOR|FORCE_COLOR|CI)=/.test(text),
    );
    const layers = isPlain ? layersOf(words, HARMLESS_WRAPPERS) : [];
    const texts = [[...timed(command), ...assignments, ...words], ...layers].map((each) => each.join(' '));
    return texts.map((text) => text.replaceAll(/'[^']*'|[^']+/g, (part) => fill(part)));
  });
}

function commandsIn(nodes: SyntaxNode[]): Command[] {
  const unread = nodes.filter(({ type }) => type === 'Coproc');
  return nodes
    .filter((node) => node.type === 'Command')
    .filter(({ name, pos }) => name && !unread.some((node) => node.pos <= pos && pos < node.end));
}

// To the shell's parser, `time` is no command.
function timerOf(nodes: SyntaxNode[]): (command: Command) => string[] {
  const timed = new Set<SyntaxNode | undefined>(
    nodes.flatMap((node) =>
      node.type === 'Pipeline' && node.prefixes.some(({ type }) => type === 'Time') ? node.commands[0] : [],
    ),
  );
  return (command) => (timed.has(command) ? ['time'] : []);
}

function wordsIn({ name, args }: Command): Command['args'] {
  return name ? [name, ...args] : [];
}

function assignmentsOf({ prefix }: Command): string[] {
  return prefix.flatMap((node) => (node.type === 'Assignment' ? node.text : []));
}

// It fills in HOME, and the variables that the line itself sets to plain text.
function fillerOf(nodes: SyntaxNode[]): (text: string, written?: string) => string {
  const set = nodes.flatMap((node) => (node.type === 'Command' && !node.name ? assignmentsOf(node) : []));
  const known = {
    HOME: PLACES.home,
    ...Object.fromEntries(set.flatMap((text) => (/^\w+=[\w./-]+$/.test(text) ? [text.split('=')] : []))),
  };
  return (text, written = text) =>
    written.startsWith("'")
      ? text
      : text.replaceAll(
          /\$(?:(\w+)|\{(\w+)\})/g,
          (whole, bare, braced) => lookUp(known, bare ?? braced) ?? whole,
        );
}

// A command, and then what each of its wrappers goes on to run.
function layersOf(words: string[], wrappers: Record<string, RegExp>): string[][] {
  const program = posix.basename(words[0] ?? '');
  const valued = lookUp(wrappers, program);
  if (!valued || /^command -[vV]/.test(words.join(' '))) return [words];
  const isOwn = (text: string, at: number): boolean =>
    /^(?:-|\d|[A-Za-z_]\w*=)/.test(text) ||
    valued.test(words[at - 1] ?? '') ||
    (program === 'flock' && at === 1);
  const start = words.findIndex((text, at) => at > 0 && !isOwn(text, at));
  return [words, ...(start < 0 ? [] : layersOf(words.slice(start), wrappers))];
}

function filesIn([program = '', ...rest]: string[]): Pick<ReadLine, 'reads' | 'writes'> {
  const operands = rest
    .filter((text) => !text.startsWith('-'))
    .slice(/^(?:grep|sed|awk)$/.test(program) ? 1 : 0);
  if (program === 'cp') return { reads: operands.slice(0, -1), writes: operands.slice(-1) };
  const writes = WRITERS.test(program) || (program === 'sed' && rest.some((text) => text.startsWith('-i')));
  return {
    reads: READERS.test(program) ? operands.slice(0, program === 'mv' ? -1 : undefined) : [],
    writes: writes ? operands : [],
  };
}
