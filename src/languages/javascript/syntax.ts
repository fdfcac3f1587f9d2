import { parse } from '@babel/parser';
import type { Node } from '@babel/types';
import { fieldsOf } from '../../base/fields.js';
import { insertion } from '../edits.js';
import type { Span, Syntax, Tree } from '../language.js';
import { conditionsIn } from './conditions.js';
import { javascriptFaults, spanOf, type Placed } from './faults.js';

const RUNS =
  /^(?:(?!Block|Empty)\w+Statement|VariableDeclaration|ClassDeclaration|ExportDefaultDeclaration)$/;
const IN_A_LIST = /^(?:Program|BlockStatement|SwitchCase|StaticBlock|TSModuleBlock)$/;

export const syntax: Syntax = {
  read,
  parse: async (mutants, file) => mutants.map(({ source }) => programOf(source, file) !== undefined),
};

function programOf(source: string, file: string): Node | undefined {
  try {
    return parse(source, {
      sourceType: 'unambiguous',
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
      createParenthesizedExpressions: true,
      plugins: /\.[cm]?js$/.test(file) ? [] : ['typescript', 'decorators-legacy'],
    }).program;
  } catch {
    return undefined;
  }
}

function descend(node: Node, parent: Node | undefined, all: Placed[]): Placed[] {
  all.push({ node, parent });
  const isNode = (value: unknown): value is Node => typeof fieldsOf(value).type === 'string';
  for (const child of Object.values(node).flat()) if (isNode(child)) descend(child, node, all);
  return all;
}

function isStatement({ node, parent }: Placed): boolean {
  const declared = node.type === 'ExportNamedDeclaration' ? node.declaration : node;
  if (!declared || !RUNS.test(declared.type) || ('declare' in declared && declared.declare)) return false;
  if (node.type === 'ExportDefaultDeclaration')
    return !/Function|^TS\w+Declaration/.test(node.declaration.type);
  // A declaration may also be part of an export or of a loop's head, and a label belongs to its loop.
  return node.type.endsWith('Declaration')
    ? IN_A_LIST.test(parent?.type ?? '')
    : parent?.type !== 'LabeledStatement';
}

// In the statement `a && b`, which stands for an `if`, `b` may run or not.
function laterOperandsOf({ node }: Placed): Node[] {
  return node.type === 'ExpressionStatement' && node.expression.type === 'LogicalExpression'
    ? [node.expression.right]
    : [];
}

function namedFunction({ node, parent }: Placed): (Span & { name: string })[] {
  if (!/^(?:Arrow)?Function(?:Declaration|Expression)$/.test(node.type) || !('body' in node)) return [];
  const id =
    node.type === 'FunctionDeclaration' ? node.id : parent?.type === 'VariableDeclarator' && parent.id;
  return id && id.type === 'Identifier'
    ? [{ name: id.name, start: spanOf(node).start + 1, end: spanOf(node).end }]
    : [];
}

function read(source: string, file: string): Tree | undefined {
  const program = programOf(source, file);
  if (!program) return undefined;
  const nodes = descend(program, undefined, []);
  const [statements, operands] = [nodes.filter(isStatement), nodes.flatMap(laterOperandsOf)];
  return {
    statements: [...statements.map(({ node }) => node), ...operands].map(spanOf),
    probes(prefix) {
      const probe = `hookgold$${/(\d+)\D*$/.exec(prefix)?.[1]}`;
      // As text, the same code serves CommonJS, ES modules and checked TypeScript, in Node and in Bun.
      const marker = `globalThis.${probe}_ = ((seen, fs) => (n) => void (seen[n] ||= [fs.closeSync(fs.openSync(${JSON.stringify(prefix)} + n, 'a'))]))([], process.getBuiltinModule('fs'))`;
      const parameter = /\.[cm]?ts$/.test(file) ? 'n: number' : 'n';
      const definition = `\n;function ${probe}(${parameter}) { (Object(globalThis).${probe}_ || Object(globalThis).eval(${JSON.stringify(marker)}))(n); }\n`;
      const isAlone = ({ parent }: Placed): boolean => !IN_A_LIST.test(parent?.type ?? '');
      return [
        ...operands.map((node) => insertion(spanOf(node).end, ')')),
        ...statements.filter(isAlone).map(({ node }) => insertion(spanOf(node).end, '}')),
        ...statements.map((placed, index) =>
          insertion(spanOf(placed.node).start, `${isAlone(placed) ? '{' : ';'}${probe}(${index});`),
        ),
        ...operands.map((node, index) =>
          insertion(spanOf(node).start, `(${probe}(${statements.length + index}), `),
        ),
        insertion(source.length, definition),
      ];
    },
    conditions: () => conditionsIn(nodes, source),
    functions: () => nodes.flatMap(namedFunction),
    faults: () => nodes.flatMap((placed) => javascriptFaults(placed, source)),
  };
}
