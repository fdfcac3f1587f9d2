import { textOf, fieldsOf } from '../../base/fields.js';
import type { StreamFormat, AgentEvent } from '../stream.js';

export const stream: StreamFormat = {
  parse({
    type,
    role,
    content,
    tool_id,
    tool_name,
    parameters,
    status,
    output,
    error,
    message,
    severity,
  }): AgentEvent[] {
    const id = textOf(tool_id);
    const said = textOf(fieldsOf(error).message);
    if (type === 'message' && role === 'assistant') return [{ type: 'text_delta', text: textOf(content) }];
    if (type === 'tool_use')
      return [{ type: 'tool_call_start', id, name: textOf(tool_name), input: fieldsOf(parameters) }];
    if (type === 'tool_result')
      return [{ type: 'tool_call_result', id, text: said || textOf(output), isError: status !== 'success' }];
    if (type === 'error')
      return [{ type: 'error', message: textOf(message), recoverable: severity === 'warning' }];
    if (type !== 'result') return [];
    return [status === 'success' ? { type: 'done' } : { type: 'error', message: said, recoverable: false }];
  },
};
