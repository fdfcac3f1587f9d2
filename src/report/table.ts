import { printable } from '../base/safe-text.js';

/** Aligned rows. The first columns are text, and the others are figures. */
export function table(rows: string[][], texts = 1): string[] {
  const cells = rows.map((row) => row.map(printable));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return cells.map((row) =>
    row
      .map((cell, column) => (column < texts ? cell.padEnd(width(column)) : cell.padStart(width(column))))
      .join('  ')
      .trimEnd(),
  );
}
