import { isFields, tryJson } from '../base/fields.js';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { CaseTrace } from '../commands/run/trace-case.js';
import { streamRows } from './failed-case.js';
import { colors, row, wrapped } from './output.js';

const MOST = { lines: 300, deeds: 8, characters: 160, inputLines: 40 };

/** A traced case. Its clues come with its failure, so they are added only `withClues`. */
export function traceLines(
  { id, played, lines, elsewhere, gaps, clues }: CaseTrace,
  withClues: boolean,
): string[] {
  const result = played.results.at(-1);
  const outcome = result?.kind === 'replied' ? result.outcome : undefined;
  const short = (text: string): string => printable(capped(text, MOST.characters));
  const deeds = (all: string[], indent: string): string[] =>
    [
      ...all.slice(0, MOST.deeds),
      ...(all.length > MOST.deeds ? [`and ${all.length - MOST.deeds} more`] : []),
    ].map((deed) => indent + (deed.endsWith('not there') ? colors.yellow : colors.dim)(`> ${short(deed)}`));
  const stdin = result?.stdin.toString() ?? '';
  const json = tryJson(stdin);
  const input = isFields(json)
    ? Object.entries(json).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`)
    : stdin.split('\n');
  const shown =
    lines.length > MOST.lines ? lines.toSpliced(MOST.lines / 2, lines.length - MOST.lines) : lines;
  return [
    `${colors.bold('TRACE')} ${printable(id)}${result?.call.step ? printable(`, step ${result.call.step}`) : ''}`,
    colors.bold('Its input'),
    ...input.slice(0, MOST.inputLines).map((line) => `  ${printable(capped(line, 1000))}`),
    ...(input.length > MOST.inputLines ? ['  …'] : []),
    colors.bold('What ran'),
    ...(result
      ? [
          `  ${short(result.launch.inline ?? result.launch.argv.slice(played.plan.start.wrapper?.length).join(' '))}`,
        ]
      : []),
    ...deeds(elsewhere, '  '),
    ...shown.flatMap(({ file, line, text, did }, index) => [
      ...(shown !== lines && index === MOST.lines / 2 ? [`  … ${lines.length - MOST.lines} more lines`] : []),
      ...(file === shown[index - 1]?.file ? [] : [`  ${printable(file)}`]),
      `  ${colors.dim(`${line}`.padStart(5))}  ${short(text)}`,
      ...deeds(did, ' '.repeat(11)),
    ]),
    ...gaps.map((gap) => `  ${colors.yellow(printable(gap))}`),
    colors.bold(`How ${played.plan.agent.title} reads the reply`),
    row('exit code', `${result?.code ?? 'none'}`),
    ...(['stdout', 'stderr'] as const).flatMap((stream) =>
      result?.[stream] ? streamRows(stream, result[stream]) : [row(stream, 'empty')],
    ),
    ...wrapped('decision', `${outcome?.decision ?? 'unknown'}: ${outcome?.why ?? played.why}`),
    ...(outcome?.updatedInput
      ? wrapped('rewrites to', capped(JSON.stringify(outcome.updatedInput), 500))
      : []),
    ...(outcome ? wrapped('model sees', capped(outcome.modelSees.join('\n'), 500) || 'nothing') : []),
    ...(withClues ? clues.flatMap(({ message }) => wrapped('clue', message)) : []),
    '',
  ];
}
