import { textOf, isFields, type Fields } from '../../base/fields.js';
import type { Exchange } from '../../corpus/formats.js';
import { callId } from '../script.js';
import { timeOfLine, type TranscriptFormat } from '../transcript.js';
import { ownTool, ownArguments } from './translation.js';
export const transcript: TranscriptFormat = {
  write: (conversation, { id, cwd }) =>
    [
      { type: 'session.start', data: { sessionId: id, version: 1, context: { cwd } } },
      ...conversation.flatMap(eventsOf),
    ].map((line, index) => ({
      ...line,
      id: `event-${index}`,
      timestamp: timeOfLine(index),
      parentId: index === 0 ? null : `event-${index - 1}`,
    })),
  isReal: ({ type, data }) => textOf(type).includes('.') && isFields(data),
};

function eventsOf(exchange: Exchange, index: number): Fields[] {
  if ('user' in exchange) return [{ type: 'user.message', data: { content: exchange.user } }];
  if ('assistant' in exchange)
    return [{ type: 'assistant.message', data: { content: exchange.assistant, toolRequests: [] } }];
  const name = ownTool(exchange.tool, true);
  const call = {
    toolCallId: callId(`${index + 1}`, 0),
    arguments: ownArguments(exchange.tool, exchange.input ?? {}),
  };
  return [
    { type: 'assistant.message', data: { content: '', toolRequests: [{ ...call, name, type: 'function' }] } },
    { type: 'tool.execution_start', data: { ...call, toolName: name } },
    {
      type: 'tool.execution_complete',
      data: { toolCallId: call.toolCallId, success: true, result: { content: exchange.result ?? '' } },
    },
  ];
}
