import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import { ZERO_ID } from '../events.js';
import { resultText, type AgentEvent, type MockLines, type StreamFormat } from '../stream.js';

function item(type: string, id: number, fields: Fields): Fields {
  return { type, item: { id: `item_${id}`, ...fields } };
}

const mock: MockLines = {
  start: () => [{ type: 'thread.started', thread_id: ZERO_ID }, { type: 'turn.started' }],
  text: (id, text) => item('item.completed', id, { type: 'agent_message', text }),
  thinking: (id, text) => item('item.completed', id, { type: 'reasoning', text }),
  command: (id, command, output) => [
    item('item.started', id, {
      type: 'command_execution',
      command,
      aggregated_output: '',
      exit_code: null,
      status: 'in_progress',
    }),
    item('item.completed', id, {
      type: 'command_execution',
      command,
      aggregated_output: output,
      exit_code: 0,
      status: 'completed',
    }),
  ],
  approval: (id, command) => item('approval.requested', id, { type: 'command_execution', command }),
  resume: (thread_id) => ({ type: 'thread.resumed', thread_id }),
  done: () => ({
    type: 'turn.completed',
    usage: { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 },
  }),
  error: (text) => ({ type: 'turn.failed', error: { message: text } }),
};

export const stream: StreamFormat = { parse, mock };

function parse({ type, item, error, message, thread_id }: Fields): AgentEvent[] {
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
