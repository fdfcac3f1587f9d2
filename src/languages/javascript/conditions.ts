// The conditions of a JavaScript or TypeScript file.
import type { Node } from '@babel/types';
import { between, isPredicate } from '../edits.js';
import type { Condition } from '../language.js';
import { spanOf, type Placed } from './faults.js';

const COMPARES = /^(?:[=!]==?|[<>]=?|in|instanceof)$/;

/** Each of the `nodes` comes before those inside it. */
export function conditionsIn(nodes: Placed[], source: string): Condition[] {
  const tested = new Set<Node>();
  for (const { node } of nodes) for (const each of testedBy(node, tested.has(node))) tested.add(each);
  const givesTruth = (node: Node): boolean =>
    node.type === 'BinaryExpression'
      ? COMPARES.test(node.operator)
      : node.type === 'CallExpression' &&
        isPredicate(source.slice(spanOf(node).start, spanOf(node.callee).end));
  const loops = nodes.flatMap(({ node }) =>
    /^(?:For|(?:Do)?While)Statement$/.test(node.type) && 'test' in node && node.test ? spanOf(node.test) : [],
  );
  return nodes
    .filter(
      ({ node }) => !loops.some(({ start, end }) => start <= spanOf(node).start && spanOf(node).start < end),
    )
    .filter(({ node }) => (tested.has(node) ? testedBy(node, true).length === 0 : givesTruth(node)))
    .map(({ node }): Condition => {
      const span = spanOf(node);
      // A line may start with a name after one that lacks its semicolon, and not with a parenthesis.
      const passedTo = (body: string): string => `Function('v', ${JSON.stringify(body)})(`;
      const making = (mark: string): string =>
        `process.getBuiltinModule('fs').appendFileSync(${JSON.stringify(mark)} + +!!v, ''); return v`;
      return {
        ...span,
        probes: (mark) => between(passedTo(making(mark)), span, ')'),
        fixed: (holds) => between(passedTo(holds ? 'return v || true' : 'return false'), span, ')'),
      };
    });
}

/** The parts of a node that are only asked whether they hold. `isTested` says that the node itself is. */
function testedBy(node: Node, isTested: boolean): Node[] {
  if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return [node.test];
  if (node.type === 'UnaryExpression') return node.operator === '!' ? [node.argument] : [];
  if (node.type === 'ExpressionStatement')
    return node.expression.type === 'LogicalExpression' ? [node.expression.left] : [];
  if (node.type === 'ParenthesizedExpression') return isTested ? [node.expression] : [];
  return node.type === 'LogicalExpression' && isTested && node.operator !== '??'
    ? [node.left, node.right]
    : [];
}
