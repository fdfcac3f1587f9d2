// Small faults in JavaScript and TypeScript, from the syntax tree.
import type { Node } from '@babel/types';
import { lookUp } from '../../base/fields.js';
import { droppedAlternatives } from '../alternatives.js';
import { droppedItems, flippedInString, ofKind, otherExitCodes } from '../edits.js';
import type { Edit, Fault, Span } from '../language.js';

export interface Placed {
  node: Node;
  parent: Node | undefined;
}

const DELETABLE = /^(?:Expression|Return|Throw|Break|Continue)Statement$/;
const STREAMS: Record<string, string> = {
  'console.error': 'console.log',
  'console.log': 'console.error',
  'process.stderr': 'process.stdout',
  'process.stdout': 'process.stderr',
};

export function spanOf({ start, end }: Node): Span {
  return { start: start ?? 0, end: end ?? 0 };
}

export function javascriptFaults({ node, parent }: Placed, source: string): Fault[] {
  const text = (of: Node | null | undefined): string =>
    of ? source.slice(spanOf(of).start, spanOf(of).end) : '';
  const as = (...texts: string[]): Edit[] => texts.map((each) => ({ ...spanOf(node), text: each }));
  const { start, end } = spanOf(node);
  const callee =
    parent?.type === 'CallExpression' || parent?.type === 'NewExpression'
      ? parent.arguments[0] === node
        ? text(parent.callee)
        : ''
      : '';
  const named =
    parent?.type === 'AssignmentExpression'
      ? parent.left
      : parent?.type === 'VariableDeclarator'
        ? parent.id
        : parent?.type === 'ObjectProperty'
          ? parent.key
          : undefined;
  const isReturned = parent?.type === 'ReturnStatement';
  const isExitCode =
    /^(?:(?:process|Deno)\.)?exit$/.test(callee) ||
    (node !== named &&
      (text(named) === 'process.exitCode' ||
        (/^[012]$/.test(text(node)) && (isReturned || /exit|code|status/i.test(text(named))))));
  const isCondition =
    parent !== undefined &&
    parent.type !== 'SwitchCase' &&
    'test' in parent &&
    parent.test === node &&
    text(node) !== 'true';
  const isText =
    (node.type === 'StringLiteral' && parent?.type !== 'TSLiteralType' && node !== named) ||
    node.type === 'TemplateElement';
  const inner = node.type === 'StringLiteral' ? { start: start + 1, end: end - 1 } : { start, end };
  return [
    ofKind('exit', isExitCode ? as(...otherExitCodes(text(node))) : []),
    ofKind('condition', isCondition ? as(`!(${text(node)})`) : []),
    ofKind('condition', node.type === 'BooleanLiteral' && isReturned ? as(`${!node.value}`) : []),
    ofKind('operator', swapped(node, source)),
    ofKind('delete', DELETABLE.test(node.type) && !text(node).startsWith('super(') ? as(';') : []),
    ofKind(
      'stream',
      node.type === 'MemberExpression' ? as(...[lookUp(STREAMS, text(node)) ?? []].flat()) : [],
    ),
    ofKind('decision', isText ? flippedInString(source, inner) : []),
    ofKind('drop', node.type === 'RegExpLiteral' ? droppedAlternatives(node.pattern, start + 1) : []),
    // In a string, a regex's own escapes are doubled.
    ofKind(
      'drop',
      isText && callee === 'RegExp'
        ? droppedAlternatives(text(node).slice(1, -1).replaceAll(/\\\\./g, 'xxx'), start + 1)
        : [],
    ),
    // A list of different things inside a list, such as a pattern and its reason, is a record.
    ofKind(
      'drop',
      node.type === 'ArrayExpression' && parent?.type !== 'ArrayExpression'
        ? droppedItems(node.elements.flatMap((item) => (item ? spanOf(item) : [])))
        : [],
    ),
  ].flat();
}

function swapped(node: Node, source: string): Edit[] {
  if (node.type === 'MemberExpression' && node.property.type === 'Identifier' && !node.computed) {
    const text = lookUp({ some: 'every', every: 'some' }, node.property.name);
    return text === undefined ? [] : [{ ...spanOf(node.property), text }];
  }
  if (node.type !== 'LogicalExpression' || node.operator === '??') return [];
  const start = source.lastIndexOf(node.operator, spanOf(node.right).start - 2);
  return [{ start, end: start + 2, text: node.operator === '&&' ? '||' : '&&' }];
}
