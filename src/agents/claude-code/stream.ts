import { fieldsOf, textOf, type Fields } from '../../base/fields.js';
import { ZERO_ID } from '../events.js';
import { resultText, type AgentEvent, type MockLines, type StreamFormat } from '../stream.js';

const session_id = ZERO_ID;

function message(role: 'assistant' | 'user', id: number, block: Fields): Fields {
  const own = role === 'assistant' ? { id: `msg_${id}`, model: 'mock' } : {};
  return { type: role, message: { ...own, role, content: [block] }, parent_tool_use_id: null, session_id };
}

function result(text: string, isError: boolean): Fields {
  return {
    type: 'result',
    subtype: 'success',
    is_error: isError,
    result: text,
    num_turns: 1,
    total_cost_usd: 0,
    session_id,
  };
}

const mock: MockLines = {
  start: () => [
    { type: 'system', subtype: 'init', cwd: '/project', session_id, tools: ['Bash'], model: 'mock' },
  ],
  text: (id, text) => message('assistant', id, { type: 'text', text }),
  thinking: (id, thinking) => message('assistant', id, { type: 'thinking', thinking, signature: '' }),
  command: (id, command, content) => [
    message('assistant', id, { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: { command } }),
    message('user', id, { type: 'tool_result', tool_use_id: `toolu_${id}`, content, is_error: false }),
  ],
  approval: (id, command) => ({
    type: 'control_request',
    request_id: `request_${id}`,
    request: { subtype: 'can_use_tool', tool_name: 'Bash', input: { command } },
  }),
  resume: (session) => ({ type: 'system', subtype: 'session_resume', session_id: session }),
  done: (output) => result(output, false),
  // The real CLI also calls a failed request a "success", and sets is_error.
  error: (text) => result(text, true),
};

export const stream: StreamFormat = { parse, mock };

/** The blocks of one of Claude Code's messages. */
export function contentOf({ message }: Fields): Fields[] {
  const { content } = fieldsOf(message);
  return Array.isArray(content) ? content.map(fieldsOf) : [];
}

function parse(line: Fields): AgentEvent[] {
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
