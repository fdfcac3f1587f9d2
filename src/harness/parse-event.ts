import type { AgentName } from '../agents/agent.js';
import { fieldsOf, isFields, textOf, tryJson, type Fields } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import { agentNamed } from '../mock/streams.js';

/** What an agent does, in the same words for every agent. */
export type AgentEvent =
  | { type: 'text_delta' | 'thinking_delta'; text: string }
  | { type: 'tool_call_start' | 'approval_request'; id: string; name: string; input: Record<string, unknown> }
  | { type: 'tool_call_result'; id: string; text: string; isError: boolean }
  | { type: 'session_resume'; sessionId: string }
  | { type: 'error'; message: string; recoverable: boolean }
  | { type: 'done' };

const PARSERS: Record<AgentName, (line: Fields) => AgentEvent[]> = {
  'claude-code': ofClaude,
  codex: ofCodex,
};

/** The events in one line of an agent's stream: none for a line of no interest. A line that is no event throws. */
export function parseEvent(agent: 'claude' | 'claude-code' | 'codex', line: string): AgentEvent[] {
  const parse = PARSERS[agentNamed(agent)];
  if (line.trim() === '') return [];
  const value = tryJson(line.trim());
  if (isFields(value) && typeof value.type === 'string') return parse(value);
  throw new UserError(`${agent} printed a line that is no JSON event: ${JSON.stringify(line.slice(0, 200))}`);
}

/** The blocks of one of Claude Code's messages. */
export function contentOf({ message }: Fields): Fields[] {
  const { content } = fieldsOf(message);
  return Array.isArray(content) ? content.map(fieldsOf) : [];
}

/** A tool's result is text, or blocks of it. */
export function resultText(content: unknown): string {
  return Array.isArray(content)
    ? content.map((block) => textOf(fieldsOf(block).text)).join('\n')
    : textOf(content);
}

function ofClaude(line: Fields): AgentEvent[] {
  const { type, subtype } = line;
  // A failed request is first shown as a message, and then again as the result.
  if ((type === 'assistant' && !line.error) || type === 'user')
    return contentOf(line).flatMap((block) => ofBlock(type, block));
  if (type === 'result') {
    const message = textOf(line.result) || [line.errors ?? subtype].flat().map(textOf).join('; ');
    return [line.is_error ? { type: 'error', message, recoverable: false } : { type: 'done' }];
  }
  const { subtype: asked, tool_name, input } = fieldsOf(line.request);
  if (asked === 'can_use_tool')
    return [
      {
        type: 'approval_request',
        id: textOf(line.request_id),
        name: textOf(tool_name),
        input: fieldsOf(input),
      },
    ];
  if (subtype === 'api_retry') return [{ type: 'error', message: textOf(line.error), recoverable: true }];
  return subtype === 'session_resume' ? [{ type: 'session_resume', sessionId: textOf(line.session_id) }] : [];
}

function ofBlock(role: string, block: Fields): AgentEvent[] {
  if (block.type === 'tool_result')
    return [
      {
        type: 'tool_call_result',
        id: textOf(block.tool_use_id),
        text: resultText(block.content),
        isError: block.is_error === true,
      },
    ];
  if (role === 'user') return [];
  if (block.type === 'tool_use')
    return [
      {
        type: 'tool_call_start',
        id: textOf(block.id),
        name: textOf(block.name),
        input: fieldsOf(block.input),
      },
    ];
  if (block.type === 'thinking') return [{ type: 'thinking_delta', text: textOf(block.thinking) }];
  return block.type === 'text' ? [{ type: 'text_delta', text: textOf(block.text) }] : [];
}

function ofCodex({ type, item, error, message, thread_id }: Fields): AgentEvent[] {
  if (type === 'turn.completed') return [{ type: 'done' }];
  if (type === 'turn.failed')
    return [{ type: 'error', message: textOf(fieldsOf(error).message), recoverable: false }];
  // Any other error comes again as turn.failed.
  if (type === 'error')
    return textOf(message).startsWith('Reconnecting')
      ? [{ type: 'error', message: textOf(message), recoverable: true }]
      : [];
  if (type === 'thread.resumed') return [{ type: 'session_resume', sessionId: textOf(thread_id) }];
  return ofItem(type, fieldsOf(item));
}

function ofItem(phase: unknown, item: Fields): AgentEvent[] {
  const id = textOf(item.id);
  const isComplete = phase === 'item.completed';
  if (item.type === 'agent_message' || item.type === 'reasoning') {
    return isComplete
      ? [{ type: item.type === 'reasoning' ? 'thinking_delta' : 'text_delta', text: textOf(item.text) }]
      : [];
  }
  const call = callOf(item);
  if (!call) return [];
  if (isComplete)
    return [
      {
        type: 'tool_call_result',
        id,
        text: textOf(item.aggregated_output) || resultText(fieldsOf(item.result).content),
        isError: item.status !== 'completed',
      },
    ];
  if (phase === 'approval.requested') return [{ type: 'approval_request', id, ...call }];
  return phase === 'item.started' ? [{ type: 'tool_call_start', id, ...call }] : [];
}

function callOf({
  type,
  command,
  changes,
  server,
  tool,
  arguments: input,
}: Fields): { name: string; input: Fields } | undefined {
  if (type === 'command_execution') return { name: 'Bash', input: { command } };
  if (type === 'file_change') return { name: 'apply_patch', input: { changes } };
  return type === 'mcp_tool_call'
    ? { name: `mcp__${textOf(server)}__${textOf(tool)}`, input: fieldsOf(input) }
    : undefined;
}
