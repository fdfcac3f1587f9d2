import { fieldsOf, textOf } from '../../base/fields.js';
import type { StreamFormat, AgentEvent } from '../stream.js';

export const stream: StreamFormat = {
  parse({ type, data, exitCode }): AgentEvent[] {
    const {
      content,
      toolCallId,
      toolName,
      arguments: input,
      success,
      result,
      error,
      message,
    } = fieldsOf(data);
    const id = textOf(toolCallId);
    if (type === 'assistant.message')
      return textOf(content) === '' ? [] : [{ type: 'text_delta', text: textOf(content) }];
    if (type === 'tool.execution_start')
      return [{ type: 'tool_call_start', id, name: textOf(toolName), input: fieldsOf(input) }];
    if (type === 'tool.execution_complete')
      return [
        {
          type: 'tool_call_result',
          id,
          text: textOf(fieldsOf(error).message ?? fieldsOf(result).content),
          isError: success !== true,
        },
      ];
    if (type === 'session.error') return [{ type: 'error', message: textOf(message), recoverable: false }];
    return type === 'result' && exitCode === 0 ? [{ type: 'done' }] : [];
  },
};
