// The event stream that an agent's CLI prints.
import { fieldsOf, textOf, type Fields } from '../base/fields.js';

/** What an agent does, in the same words for every agent. */
export type AgentEvent =
  | { type: 'text_delta' | 'thinking_delta'; text: string }
  | { type: 'tool_call_start' | 'approval_request'; id: string; name: string; input: Record<string, unknown> }
  | { type: 'tool_call_result'; id: string; text: string; isError: boolean }
  | { type: 'session_resume'; sessionId: string }
  | { type: 'error'; message: string; recoverable: boolean }
  | { type: 'done' };

export interface StreamFormat {
  /** The events in one line of it. */
  parse(line: Fields): AgentEvent[];
  /** Absent if the mock harness cannot play it. */
  mock?: MockLines;
}

/** The lines that the mock harness prints in the CLI's place. `id` is the step's number. */
export interface MockLines {
  start(): Fields[];
  text(id: number, text: string): Fields;
  thinking(id: number, text: string): Fields;
  command(id: number, command: string, result: string): Fields[];
  approval(id: number, command: string): Fields;
  resume(session: string): Fields;
  done(output: string): Fields;
  error(message: string): Fields;
}

/** A tool's result is text, or blocks of it. */
export function resultText(content: unknown): string {
  return Array.isArray(content)
    ? content.map((block) => textOf(fieldsOf(block).text)).join('\n')
    : textOf(content);
}
