import { structuredPatch } from 'diff';
import { printable } from '../base/safe-text.js';
import { colors } from './output.js';

/** The lines of a unified diff, without file headers. Trailing blanks are made visible. */
export function textDiff(before: string, after: string, context = 2): string[] {
  const { hunks } = structuredPatch('', '', asLines(before), asLines(after), '', '', { context });
  return hunks.flatMap(({ lines }, index) => [
    ...(index > 0 && context > 0 ? [colors.dim('…')] : []),
    ...lines.map(paint),
  ]);
}

function asLines(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

function paint(line: string): string {
  const text = line.slice(1);
  const kept = text.trimEnd();
  const shown = `${line[0]} ${printable(kept + text.slice(kept.length).replaceAll(' ', '·').replaceAll('\t', '→'))}`;
  if (line.startsWith('-')) return colors.red(shown);
  return line.startsWith('+') ? colors.green(shown) : shown;
}
