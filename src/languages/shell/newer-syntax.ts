import type { SyntaxNode } from 'unbash';
import { lineAt } from '../edits.js';
import { allNodes, unquoted } from './command-line.js';

// What the bash 3.2 of macOS lacks.

const COMMANDS =
  /^(?:mapfile|readarray|(?:declare|typeset|local|readonly)(?: -\w+)* -[a-z]*[Anlug]\w*|shopt -s(?: \w+)* (?:globstar|lastpipe|inherit_errexit)|wait -n|read(?: -\w+)* -[a-z]*N|(?:\[|test)(?: !)? -v)(?= |$)/;

export function newerSyntax(source: string): { line: number; text: string } | undefined {
  // Then its author has thought of it.
  if (/BASH_VERS(?:INFO|ION)/.test(source)) return undefined;
  for (const node of allNodes(source)) {
    const text = newerIn(node);
    if (text !== undefined) return { line: lineAt(source, node.pos), text };
  }
  return undefined;
}

function newerIn(node: SyntaxNode): string | undefined {
  if (node.type === 'ParameterExpansion') {
    const { operation, index, text } = node;
    const countsBack =
      /^-\d/.test(index?.text ?? '') ||
      (operation?.type === 'Slice' && /^ *-\d/.test(operation.length?.text ?? ''));
    if (countsBack || operation?.type === 'CaseModification' || operation?.type === 'Transform') return text;
  }
  if (node.type === 'Command' && node.name) {
    const line = [node.name, ...node.args].map(unquoted).join(' ');
    return COMMANDS.exec(line)?.[0] ?? /^printf .*%\([^)]*\)T/.exec(line)?.[0];
  }
  if (node.type === 'SimpleExpansion') return /^\$(?:EPOCH\w+|BASHPID|SRANDOM)$/.exec(node.text)?.[0];
  if (node.type === 'Redirect' && node.descriptor?.type === 'FileDescriptorVariable')
    return `{${node.descriptor.name}}${node.operator}`;
  if (node.type === 'Redirect') return node.operator === '&>>' ? node.operator : undefined;
  if (node.type === 'Pipeline') return node.operators.find((operator) => operator === '|&');
  if (node.type === 'CaseItem') return node.terminator === ';;' ? undefined : node.terminator;
  if (node.type === 'TestUnary') return node.operator === '-v' ? '[[ -v' : undefined;
  return node.type === 'Coproc' ? 'coproc' : undefined;
}
