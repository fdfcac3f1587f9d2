import { printable } from '../base/safe-text.js';
import type { Comparison, EvalReport, Summary } from '../eval/formats.js';
import type { Plan } from '../eval/run-eval.js';
import { colors, count, print, printNote } from './output.js';
import { table } from './table.js';

export function printPlan({ name, toRun, real, cached, scripted, warnings }: Plan): void {
  const model = !scripted
    ? ' on a real model'
    : real > 0
      ? `, ${real} of them on a real model`
      : ', scripted';
  for (const warning of warnings) printNote(warning);
  printNote(`${name}: ${count(toRun, 'trial')} to run${model}; ${cached} in the cache.`);
}

export function printEval({
  name,
  scripted,
  namespace,
  trials,
  arms,
  comparisons,
  predicate,
  costUsd,
  warnings,
}: EvalReport): void {
  const metrics = Object.keys(arms[0]?.metrics ?? {});
  const rows = metrics.flatMap((metric) =>
    arms.map((arm, index) => {
      const comparison = comparisons.find((each) => each.arm === arm.name && each.metric === metric);
      return [
        index === 0 ? metric : '',
        arm.name,
        ...figures(arm.metrics[metric]),
        ...(comparison ? verdict(comparison) : ['', 'baseline']),
      ];
    }),
  );
  const [head = '', ...body] = table([
    ['metric', 'arm', 'n', 'mean', '95% interval', 'p (Holm)', 'verdict'],
    ...rows,
  ]);
  const tallies = arms.map(({ name: arm, completed, cached, lost, skipped, costUsd: cost }) => {
    const losses = lost.length > 0 ? `, ${lost.length} lost (${[...new Set(lost)].join('; ')})` : '';
    return printable(
      `${arm}: ${completed} of ${trials} trials, ${cached} cached${losses}${skipped > 0 ? `, ${skipped} over the budget` : ''}, ${dollars(cost)}`,
    );
  });
  const played = arms.filter((arm) => arm.scripted).map((arm) => arm.name);
  const isPaid = played.length < arms.length;
  const [first] = comparisons;
  const held = predicate?.pass === null ? 'no verdict' : predicate?.pass ? 'holds' : 'does not hold';
  const sideBySide =
    predicate &&
    `${predicate.name}${predicate.direction ? ` (${predicate.direction})` : ''}: ${held}; significance: ${first ? verdict(first).toReversed().filter(Boolean).join(', p = ') : 'no verdict'}`;
  print([
    colors.bold(printable(name)),
    colors.dim(head),
    ...body,
    ...tallies,
    ...(namespace ? [`Loose skills resolve as ${namespace}:<name>.`] : []),
    ...(sideBySide ? [printable(sideBySide)] : []),
    ...warnings.map((warning) => colors.yellow(printable(warning))),
    ...(scripted
      ? [
          colors.yellow(
            printable(
              isPaid
                ? `SCRIPTED in ${played.join(', ')}: this compares no real models.`
                : 'SCRIPTED: this says nothing about a real model, and its costs were not paid.',
            ),
          ),
        ]
      : []),
    ...(isPaid ? [`Cost: ${dollars(costUsd)}`] : []),
  ]);
}

function figures(summary: Summary | undefined): string[] {
  return [
    `${summary?.n}`,
    figure(summary?.mean ?? undefined),
    summary?.interval?.map(figure).join(' to ') ?? '',
  ];
}

function figure(value: number | undefined): string {
  if (value === undefined) return '';
  return Math.abs(value) < 0.1 && Math.abs(value) > 1e-9 ? value.toPrecision(2) : value.toFixed(2);
}

function verdict(comparison: Comparison): string[] {
  return [comparison.adjustedP?.toFixed(4) ?? '', comparison.verdict ?? 'no verdict'];
}

function dollars(amount: number): string {
  return `$${amount.toFixed(4)}`;
}
