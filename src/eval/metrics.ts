import { posix } from 'node:path';
import { textOf } from '../base/fields.js';
import type { Trace } from '../harness/trace.js';
import { readTrial } from './agent.js';
import type { Samples } from './formats.js';
import { mean } from './statistics.js';

export function bashToolCallCount({ toolCalls }: Trace): number {
  return toolCalls.filter(({ name }) => name === 'Bash').length;
}

/** The CLI's own count of turns, over the whole run. */
export function turnsToCompletion({ stdout }: Pick<Trace, 'stdout'>): number {
  return readTrial({ stream: stdout }).turns;
}

/** How many files it tried to change. */
export function uniqueFilesEdited({ toolCalls }: Trace): number {
  const edits = toolCalls.filter(({ name }) => ['Edit', 'Write', 'MultiEdit'].includes(name));
  return new Set(edits.map(({ input }) => posix.resolve('/project', textOf(input.file_path)))).size;
}

/** How many tools the first message that calls any calls at once. */
export function firstTurnParallelism({ toolCalls }: Trace): number {
  return toolCalls.filter(({ messageId }) => messageId === toolCalls[0]?.messageId).length;
}

const ROUNDING = 1e-9;

export function lowerIsBetter20Pct({ overlay, off }: Samples): boolean {
  return mean(overlay) < mean(off) && mean(off) - mean(overlay) >= 0.2 * Math.abs(mean(off)) - ROUNDING;
}

export function higherIsBetter20Pct({ overlay, off }: Samples): boolean {
  return mean(overlay) > mean(off) && mean(overlay) - mean(off) >= 0.2 * Math.abs(mean(off)) - ROUNDING;
}
