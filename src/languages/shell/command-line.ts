// Which commands a piece of shell runs, and with which words. Nothing else in hookgold parses shell.
import { forEachChild, parse, type CommandArgument, type SyntaxNode, type WordPart } from 'unbash';
import { lookUp } from '../../base/fields.js';
import { escapeRegex } from '../../base/regex.js';

/** The value of a variable; undefined if it cannot be known here. */
export type Variables = (name: string) => string | undefined;

export interface Expanded {
  /** Undefined if it depends on something unknown. */
  text: string | undefined;
  /** The values that stand outside quotes, and so are split at a space. */
  unquoted: string[];
}

/** Stands for `$(git rev-parse --show-toplevel)` among the variables. */
export const GIT_TOP = 'git top';

const WRAPPERS: Record<string, RegExp> = {
  env: /^-[uC]$/,
  sudo: /^-[ugC]$/,
  timeout: /^-[sk]$/,
  nice: /^-n$/,
  xargs: /^-[IndPL]$/,
  exec: /^-a$/,
  command: /^$/,
  nohup: /^$/,
  time: /^$/,
};

export function nodesOf(source: string): SyntaxNode[] {
  return descendants(parse(source));
}

function descendants(node: SyntaxNode, all: SyntaxNode[] = []): SyntaxNode[] {
  all.push(node);
  forEachChild(node, (child) => void descendants(child, all));
  return all;
}

/** The words of each simple command, also of those in `$(…)`, without leading assignments and redirections. */
export function simpleCommands(source: string): CommandArgument[][] {
  return commandsAmong(nodesOf(source));
}

function commandsAmong(nodes: SyntaxNode[]): CommandArgument[][] {
  return nodes.flatMap((node) => (node.type === 'Command' && node.name ? [[node.name, ...node.args]] : []));
}

/** A word without its quotes. Variables are left as written. */
export function unquoted(word: CommandArgument): string {
  return word.type === 'Word' ? word.value : word.text;
}

/** The command that `env`, `sudo`, `timeout 5` and the like go on to run. */
export function unwrapped(words: CommandArgument[]): CommandArgument[] {
  const texts = words.map(unquoted);
  const valued = lookUp(WRAPPERS, texts[0]?.replace(/^\/usr\/bin\//, ''));
  // `command -v x` only looks for x.
  if (!valued || /^command -[vV]/.test(texts.join(' '))) return words;
  const start = texts.findIndex(
    (text, index) =>
      index > 0 && !/^(?:-|\d|[A-Za-z_]\w*=)/.test(text) && !valued.test(texts[index - 1] ?? ''),
  );
  return start < 0 ? [] : unwrapped(words.slice(start));
}

/** The operands of file tests, as in `[ -x FILE ]`. */
export function testedFiles(source: string): string[] {
  const isFileTest = (text = ''): boolean => /^-[efrsx]$/.test(text);
  return [
    ...allNodes(source).flatMap((node) =>
      node.type === 'TestUnary' && isFileTest(node.operator) ? node.operand.value : [],
    ),
    ...commandsRun(source)
      .map((words) => words.map(unquoted))
      .filter(([program]) => program === '[' || program === 'test')
      .flatMap((texts) => texts.filter((_, index) => isFileTest(texts[index - 1]))),
  ];
}

export function expand(word: CommandArgument, variables: Variables): Expanded {
  const outside: string[] = [];
  const joined = (parts: readonly WordPart[], isQuoted: boolean): string | undefined => {
    const texts = parts.map((part) => ofPart(part, isQuoted));
    return texts.includes(undefined) ? undefined : texts.join('');
  };
  const ofPart = (part: WordPart, isQuoted: boolean): string | undefined => {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted')
      return part.value;
    if (part.type === 'DoubleQuoted') return joined(part.parts, true);
    const name = variableIn(part);
    const value = name === undefined ? undefined : variables(name);
    const operation = part.type === 'ParameterExpansion' ? part.operation : undefined;
    if (operation && !(operation.type === 'Default' && /[-=?]$/.test(operation.operator))) return undefined;
    if (operation && !value && !operation.operator.endsWith('?')) {
      const { parts, value: fallback } = operation.operand;
      return parts ? joined(parts, isQuoted) : fallback;
    }
    if (value && !isQuoted) outside.push(value);
    return value;
  };
  if (word.type !== 'Word') return { text: undefined, unquoted: [] };
  const text = word.parts ? joined(word.parts, false) : word.value;
  const home = word.text.startsWith('~/') ? variables('HOME') : undefined;
  return { text: home === undefined ? text : text && home + text.slice(1), unquoted: outside };
}

function variableIn(node: SyntaxNode): string | undefined {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  if (node.type === 'ParameterExpansion') return node.prefix || node.index ? undefined : node.parameter;
  if (node.type !== 'CommandExpansion' || !node.script) return undefined;
  const lines = commandsAmong(descendants(node.script)).map((words) => words.map(unquoted).join(' '));
  // What follows may only be a fallback, as in `… || pwd`.
  if (lines.length > 1 && !(lines.length === 2 && node.text.includes('||'))) return undefined;
  return lookUp({ 'git rev-parse --show-toplevel': GIT_TOP, pwd: 'PWD' }, lines[0]);
}

/** The line, with each expansion that `replace` gives a text for replaced by it. */
export function withVariables(source: string, replace: Variables): string {
  return expansionsIn(source).reduce((line, { name, text }) => {
    const value = replace(name);
    const whole = new RegExp(`${escapeRegex(text)}${/\w$/.test(text) ? '(?!\\w)' : ''}`, 'g');
    return value === undefined ? line : line.replaceAll(whole, () => value);
  }, source);
}

/** Whether it holds `$(…)` or backticks. */
export function hasSubstitution(source: string): boolean {
  return nodesOf(source).some(({ type }) => type === 'CommandExpansion');
}

/** The simple commands, with those of the line that `sh -c` is given in place of that command. */
export function commandsRun(source: string): CommandArgument[][] {
  return simpleCommands(source).flatMap((words) => {
    const inner = innerLine(words);
    return inner ? commandsRun(inner) : [words];
  });
}

function innerLine(words: CommandArgument[]): string | undefined {
  const [shell = '', ...rest] = unwrapped(words).map(unquoted);
  const flag = rest.findIndex((text) => /^-[a-z]*c$/.test(text));
  const isShell =
    /(?:^|\/)(?:ba|da|z)?sh$/.test(shell) && rest.slice(0, flag).every((text) => /^-|^pipefail$/.test(text));
  return isShell && flag >= 0 ? rest[flag + 1] : undefined;
}

// Also those of each line that `sh -c` is given.
export function allNodes(source: string): SyntaxNode[] {
  const nodes = nodesOf(source);
  return [
    ...nodes,
    ...commandsAmong(nodes)
      .flatMap((words) => innerLine(words) ?? [])
      .flatMap(allNodes),
  ];
}

function expansionsIn(source: string): { name: string; text: string }[] {
  return allNodes(source).flatMap((node) => {
    const name = node.type === 'ParameterExpansion' && node.operation ? undefined : variableIn(node);
    return name !== undefined && 'text' in node ? { name, text: node.text } : [];
  });
}
