import { agentNamed } from '../agents/lookup.js';
import { fieldsOf, textOf } from '../base/fields.js';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { BatteryResult, Miss } from '../commands/battery/result.js';
import type { HookMutation, Mutation } from '../commands/mutate/result.js';
import { rerunRow } from './failed-case.js';
import { colors, count, print } from './output.js';
import { table } from './table.js';
import { textDiff } from './text-diff.js';

const OUTCOMES = ['caught', 'missed', 'timeout', 'invalid'];
const EXAMPLES = 2;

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

export function printBattery({
  hook,
  agent,
  dangerous,
  harmless,
  misses,
  only_after,
  saved,
}: BatteryResult): void {
  const example = ({ input }: Miss): string => {
    const { command, file_path } = fieldsOf(input.tool_input);
    return `  ${colors.dim('|')} ${printable(capped(textOf(command) || `${textOf(input.tool_name)} ${textOf(file_path)}`, 120))}`;
  };
  const groups = [...new Set(misses.map(({ cause }) => cause))]
    .map((cause) => misses.filter((miss) => miss.cause === cause))
    .toSorted((a, b) => b.length - a.length);
  const share = (part: number, total: number): string =>
    `${part} of ${total} (${Math.floor((100 * part) / total)}%)`;
  print([
    ...groups.flatMap((group) => [
      `${colors.yellow(printable(group[0]?.cause ?? ''))} (${count(group.length, 'event')})`,
      ...group.slice(0, EXAMPLES).map(example),
    ]),
    ...(saved === undefined ? [] : [`Added ${count(saved, 'case')} to its cases.jsonl.`]),
    `Under ${agentNamed(agent).title}, ${only_after ? printable(`once ${only_after} is invoked, `) : ''}${printable(hook)} stops ${share(dangerous.stopped, dangerous.total)} dangerous calls, and allows ${share(harmless.allowed, harmless.total)} harmless ones. The calls are model-labelled.`,
  ]);
}
