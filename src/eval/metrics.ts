import { posix } from 'node:path';
import { jsonLines, textOf } from '../base/fields.js';
import type { Trace } from '../harness/trace.js';
import type { Samples } from './formats.js';
import { mean, sum } from './statistics.js';

export function bashToolCallCount({ toolCalls }: Trace): number {
  return toolCalls.filter(({ name }) => name === 'Bash').length;
}

/** The CLI's own `num_turns`. After a background subagent it reports a further result, and counts anew. */
export function turnsToCompletion({ stdout }: Pick<Trace, 'stdout'>): number {
  const counts = jsonLines(stdout).flatMap(({ type, num_turns }) =>
    type === 'result' ? Number(num_turns) : [],
  );
  return counts.length > 0 ? sum(counts) : Number.NaN;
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
