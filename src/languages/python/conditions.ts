// The conditions of a Python script.
import { between, isPredicate } from '../edits.js';
import type { Condition } from '../language.js';
import type { PythonNode } from './faults.js';

export function conditionsIn(nodes: PythonNode[], source: string): Condition[] {
  const isCall = (node: PythonNode): boolean =>
    node.name === 'CallExpression' && isPredicate(source.slice(node.from, node.lastChild?.from));
  return nodes
    .filter((node) => /Expression$|^VariableName$/.test(node.name) && !joins(node) && !isLeftAlone(node))
    .filter((node) => isTested(node) || (compares(node) ? !compares(node.parent) : isCall(node)))
    .map(({ from, to }): Condition => {
      const span = { start: from, end: to };
      return {
        ...span,
        probes: (mark) =>
          between(
            `(lambda v, os=__import__('os'): [os.close(os.open(${JSON.stringify(mark)} + '01'[not not v], os.O_CREAT | os.O_WRONLY)), v][1])(`,
            span,
            ')',
          ),
        fixed: (holds) => between(`(lambda v: ${holds ? 'v or True' : 'False'})(`, span, ')'),
      };
    });
}

function hasChild(node: PythonNode | null, ...names: string[]): boolean {
  return names.some((name) => node?.getChild(name));
}

function compares(node: PythonNode | null): boolean {
  return node?.name === 'BinaryExpression' && hasChild(node, 'CompareOp', 'in', 'is');
}

/** Whether it only puts conditions together. */
function joins(node: PythonNode): boolean {
  return (
    node.name === 'ParenthesizedExpression' ||
    hasChild(node, 'and', 'or') ||
    (node.name === 'UnaryExpression' && hasChild(node, 'not'))
  );
}

function isTested({ prevSibling, parent }: PythonNode): boolean {
  if (/^(?:if|elif)$/.test(prevSibling?.name ?? '')) return true;
  return parent !== null && joins(parent) && (parent.name === 'UnaryExpression' || isTested(parent));
}

// Before Python 3.12, a probe's quotes would end a format string.
function isLeftAlone({ parent, prevSibling }: PythonNode): boolean {
  return (
    prevSibling?.name === 'while' ||
    (parent !== null && (parent.name === 'FormatString' || isLeftAlone(parent)))
  );
}
