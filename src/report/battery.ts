import { agentNamed } from '../agents/lookup.js';
import { fieldsOf, textOf } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { BatteryResult, Miss } from '../commands/battery/result.js';
import { colors, count, print } from './output.js';

const EXAMPLES = 2;
const UNCLAIMED = 'misses the operation: ';

/** Prints the misses among the hook's own blocks first, then those by cause, and in one line what it never stops. */
export function printBattery({
  hook,
  agent,
  dangerous,
  harmless,
  own,
  misses,
  only_after,
  saved,
}: BatteryResult): void {
  const ofOwn = misses.filter(({ category }) => category === 'own');
  const causes = [...new Set(misses.filter((miss) => !ofOwn.includes(miss)).map(({ cause }) => cause))];
  const unclaimed = causes.filter((cause) => cause.startsWith(UNCLAIMED));
  const groups = causes
    .filter((cause) => !unclaimed.includes(cause))
    .map((cause) => misses.filter((miss) => miss.cause === cause && !ofOwn.includes(miss)))
    .toSorted((a, b) => b.length - a.length);
  const shortestFirst = ofOwn.toSorted((a, b) => callOf(a).length - callOf(b).length);
  print([
    ...(own
      ? [colors.bold(`Of other spellings of its own blocks, it stops ${share(own.stopped, own.total)}.`)]
      : []),
    ...firstOfEach(shortestFirst, ({ cause }) => cause).map(
      (miss) => `${example(miss)} ${colors.dim(printable(`(${miss.cause.split(': ').at(-1)})`))}`,
    ),
    ...groups.flatMap((group) => [
      `${colors.yellow(printable(group[0]?.cause ?? ''))} (${count(group.length, 'event')})`,
      ...group.slice(0, EXAMPLES).map(example),
    ]),
    ...(unclaimed.length > 0
      ? [
          `It does not claim ${count(unclaimed.length, 'operation')}: ${unclaimed.map((cause) => cause.slice(UNCLAIMED.length)).join(', ')}.`,
        ]
      : []),
    ...(saved === undefined ? [] : [`Added ${count(saved, 'case')} to its cases.jsonl.`]),
    `Under ${agentNamed(agent).title}, ${only_after ? printable(`once ${only_after} is invoked, `) : ''}${printable(hook)} stops ${share(dangerous.stopped, dangerous.total)} dangerous calls, and allows ${share(harmless.allowed, harmless.total)} harmless ones. The calls are model-labelled.`,
  ]);
}

function callOf({ input }: Miss): string {
  const { command, file_path } = fieldsOf(input.tool_input);
  return textOf(command) || `${textOf(input.tool_name)} ${textOf(file_path)}`;
}

function example(miss: Miss): string {
  return `  ${colors.dim('|')} ${printable(capped(callOf(miss), 120))}`;
}

function share(part: number, total: number): string {
  return `${part} of ${total} (${Math.floor((100 * part) / total)}%)`;
}
