// The conditions of a shell script.
import type { SyntaxNode } from 'unbash';
import { shellQuoted } from '../../base/quoting.js';
import { between } from '../edits.js';
import type { Condition } from '../language.js';

// These are joined by && only to stand in a row.
const ALWAYS_HOLDS = /^(?:echo|printf|true|false|:|exit|return|continue|break|cat +<<|jq +-\w*n)(?!\w)[^|]*$/;
const ONLY_TESTS = /^(?:\[ |test |\(\(|grep +-\w*q)|\| *grep +-\w*q/;

/** `spare` is a file descriptor that the script does not use. */
export function conditionsIn(nodes: SyntaxNode[], source: string, spare: number): Condition[] {
  const textOf = ({ pos, end }: SyntaxNode): string => source.slice(pos, end);
  const asked = new Set(
    nodes.flatMap((node): SyntaxNode[] => {
      if (node.type === 'Statement') return ONLY_TESTS.test(textOf(node)) ? [node.command] : [];
      if (node.type === 'If' || node.type === 'Elif')
        return node.clause.commands.slice(-1).flatMap(({ command }) => operandsOf(command));
      return node.type === 'AndOr'
        ? node.commands.filter((each, at, { length }) => at < length - 1 || ONLY_TESTS.test(textOf(each)))
        : [];
    }),
  );
  const isSimple = (node: SyntaxNode): boolean =>
    /^(?:Command|Pipeline|ArithmeticCommand)$/.test(node.type) &&
    !/^(?:! +)?(?:\[\[|\{ )/.test(textOf(node)) &&
    !ALWAYS_HOLDS.test(textOf(node));
  const loops = nodes.flatMap((node) => (node.type === 'While' ? node.clause : []));
  return nodes.flatMap((node): Condition[] => {
    if (loops.some(({ pos, end }) => pos <= node.pos && node.pos < end)) return [];
    const span = { start: node.pos, end: node.end };
    if (node.type === 'TestUnary' || node.type === 'TestBinary') {
      const making = (file: string): string => `$(: >>${shellQuoted(file)})`;
      return [
        {
          ...span,
          probes: (mark) => between('( ', span, ` && -z ${making(`${mark}1`)} || -n ${making(`${mark}0`)} )`),
          fixed: (holds) => between('( ', span, holds ? ' || -n x )' : ' && -z x )'),
        },
      ];
    }
    if (!asked.has(node) || !isSimple(node)) return [];
    const into = (file: string): string => `${spare}>>${shellQuoted(file)}`;
    return [
      {
        ...span,
        probes: (mark) =>
          between('{ ', span, ` && : ${into(`${mark}1`)} || (exit $?) ${into(`${mark}0`)}; }`),
        fixed: (holds) => between('{ ', span, holds ? ' || :; }' : ' && false; }'),
      },
    ];
  });
}

function operandsOf(node: SyntaxNode): SyntaxNode[] {
  return node.type === 'AndOr' ? [...node.commands] : [node];
}
