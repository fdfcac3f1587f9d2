import type { Fields } from '../../base/fields.js';
import type { Exchange } from '../../corpus/formats.js';
import { callId } from '../script.js';
import { timeOfLine, type TranscriptFormat } from '../transcript.js';
import { ownCall } from './translation.js';

export const transcript: TranscriptFormat = {
  write: (conversation, { id }) => [
    { sessionId: id, startTime: timeOfLine(0), lastUpdated: timeOfLine(0), kind: 'main' },
    ...conversation.flatMap(messagesOf).map((message, index) => ({
      id: `message-${index + 1}`,
      timestamp: timeOfLine(index + 1),
      ...message,
    })),
  ],
  isReal: ({ type, content }) =>
    type === 'user' ? Array.isArray(content) : type === 'gemini' && typeof content === 'string',
};

function messagesOf(exchange: Exchange, index: number): Fields[] {
  if ('user' in exchange) return [{ type: 'user', content: [{ text: exchange.user }] }];
  if ('assistant' in exchange) return [{ type: 'gemini', content: exchange.assistant }];
  const { name, args } = ownCall(exchange.tool, exchange.input ?? {});
  const id = callId(`${index + 1}`, 0);
  const result = [{ functionResponse: { id, name, response: { output: exchange.result ?? '' } } }];
  return [
    { type: 'gemini', content: '', toolCalls: [{ id, name, args, status: 'success', result }] },
    { type: 'user', content: result },
  ];
}
