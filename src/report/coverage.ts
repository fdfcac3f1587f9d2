import { printable } from '../base/safe-text.js';
import type { Coverage } from '../cases/result.js';
import { colors } from './output.js';
import { table } from './table.js';

/** A table by file, with the missed lines. */
export function coverageLines({ ratio, files, unmeasured }: Coverage, minimum: number | undefined): string[] {
  const percent = (part: number): string => `${(Math.floor(part * 1000 + 1e-9) / 10).toFixed(1)}%`;
  const [head, ...rows] = table([
    ['file', 'lines', 'covered', 'share'],
    ...files.map(({ file, lines, covered }) => [file, `${lines}`, `${covered}`, percent(covered / lines)]),
  ]);
  const shortfall =
    ratio < (minimum ?? 0) ? colors.red(`, under the minimum of ${percent(minimum ?? 0)}`) : '';
  return [
    ...(files.length > 0 ? [colors.dim(`${head}  missed`)] : []),
    ...rows.map((line, index) => `${line}  ${colors.red(ranges(files[index]?.missed ?? []))}`.trimEnd()),
    ...files.flatMap(({ file, partly }) =>
      partly ? colors.yellow(printable(`${file} has lines that ran only in part: ${ranges(partly)}`)) : [],
    ),
    ...unmeasured.map(({ file, reason }) => colors.yellow(printable(`${file} is not measured: ${reason}.`))),
    `Coverage ${percent(ratio)}${shortfall}`,
  ];
}

function ranges(lines: number[]): string {
  const has = new Set(lines);
  const ends = lines.filter((line) => !has.has(line + 1));
  return lines
    .filter((line) => !has.has(line - 1))
    .map((start, index) => (ends[index] === start ? `${start}` : `${start}-${ends[index]}`))
    .join(', ');
}
