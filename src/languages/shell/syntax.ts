import { execa } from 'execa';
import { forEachChild, parse, type Command, type SyntaxNode } from 'unbash';
import { shellQuoted } from '../../base/quoting.js';
import { bash } from '../../sandbox/launcher.js';
import { insertion } from '../edits.js';
import type { Syntax, Tree } from '../language.js';
import { conditionsIn } from './conditions.js';
import { faultsAt } from './mutants.js';

const MEASURED = ['TestCommand', 'ArithmeticCommand', 'Case', 'For', 'ArithmeticFor'];
// -n only parses, so it does not see a script turn extglob on. One process asks for all the mutants.
const PARSE_EACH = `while IFS= read -r -d '' flag && IFS= read -r -d '' text; do "$BASH" --norc "$flag" extglob -n <<<"$text" 2>/dev/null; echo $?; done`;

export const syntax: Syntax = {
  read,
  async parse(mutants) {
    const input = mutants
      .map(
        ({ source, target }) =>
          `${target.includes('extglob') ? '+O' : '-O'}\0${source.replaceAll('\0', '')}\0`,
      )
      .join('');
    const { stdout } = await execa(bash(), ['--norc', '-c', PARSE_EACH], {
      input,
      env: {},
      extendEnv: false,
    });
    return stdout.split('\n').map((code) => code === '0');
  },
};

function read(source: string): Tree | undefined {
  const script = parse(source);
  if (script.errors?.length) return undefined;
  const nodes: { node: SyntaxNode; command?: Command }[] = [];
  const visit = (node: SyntaxNode, outer?: Command): void => {
    // Offsets inside backticks are not those of the file.
    if (node.type === 'CommandExpansion' && node.text.startsWith('`')) return;
    const command = node.type === 'Command' ? node : outer;
    nodes.push({ node, command });
    forEachChild(node, (child) => visit(child, command));
  };
  visit(script);
  // `$(<file)` is no command, and must stay as it is.
  const measured = nodes
    .map(({ node }) => node)
    .filter((node) =>
      node.type === 'Command'
        ? (node.name ?? node.prefix.find(({ type }) => type === 'Assignment'))
        : MEASURED.includes(node.type),
    );
  const spare =
    [7, 6, 8, 5, 9, 4].find(
      (number) =>
        !new RegExp(`(?<![\\w$])${number}[<>]|[<>]&${number}|(?:flock|read).* ${number}\\b`).test(source),
    ) ?? 7;
  return {
    statements: measured.map(({ pos, end }) => ({ start: pos, end })),
    // A redirection works in every shell, starts no process, and leaves $?, $_ and PIPESTATUS alone.
    probes: (prefix) =>
      measured.flatMap(({ pos, end }, index) => {
        const probe = ` ${spare}>>${shellQuoted(prefix + index)} ${spare}>&- `;
        // ${name:?} can end the script before a command's own redirections are made.
        return /\$\{\w+:?\?/.test(source.slice(pos, end)) && !source.slice(pos, end).includes('<<')
          ? [insertion(pos, '{ '), insertion(end, `; }${probe}`)]
          : insertion(end, probe);
      }),
    conditions: () =>
      conditionsIn(
        nodes.map(({ node }) => node),
        source,
        spare,
      ),
    functions: () =>
      nodes.flatMap(({ node }) =>
        node.type === 'Function' ? { name: node.name.value, start: node.pos, end: node.end } : [],
      ),
    faults: () => nodes.flatMap(({ node, command }) => faultsAt(node, source, command)),
  };
}
