import type { HookRun, ToolCall } from '../agents/cli.js';
import type { Turn } from '../agents/script.js';

/** What an agent did. */
export interface Trace {
  /** Null after a timeout. */
  exitCode: number | null;
  timedOut: boolean;
  /** The final result object, or with `transcript` the whole event stream. */
  stdout: string;
  stderr: string;
  /** The final text. */
  output: string;
  /** How many turns the model took. */
  turns: number;
  unusedTurns: Turn[];
  toolCalls: ToolCall[];
  hooks: HookRun[];
  /** What makes this run prove less than it seems to. `notTool` may add to it. */
  warnings: string[];
  /** The body of each request to the scripted model, the subagents' too. */
  modelRequests: Record<string, unknown>[];
  /** A file in the working directory as the run left it, or null. A symlink is not followed. */
  file(path: string): string | null;
  /** Frees the files. Nothing is left on disk or running, whether or not it is called. */
  cleanup(): void;
}
