import { fstatSync, writeFileSync } from 'node:fs';
import picocolors from 'picocolors';
import { printable, printableJson } from '../base/safe-text.js';

// picocolors by itself also colours a pipe whenever CI is set.
function colorsFor(stream: NodeJS.WriteStream): ReturnType<typeof picocolors.createColors> {
  return picocolors.createColors(
    Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
  );
}

export const colors = colorsFor(process.stdout);

export function print(lines: string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length === 0) return;
  const text = `${lines.join('\n')}\n`;
  const target = stream === process.stdout && !stream.isTTY ? fstatSync(1) : undefined;
  // On a full disk, the stream would lose the rest without a word. This throws.
  if (target?.isFile() || target?.isCharacterDevice()) writeFileSync(1, text);
  else stream.write(text);
}

export function printJson(document: unknown): void {
  print([printableJson(document)]);
}

export function printJsonLine(event: unknown): void {
  print([printableJson(event, 0)]);
}

/** A remark on stderr, which leaves stdout to the report. */
export function printNote(text: string): void {
  process.stderr.write(`${colorsFor(process.stderr).yellow(printable(text))}\n`);
}

export function printError({ message, hint }: { message: string; hint?: string }): void {
  const hintLines = hint?.split('\n').map(printable) ?? [];
  process.stderr.write(
    `${[`${colorsFor(process.stderr).red('error:')} ${printable(message)}`, ...hintLines].join('\n')}\n`,
  );
}

/** An indented label and its text, aligned with the rows around it. */
export function row(label: string, text: string): string {
  return `  ${colors.dim(printable(label).padEnd(11))} ${text}`;
}

const LABEL_WIDTH = 14;

/** The width of the terminal. A log gets whole lines, which can be searched. */
export const WIDTH = process.stdout.isTTY && process.stdout.columns >= 40 ? process.stdout.columns : Infinity;

/** The rows of a label and its text, which is made printable and is broken at spaces to fit the terminal. */
export function wrapped(label: string, text: string, width = WIDTH): string[] {
  return filled(printable(text).split(' '), width).map((line, index) => row(index === 0 ? label : '', line));
}

/** Joins pieces by spaces, in lines that fit beside a label. */
export function filled(pieces: string[], width: number): string[] {
  const lines: string[] = [];
  for (const piece of pieces) {
    const last = lines.at(-1);
    if (last !== undefined && LABEL_WIDTH + last.length + 1 + piece.length <= width)
      lines[lines.length - 1] = `${last} ${piece}`;
    else lines.push(piece);
  }
  return lines;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
