import { fieldsOf, isFields, textOf, tryJson, type Fields } from '../base/fields.js';
import type { Exchange } from '../corpus/formats.js';

// The file in which an agent records a session.

export interface TranscriptFormat {
  /** A conversation, as the lines that the agent would have written. */
  write(conversation: Exchange[], session: { id: string; cwd: string }): Fields[];
  /** Whether a line of the conversation has a shape that the agent writes. */
  isReal(line: Fields): boolean;
  /** Absent if hookgold cannot read its history. */
  history?: History;
}

export interface History {
  /** Globs, from HOME, of the files that may be sessions of a repository. */
  places(root: string): string[];
  /** Gives a reader for one file, which gives undefined for a line that is not in this format. */
  reader(): (line: Fields) => PastLine | undefined;
}

export interface PastLine {
  /** The session's working directory, if the line tells it. */
  cwd?: string;
  /** What the agent sent its hooks then, in the common format and without the session's fields. */
  inputs: Fields[];
  /** A hook that failed then. `command` is as the agent shows it, and `id` is the same in each copy of the line. */
  failure?: { id?: string; event: string; command?: string; error: string };
}

/** A fixed time for each line, so that the same conversation is always the same text. */
export function timeOfLine(index: number): string {
  return new Date(Date.UTC(2026, 0, 15, 10, 0, index)).toISOString();
}

export function transcriptText(lines: Fields[]): string {
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** What a line stands for, in whichever shape someone has written it. None for a line that is no part of the conversation. */
export function exchangesMeantBy(line: Fields): Exchange[] {
  const message = isFields(line.message) ? line.message : isFields(line.payload) ? line.payload : line;
  const tool = textOf(
    message.tool_name ??
      message.tool ??
      (/tool|function/.test(textOf(message.type ?? message.role)) ? message.name : ''),
  );
  const input = message.tool_input ?? message.input ?? message.arguments;
  if (tool !== '' && input !== undefined)
    return [{ tool, input: fieldsOf(typeof input === 'string' ? tryJson(input) : input) }];
  const role = textOf(message.role ?? line.role ?? line.type);
  if (!/^(?:user|human|assistant)$/.test(role)) return [];
  return [message.content ?? message.text ?? message.message ?? []].flat().flatMap((part): Exchange[] => {
    const text = textOf(isFields(part) ? part.text : part);
    if (text === '') return exchangesMeantBy(fieldsOf(part));
    return [role === 'assistant' ? { assistant: text } : { user: text }];
  });
}
