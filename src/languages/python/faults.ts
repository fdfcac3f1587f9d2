// Small faults in a Python script, from its syntax tree.
import type { parser } from '@lezer/python';
import { lookUp } from '../../base/fields.js';
import { droppedAlternatives } from '../alternatives.js';
import { droppedItems, flippedInString, ofKind, otherExitCodes } from '../edits.js';
import type { Edit, Fault, Span } from '../language.js';

export type PythonNode = ReturnType<typeof parser.parse>['topNode'];

const EXITS = /^(?:(?:sys\.|os\._)?exit|quit|SystemExit)$/;
const DELETABLE = /^(?:Expression|Update|Return|Break|Continue|Raise|Assert)Statement$/;
const LISTS = /^(?:Array|Tuple|Set)Expression$/;
const SWAPS: Record<string, string> = { and: 'or', or: 'and', any: 'all', all: 'any' };

/** A docstring, or an import that must come first. Nothing may stand before either. */
export function isPreamble(node: PythonNode, source: string): boolean {
  return node.name === 'ExpressionStatement'
    ? /^(?:Continued)?String$/.test(node.firstChild?.name ?? '') && !node.firstChild?.nextSibling
    : /^from\s+__future__/.test(source.slice(node.from, node.from + 30));
}

export function pythonFaults(node: PythonNode, source: string): Fault[] {
  const text = (of: PythonNode | null | undefined): string => (of ? source.slice(of.from, of.to) : '');
  const as = (...texts: string[]): Edit[] =>
    texts.map((each) => ({ start: node.from, end: node.to, text: each }));
  const { name, parent, prevSibling: before } = node;
  const callee = parent?.name === 'ArgList' ? text(parent.prevSibling) : '';
  const isNamedCode = before?.name === 'AssignOp' && /exit|code|status/i.test(text(before.prevSibling));
  const isExitCode = EXITS.test(callee)
    ? isItem(node)
    : /^[012]$/.test(text(node)) && (before?.name === 'return' || isNamedCode);
  const isCondition = /^(?:if|elif|while)$/.test(before?.name ?? '') && text(node) !== 'True';
  const isSwapped = name === 'and' || name === 'or' || (parent?.name === 'CallExpression' && !before);
  const inner =
    /^(?:Format)?String$/.test(name) && !(parent && isPreamble(parent, source))
      ? insideQuotes(node, source)
      : undefined;
  const isRegex =
    name === 'String' && (/^b?r/i.test(text(node)) || (callee.startsWith('re.') && before?.name === '('));
  return [
    ofKind('exit', isExitCode ? as(...otherExitCodes(text(node))) : []),
    ofKind('condition', isCondition ? as(`not (${text(node)})`) : []),
    ofKind(
      'condition',
      name === 'Boolean' && before?.name === 'return' ? as(text(node) === 'True' ? 'False' : 'True') : [],
    ),
    ofKind('operator', isSwapped ? as(...[lookUp(SWAPS, text(node)) ?? []].flat()) : []),
    ofKind(
      'delete',
      DELETABLE.test(name) && !isPreamble(node, source) && !/^(?:\.\.\.|yield)/.test(text(node))
        ? as('pass')
        : [],
    ),
    ofKind('stream', name === 'MemberExpression' && text(node) === 'sys.stderr' ? as('sys.stdout') : []),
    ofKind('decision', inner ? flippedInString(source, inner) : []),
    ofKind(
      'drop',
      inner && isRegex ? droppedAlternatives(source.slice(inner.start, inner.end), inner.start) : [],
    ),
    ofKind('drop', LISTS.test(name) ? droppedEntries(node, source) : []),
  ].flat();
}

function isItem({ name }: PythonNode): boolean {
  return /^[A-Z]/.test(name) && name !== 'Comment';
}

function insideQuotes({ from, to }: PythonNode, source: string): Span {
  const [opening = '', quote = ''] = /^[a-zA-Z]*("""|'''|["'])/.exec(source.slice(from, to)) ?? [];
  return { start: from + opening.length, end: to - quote.length };
}

// A tuple of different things, such as a pattern and its reason, is a record and no list.
function droppedEntries(node: PythonNode, source: string): Edit[] {
  const items: PythonNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (isItem(child) || child.name === '*') items.push(child);
  const isTuple = node.name === 'TupleExpression';
  const isRecord =
    isTuple &&
    !/^(?:in|ArgList|AssignStatement)$/.test(
      node.prevSibling?.name === 'in' ? 'in' : (node.parent?.name ?? ''),
    );
  if (isRecord || items.some(({ name }) => name === '*')) return [];
  const spans = items.map(({ from, to }) => ({ start: from, end: to }));
  if (!isTuple || items.length !== 2) return droppedItems(spans);
  // A tuple of one needs its comma.
  return spans
    .toReversed()
    .map(({ start, end }) => ({ start: node.from, end: node.to, text: `(${source.slice(start, end)},)` }));
}
