// The faults that take one item out of a set of patterns, however the script writes that set.
import type { Command, SyntaxNode } from 'unbash';
import { droppedAlternatives } from '../alternatives.js';
import { droppedItems } from '../edits.js';
import type { Edit } from '../language.js';

// A bar in what these are given is a pipe, or prose.
const NO_REGEXES = /^(?:echo|printf|cat|awk|python3?|node|(?:ba)?sh|eval|trap)$/;
const MATCHERS = /^(?:e?grep|rg|sed)$/;

/** `command` is the innermost that holds the node. */
export function droppedPatterns(node: SyntaxNode, source: string, command: Command | undefined): Edit[] {
  if (node.type === 'CaseItem') return dropEach(node.pattern);
  if (node.type === 'ArrayValue') return dropEach(node.elements);
  if (node.type === 'For') return dropEach(node.wordlist ?? []);
  if (node.type === 'Command') return dropExpression(node);
  if (node.type === 'ExtendedGlob') return droppedAlternatives(node.text, node.pos, { groupsOnly: true });
  if (node.type === 'TestBinary' && node.operator === '=~')
    return droppedAlternatives(masked(node.right.text, /\\.|"(?:\\.|[^"])*"|'[^']*'/g), node.right.pos);
  return node.type === 'SingleQuoted' || node.type === 'DoubleQuoted'
    ? dropInQuotes(node, source, command)
    : [];
}

function dropEach(items: readonly { pos: number; end: number }[]): Edit[] {
  return droppedItems(items.map(({ pos, end }) => ({ start: pos, end })));
}

function dropExpression({ name, args }: Command): Edit[] {
  const edits = args.flatMap(({ text, pos }, index) =>
    text === '-e' ? { start: pos, end: args[index + 1]?.end ?? pos, text: '' } : [],
  );
  return MATCHERS.test(name?.value ?? '') && edits.length > 1 ? edits : [];
}

function dropInQuotes(
  node: Extract<SyntaxNode, { type: 'SingleQuoted' | 'DoubleQuoted' }>,
  source: string,
  command: Command | undefined,
): Edit[] {
  const program = command?.name?.value ?? '';
  if (NO_REGEXES.test(program)) return [];
  let text = source.slice(node.pos, node.end);
  for (const { type, pos, end } of node.type === 'DoubleQuoted' ? node.parts : []) {
    if (type !== 'Literal')
      text = text.slice(0, pos - node.pos) + 'x'.repeat(end - pos) + text.slice(end - node.pos);
  }
  if (program === 'jq') {
    return [...text.matchAll(/\b((?:test|match)\(")((?:\\.|[^"])*)"/g)].flatMap(
      ({ 1: call = '', 2: regex = '', index }) =>
        droppedAlternatives(masked(regex, /\\\\./g), node.pos + index + call.length),
    );
  }
  // Elsewhere a bar with a space on both sides, or doubled, is a pipe or an "or" of another language.
  if (!MATCHERS.test(program) && / \| |(?<!\\)\|\|/.test(text)) return [];
  const hasFlag = (flag: RegExp): boolean => command?.args.some((arg) => flag.test(arg.text)) ?? false;
  if (program === 'grep' && hasFlag(/^-[a-zA-Z]*F|^--fixed/)) return [];
  const basic =
    /^(?:grep|sed)$/.test(program) &&
    !hasFlag(program === 'sed' ? /^-[a-z]*[Er]|^--regexp-ext/ : /^-[a-zA-Z]*[EP]|^--(?:ext|perl)/);
  return droppedAlternatives(text.slice(1, -1), node.pos + 1, { groupsOnly: program === 'sed', basic });
}

function masked(text: string, literal: RegExp): string {
  return text.replaceAll(literal, ({ length }) => 'x'.repeat(length));
}
