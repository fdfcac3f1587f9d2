import { basename } from 'node:path';
import { firstOfEach } from '../base/lists.js';
import { printable } from '../base/safe-text.js';
import { describeLocation } from '../base/user-error.js';
import type { HookUnderAgent } from '../commands/check/result.js';
import { RULES } from '../findings/catalog.js';
import type { Finding } from '../findings/finding.js';
import { untestedHook } from '../findings/rules/untested-hook.js';
import { colors, count, filled, row, WIDTH, wrapped } from './output.js';
import { table } from './table.js';

// A first look at many hooks should take about two screens.
const SCREEN = { columns: 80, lines: 48 };
const MOST_CAUSES = 3;
// Everything that tells one place from another: a path, a file's name, an event, a quotation or a figure.
const PARTICULAR =
  /"(?:[^"\\]|\\.)*"|\S*[\w}"][/.]\w\S*|\b(?:[A-Z][a-z]+){2,}\b|\b(?:Stop|Notification|Setup)\b|\d+/g;

/** One block for each id, the most harmful first. Each cause and each fix is said once, with its places beneath it. */
export function findingLines(findings: Finding[], guards: string[] = []): string[] {
  return byHarm(findings, guards).flatMap((group) => block(group, WIDTH));
}

/** The same, but the least harmful are cut to a line or two each until the whole is short. */
export function shortFindingLines(findings: Finding[], guards: string[]): string[] {
  const groups = byHarm(findings, guards);
  const linesOf = (whole: number, explained: number, width: number): string[] => [
    ...groups.slice(0, whole).flatMap((group) => block(group, width, MOST_CAUSES)),
    ...groups
      .slice(whole)
      .flatMap((group, index) => summary(group, width).slice(0, whole + index < explained ? undefined : 1)),
    ...(whole < groups.length
      ? ['For the examples and the fix of each of those, run: hookgold check HOOK', '']
      : []),
  ];
  let [whole, explained] = [groups.length, groups.length];
  const isLong = (): boolean => linesOf(whole, explained, SCREEN.columns).length > SCREEN.lines;
  const least = Math.max(1, groups.filter(([{ level }]) => level === 'fault').length);
  while (whole > least && isLong()) whole--;
  while (explained > whole && isLong()) explained--;
  return linesOf(whole, explained, WIDTH);
}

type Group = [Finding, ...Finding[]];

function groupedBy(findings: Finding[], keyOf: (finding: Finding) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const each of findings) if (!groups.get(keyOf(each))?.push(each)) groups.set(keyOf(each), [each]);
  return [...groups.values()];
}

function byHarm(findings: Finding[], guards: string[]): Group[] {
  const ranked = findings.toSorted((a, b) => harmOf(b, guards) - harmOf(a, guards));
  return groupedBy(ranked, ({ id, level }) => `${level} ${id}`);
}

// A dead file comes first, then a dead guard, then another dead hook, and last a hook that works for now.
function harmOf(finding: Finding, guards: string[]): number {
  const { harm } = RULES.find(({ id }) => id === finding.id) ?? {};
  const weight = harm === 'dead' ? 6 : harm === 'conditional' ? 2 : harm === 'none' ? 0 : 4;
  return (
    (finding.level === 'fault' ? 8 : 0) +
    weight +
    (finding.hook === finding.file ? 1.5 : Number(guards.includes(finding.hook)))
  );
}

function heading([{ level }]: Group): string {
  return (level === 'fault' ? colors.red : colors.yellow)(colors.bold(level.toUpperCase()));
}

function block(group: Group, width: number, mostCauses = Infinity): string[] {
  const [first] = group;
  const text = (label: string, words: string): string[] => wrapped(label, words, width);
  if (group.length === 1)
    return [
      `${heading(group)} ${printable(subjectOf(first))}: ${first.id}`,
      ...(first.file === undefined ? [] : [row('at', printable(placeOf(first)))]),
      ...text('why', first.message),
      ...text('fix', first.fix),
      '',
    ];
  const shape = (words: string): string => words.replaceAll(PARTICULAR, '…');
  const causes = groupedBy(group, ({ message }) => shape(message));
  const exact = firstOfEach(group, ({ fix }) => fix);
  const fixes = exact.length > MOST_CAUSES ? firstOfEach(group, ({ fix }) => shape(fix)) : exact;
  const rule = RULES.find(({ id }) => id === first.id);
  return [
    `${heading(group)} ${first.id}, in ${count(new Set(group.map(({ hook }) => hook)).size, 'hook')}`,
    ...causes
      .slice(0, mostCauses)
      .flatMap((some) => [...text('why', some[0].message), ...placeRows('at', some, width)]),
    ...placeRows('also', causes.slice(mostCauses).flat(), width),
    ...(fixes.length > mostCauses && rule ? [rule] : fixes).flatMap(({ fix }) => text('fix', fix)),
    '',
  ];
}

function summary(group: Group, width: number): string[] {
  const [first] = group;
  const { cause = '' } = RULES.find(({ id }) => id === first.id) ?? {};
  const names = [...new Set(group.map(({ hook }) => hook))];
  const hooks =
    names.join(', ').length > 50 && names.length > 2
      ? `${names[0]} and ${names.length - 1} more`
      : names.join(', ');
  // That one finding speaks for all the hooks that have no case.
  const about = first.id === untestedHook.id ? '`hookgold init` writes the first cases' : hooks;
  return [
    `${heading(group)} ${first.id}: ${printable(about)}`,
    ...filled(cause.split(/(?<=\.) /)[0]?.split(' ') ?? [], width + 12).map((line) => `  ${line}`),
  ];
}

// A few places get a line each. Many in one file share its name.
function placeRows(label: string, findings: Finding[], width: number): string[] {
  const lines = groupedBy(findings, ({ file = '' }) => file).flatMap((some) => {
    const named = some.map((each, index) => {
      const place = index === 0 ? placeOf(each) : each.line === undefined ? '' : `:${each.line}`;
      // A script's name says whose it is.
      const isNamed = each.agent === undefined && basename(each.file ?? '').startsWith(`${each.hook}.`);
      return printable(
        [place, isNamed || each.hook === each.file ? '' : subjectOf({ ...each, case: undefined })]
          .filter(Boolean)
          .join(' '),
      );
    });
    return filled(
      named.map((each, index) => (index < named.length - 1 ? `${each},` : each)),
      Math.min(width, 100),
    );
  });
  return lines.map((line, index) => row(index === 0 ? label : '', line));
}

function placeOf({ file = '', line }: Finding): string {
  return describeLocation({ file, line });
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
