import { printable } from '../base/safe-text.js';
import type { HookMutation, Mutation } from '../commands/mutate/result.js';
import { rerunRow } from './failed-case.js';
import { colors, print } from './output.js';
import { table } from './table.js';
import { textDiff } from './text-diff.js';

const OUTCOMES = ['caught', 'missed', 'timeout', 'invalid'];

export function printMutation(
  { score, hooks }: Mutation,
  minimum: number | undefined,
  rerunArguments: string[],
): void {
  const missed = hooks.flatMap(({ mutants }) =>
    mutants
      .filter(({ outcome }) => outcome === 'missed')
      .flatMap(({ name, file, line, before, after }) => [
        `${colors.red(colors.bold('MISSED'))} ${printable(`${file}:${line}`)}`,
        ...textDiff(before, after).map((text) => `  ${text}`),
        rerunRow('mutate', [...rerunArguments, '--only'], name),
        '',
      ]),
  );
  const row = ({ hook, score: own, mutants }: HookMutation): string[] => [
    hook,
    ...OUTCOMES.map((kind) => `${mutants.filter(({ outcome }) => outcome === kind).length}`),
    own === null ? 'none' : roundedDown(own),
  ];
  const mutated = hooks.filter(({ not_mutated }) => !not_mutated);
  const shortfall =
    minimum !== undefined && (score ?? -1) < minimum ? `, under the minimum of ${minimum}` : '';
  print([
    ...missed,
    ...(mutated.length > 0 ? table([['hook', ...OUTCOMES, 'score'], ...mutated.map(row)]) : []),
    ...hooks.flatMap(({ hook, not_mutated }) =>
      not_mutated ? colors.yellow(printable(`${hook} is not mutated: ${not_mutated}.`)) : [],
    ),
    ...hooks.flatMap(({ hook, helpers }) =>
      helpers
        ? colors.yellow(printable(`${hook} also uses ${helpers.join(', ')}, which its score does not cover.`))
        : [],
    ),
    score === null
      ? colors.red('No score: no mutant was caught or missed.')
      : `Score ${roundedDown(score)}${colors.red(shortfall)}`,
  ]);
}

function roundedDown(score: number): string {
  return (Math.floor(score * 1000 + 1e-9) / 1000).toFixed(3);
}
