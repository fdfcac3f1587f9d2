// Small faults in a shell script, from its syntax tree.
import { forEachChild, parse, type Command, type CompoundList, type SyntaxNode } from 'unbash';
import { lookUp } from '../../base/fields.js';
import type { Edit } from '../alternatives.js';
import type { Mutant } from '../language.js';
import { droppedPatterns } from './dropped-patterns.js';

type Operator = (node: SyntaxNode, source: string) => Edit[];

const OPERATORS: Operator[] = [
  changeExitCode,
  negateCondition,
  swapAndOr,
  deleteStatement,
  silenceHereDocument,
  moveMessage,
  flipDecision,
  flipBareDecision,
];
const OPPOSITES: Record<string, string> = {
  deny: 'allow',
  ask: 'allow',
  allow: 'deny',
  block: 'approve',
  approve: 'block',
};
const DECISION =
  /((?:permissionDecision|decision|behavior)\\?["']?\s*:\s*\\?["'])(deny|ask|allow|block|approve)\b/g;

export function mutantsOf(source: string): Mutant[] {
  const edits: Edit[] = [];
  const visit = (node: SyntaxNode, command?: Command): void => {
    // Offsets inside backticks are not those of the file.
    if (node.type === 'CommandExpansion' && node.text.startsWith('`')) return;
    const here = node.type === 'Command' ? node : command;
    edits.push(
      ...OPERATORS.flatMap((operator) => operator(node, source)),
      ...droppedPatterns(node, source, here),
    );
    forEachChild(node, (child) => visit(child, here));
  };
  visit(parse(source));
  const mutants = edits.toSorted((a, b) => a.start - b.start).map((edit) => applied(source, edit));
  return [...new Map(mutants.map((mutant) => [mutant.source, mutant])).values()].filter(
    (mutant) => mutant.source !== source,
  );
}

function applied(source: string, { start, end, text }: Edit): Mutant {
  const from = source.lastIndexOf('\n', start - 1) + 1;
  const to = source.includes('\n', end) ? source.indexOf('\n', end) : source.length;
  return {
    line: source.slice(0, start).split('\n').length,
    before: source.slice(from, to),
    after: source.slice(from, start) + text + source.slice(end, to),
    target: source.slice(start, end),
    source: source.slice(0, start) + text + source.slice(end),
  };
}

function isCommand(node: SyntaxNode, names: RegExp): node is Command {
  return node.type === 'Command' && names.test(node.name?.value ?? '');
}

// 2 becomes 1 as well as 0, since exit 1 is the usual way for a guard to stop blocking.
function changeExitCode(node: SyntaxNode): Edit[] {
  const [code] = isCommand(node, /^(?:exit|return)$/) ? node.args : [];
  if (!code) return [];
  const others = code.text === '0' ? ['2'] : code.text === '2' ? ['0', '1'] : ['0'];
  return others.map((text) => ({ start: code.pos, end: code.end, text }));
}

function negateCondition(node: SyntaxNode, source: string): Edit[] {
  let condition: { pos: number; end: number } | undefined;
  if (node.type === 'If' || node.type === 'Elif' || node.type === 'While')
    condition = node.clause.commands.at(-1)?.command;
  // With two commands, this is the same as swapping the operator.
  if (node.type === 'AndOr' && node.commands.length > 2) condition = node.commands[0];
  return condition
    ? [
        {
          start: condition.pos,
          end: condition.end,
          text: `! { ${source.slice(condition.pos, condition.end)}; }`,
        },
      ]
    : [];
}

function swapAndOr(node: SyntaxNode, source: string): Edit[] {
  if (isCommand(node, /^(?:\[|test)$/))
    return node.args
      .slice(1)
      .flatMap(({ text, pos, end }) =>
        /^-[ao]$/.test(text) ? { start: pos, end, text: text === '-a' ? '-o' : '-a' } : [],
      );
  const operands: readonly { pos: number; end: number }[] =
    node.type === 'AndOr' ? node.commands : node.type === 'TestLogical' ? node.operands : [];
  // An operator has no offset of its own; it is the first thing after its left operand.
  return operands.slice(0, -1).flatMap(({ end }) => {
    const [, gap, operator] = /^([\s\\]*)(&&|\|\|)/.exec(source.slice(end)) ?? [];
    return gap === undefined
      ? []
      : { start: end + gap.length, end: end + gap.length + 2, text: operator === '&&' ? '||' : '&&' };
  });
}

function deleteStatement(node: SyntaxNode, source: string): Edit[] {
  const statements: CompoundList['commands'] =
    node.type === 'Script' || node.type === 'CompoundList' ? node.commands : [];
  // A here-document's body lies outside its statement, and would be left behind as code.
  const isDeletable = (command: SyntaxNode): boolean =>
    ['Command', 'Pipeline', 'AndOr'].includes(command.type) &&
    !/(?<!<)<<(?!<)|^(?::|true|set [-+].*)$/.test(source.slice(command.pos, command.end));
  return statements
    .filter(
      ({ command }, index) =>
        isDeletable(command) &&
        !(node.type === 'Script' && index === statements.length - 1 && isRedundantExit(statements, source)),
    )
    .map(({ command }) => ({ start: command.pos, end: command.end, text: ':' }));
}

// Its command becomes `:`, which keeps the body and ignores it.
function silenceHereDocument(node: SyntaxNode): Edit[] {
  const document =
    node.type === 'Command' ? node.redirects.find(({ type }) => type === 'HereDoc') : undefined;
  return document && node.pos < document.pos ? [{ start: node.pos, end: document.pos, text: ': ' }] : [];
}

// `:` in place of a last `exit 0` is the same script.
function isRedundantExit(statements: CompoundList['commands'], source: string): boolean {
  const last = statements.at(-1)?.command;
  return last !== undefined && source.slice(last.pos, last.end) === 'exit 0';
}

function moveMessage(node: SyntaxNode, source: string): Edit[] {
  if (node.type !== 'Redirected' && !isCommand(node, /^(?:echo|printf|cat|jq)$/)) return [];
  const toStderr = node.redirects.find(({ pos, end }) =>
    /^1?(?:>&2|>>? *\/dev\/stderr)$/.test(source.slice(pos, end)),
  );
  if (toStderr) return [{ start: toStderr.pos, end: toStderr.end, text: '' }];
  if (node.type === 'Redirected') return [];
  const isRedirected = node.redirects.some(({ operator }) => operator.includes('>'));
  const feedsSomething = /^\s*[|)]/.test(source.slice(node.end).replace(/^\s*\|\|/, 'x'));
  const isMessage =
    /^(?:echo|printf)$/.test(node.name?.value ?? '') ||
    /^jq +-\w*n|^cat +<</.test(source.slice(node.pos, node.end));
  return isMessage && !isRedirected && !feedsSomething
    ? [{ start: node.end, end: node.end, text: ' >&2' }]
    : [];
}

function flipDecision(node: SyntaxNode, source: string): Edit[] {
  if (node.type !== 'Word' && node.type !== 'HereDocBody') return [];
  return [...source.slice(node.pos, node.end).matchAll(DECISION)].map(
    ({ 1: key = '', 2: value = '', index }) => {
      const start = node.pos + index + key.length;
      return { start, end: start + value.length, text: OPPOSITES[value] ?? value };
    },
  );
}

// As in `jq --arg verdict deny`, `reply deny` or `verdict=deny`.
function flipBareDecision(node: SyntaxNode, source: string): Edit[] {
  const words = node.type === 'Command' ? node.args : node.type === 'Assignment' ? [node.value] : [];
  return words.flatMap((word) => {
    const opposite = word.type === 'Word' ? lookUp(OPPOSITES, word.value) : undefined;
    return opposite && /[dD]ecision|behavior/.test(source)
      ? { start: word.pos, end: word.end, text: opposite }
      : [];
  });
}
