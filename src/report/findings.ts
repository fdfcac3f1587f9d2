import { firstOfEach } from '../base/lists.js';
import { printable } from '../base/safe-text.js';
import { describeLocation } from '../base/user-error.js';
import type { HookUnderAgent } from '../commands/check/result.js';
import { RULES } from '../findings/catalog.js';
import type { Finding } from '../findings/finding.js';
import { colors, count, row } from './output.js';
import { table } from './table.js';

export function findingLines(findings: Finding[]): string[] {
  return findings.flatMap((finding) => {
    const { id, level, message, fix } = finding;
    const paint = level === 'fault' ? colors.red : colors.yellow;
    return [
      `${paint(colors.bold(level.toUpperCase()))} ${printable(subjectOf(finding))}: ${id}`,
      ...atRow(finding),
      row('why', printable(message)),
      row('fix', printable(fix)),
      '',
    ];
  });
}

/** One block for each id: first the hooks that are dead, then those that would break, then advice. */
export function groupedFindingLines(findings: Finding[]): string[] {
  const rank = ({ id, level }: Finding): number =>
    level === 'advice' ? 2 : Number(RULES.some((rule) => rule.id === id && rule.isConditional));
  return firstOfEach(findings, ({ id }) => id)
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((first) => {
      const others = findings.filter((each) => each.id === first.id && each !== first);
      const more = others.flatMap((each, index) => [
        row('also', printable(`${subjectOf(each)}: ${each.message}`)),
        ...atRow(each),
        ...(each.fix === (others[index - 1] ?? first).fix ? [] : [row('fix', printable(each.fix))]),
      ]);
      return findingLines([first]).toSpliced(-1, 0, ...more);
    });
}

function atRow({ file, line }: Finding): string[] {
  return file === undefined ? [] : [row('at', printable(describeLocation({ file, line })))];
}

function subjectOf({ hook, case: name, agent }: Finding): string {
  return (name === undefined ? hook : `${hook}/${name}`) + (agent === undefined ? '' : ` under ${agent}`);
}

/** A row for each hook, and a column for each agent. */
export function standingLines(standings: HookUnderAgent[]): string[] {
  const [hooks, agents] = [
    new Set(standings.map(({ hook }) => hook)),
    new Set(standings.map(({ agent }) => agent)),
  ];
  const cell = ({ status, cause }: HookUnderAgent): string =>
    cause ? `${status}: ${cause}` : status.replace('-', ' ');
  const rows = [...hooks].map((name) => [name, ...standings.filter(({ hook }) => hook === name).map(cell)]);
  return rows.length === 0 ? [] : [...table([['hook', ...agents], ...rows], Infinity), ''];
}

/** Such as "1 fault, 2 pieces of advice". */
export function findingCount(findings: Finding[]): string {
  const faults = findings.filter(({ level }) => level === 'fault').length;
  const advice = findings.length - faults;
  const paint = faults > 0 ? colors.red : colors.green;
  return paint(count(faults, 'fault')) + (advice > 0 ? `, ${count(advice, 'piece')} of advice` : '');
}
