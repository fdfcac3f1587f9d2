import { parser } from '@lezer/python';
import { insertion } from '../edits.js';
import type { Syntax, Tree } from '../language.js';
import { conditionsIn } from './conditions.js';
import { isPreamble, pythonFaults, type PythonNode } from './faults.js';

const COMPOUND = /^(?:(?:If|While|For|Try|With|Match|Decorated)Statement|(?:Function|Class)Definition)$/;
const SIMPLE =
  /^(?:Expression|Assign|Update|Return|Delete|Pass|Break|Continue|Raise|Import|Assert|Yield|Print)Statement$/;

export const syntax: Syntax = {
  read,
  parse: async (mutants) => mutants.map(({ source }) => nodesIn(source) !== undefined),
};

function nodesIn(source: string): PythonNode[] | undefined {
  // The parser does not know a bare yield, a number that ends in a dot, a class pattern without arguments,
  // a type parameter's default, or parentheses after `with`. These stand-ins keep every offset.
  const known = source
    .replaceAll(/\byield(?=[ \t]*(?:[\r\n#)]|$))/g, 'yiel_')
    .replaceAll(/(?<=\b\d+)\.(?![\w.])/g, '0')
    .replaceAll(
      /^([ \t]*(?:type|class|(?:async )?def) \w+)(\[.*?\])(?= ?[=(:])/gm,
      (_, name, types) => name + ' '.repeat(types.length),
    )
    .replaceAll(/^[ \t]*case .*/gm, (line) => line.replaceAll(/(?<=\w)\(\)/g, '__'))
    .replaceAll(/^[ \t]*(?:async )?with \([^]*?:[ \t]*(?:#.*)?$/gm, asList);
  const nodes: PythonNode[] = [];
  parser.parse(known).iterate({ enter: ({ node }) => void nodes.push(node) });
  return nodes.some(({ type }) => type.isError) ? undefined : nodes;
}

// `with (a as b, c):` becomes `with [a     , c]:`.
function asList(header: string): string {
  let depth = 0;
  return header
    .replaceAll(/\bas [\w.]+/g, (target) => ' '.repeat(target.length))
    .replaceAll(/"[^"\n]*"|'[^'\n]*'|[()]/g, (mark, at: number) => {
      if (mark.length > 1 || depth < 0) return mark;
      depth += mark === '(' ? 1 : -1;
      if (at === header.indexOf('(')) return '[';
      if (depth > 0) return mark;
      depth = -1;
      return ']';
    });
}

function read(source: string): Tree | undefined {
  const nodes = nodesIn(source);
  if (!nodes) return undefined;
  const isStatement = (node: PythonNode): boolean =>
    COMPOUND.test(node.name)
      ? node.parent?.name !== 'DecoratedStatement'
      : SIMPLE.test(node.name) && !isPreamble(node, source);
  const measured = nodes.filter((node) => isStatement(node) || node.prevSibling?.name === 'elif');
  return {
    statements: measured.map(({ from, to }) => ({ start: from, end: to })),
    probes(prefix) {
      const probe = `_hookgold_${/(\d+)\D*$/.exec(prefix)?.[1]}`;
      const definition = `${probe} = __import__('functools').lru_cache(None)(lambda n, os=__import__('os'): os.close(os.open(${JSON.stringify(prefix)} + '%d' % n, os.O_CREAT | os.O_WRONLY)))`;
      return measured.flatMap((node, index) => {
        const { name, from, to } = node;
        const call = `${index === 0 ? `${definition}; ` : ''}${probe}(${index})`;
        if (!isStatement(node)) return [insertion(from, `${call} or (`), insertion(to, ')')];
        const indent = source.slice(source.lastIndexOf('\n', from) + 1, from);
        return insertion(from, COMPOUND.test(name) ? `${call}\n${indent}` : `${call}; `);
      });
    },
    conditions: () => conditionsIn(nodes, source),
    functions: () =>
      nodes.flatMap((node) => {
        const [name, body] =
          node.name === 'FunctionDefinition' ? [node.getChild('VariableName'), node.lastChild] : [];
        return name && body ? { name: source.slice(name.from, name.to), start: body.from, end: body.to } : [];
      }),
    faults: () => nodes.flatMap((node) => pythonFaults(node, source)),
  };
}
