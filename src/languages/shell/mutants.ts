// Small faults in a shell script, from its syntax tree.
import type { Command, CompoundList, SyntaxNode } from 'unbash';
import { flippedInJson, ofKind, oppositeOf, otherExitCodes } from '../edits.js';
import type { Edit, Fault, FaultKind } from '../language.js';
import { droppedPatterns } from './dropped-patterns.js';

type Operator = (node: SyntaxNode, source: string) => Omit<Fault, 'kind'>[];

const OPERATORS: [FaultKind, Operator][] = [
  ['exit', changeExitCode],
  ['condition', negateCondition],
  ['operator', swapAndOr],
  ['delete', deleteStatement],
  ['delete', silenceHereDocument],
  ['stream', moveMessage],
  ['decision', flipDecision],
  ['decision', flipBareDecision],
];

export function faultsAt(node: SyntaxNode, source: string, command: Command | undefined): Fault[] {
  return [
    ...OPERATORS.flatMap(([kind, operator]) => ofKind(kind, operator(node, source))),
    ...ofKind('drop', droppedPatterns(node, source, command)),
  ];
}

function isCommand(node: SyntaxNode, names: RegExp): node is Command {
  return node.type === 'Command' && names.test(node.name?.value ?? '');
}

function changeExitCode(node: SyntaxNode): Edit[] {
  const [code] = isCommand(node, /^(?:exit|return)$/) ? node.args : [];
  if (!code) return [];
  return otherExitCodes(code.text).map((text) => ({ start: code.pos, end: code.end, text }));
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

function swapAndOr(node: SyntaxNode, source: string): ReturnType<Operator> {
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
      : {
          start: end + gap.length,
          end: end + gap.length + 2,
          text: operator === '&&' ? '||' : '&&',
          from: node.pos,
        };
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
  const isText = node.type === 'Word' || node.type === 'HereDocBody';
  return isText ? flippedInJson(source, { start: node.pos, end: node.end }) : [];
}

// As in `jq --arg verdict deny`, `reply deny` or `verdict=deny`.
function flipBareDecision(node: SyntaxNode, source: string): Edit[] {
  const words = node.type === 'Command' ? node.args : node.type === 'Assignment' ? [node.value] : [];
  return words.flatMap((word) => {
    const opposite = word.type === 'Word' ? oppositeOf(word.value, source) : undefined;
    return opposite ? { start: word.pos, end: word.end, text: opposite } : [];
  });
}
