import type { Finding } from '../findings/finding.js';
import { colors, count, row } from './output.js';
import { printable } from './safe-text.js';

export function findingLines(findings: Finding[]): string[] {
  return findings.flatMap(({ id, level, hook, case: name, message, fix }) => {
    const paint = level === 'fault' ? colors.red : colors.yellow;
    return [
      `${paint(colors.bold(level.toUpperCase()))} ${printable(name === undefined ? hook : `${hook}/${name}`)}: ${id}`,
      row('why', printable(message)),
      row('fix', printable(fix)),
      '',
    ];
  });
}

/** Such as "1 fault, 2 pieces of advice". */
export function findingCount(findings: Finding[]): string {
  const faults = findings.filter(({ level }) => level === 'fault').length;
  const advice = findings.length - faults;
  const paint = faults > 0 ? colors.red : colors.green;
  return paint(count(faults, 'fault')) + (advice > 0 ? `, ${count(advice, 'piece')} of advice` : '');
}
