import { fieldsOf, type Fields } from '../../base/fields.js';
import type { Exchange } from '../../corpus/formats.js';
import { TURN_FIELDS, ZERO_ID } from '../events.js';
import { callId } from '../script.js';
import { toolFields } from '../tools.js';
import { timeOfLine, type TranscriptFormat } from '../transcript.js';
import { history } from './history.js';

export const transcript: TranscriptFormat = { write, isReal, history };

function write(conversation: Exchange[], { id, cwd }: { id: string; cwd: string }): Fields[] {
  const uuid = (index: number): string => ZERO_ID.slice(0, -6) + `${index + 1}`.padStart(6, '0');
  return conversation.flatMap(linesOf).map((line, index) => ({
    parentUuid: index === 0 ? null : uuid(index - 1),
    isSidechain: false,
    ...line,
    uuid: uuid(index),
    timestamp: timeOfLine(index),
    userType: 'external',
    cwd,
    sessionId: id,
    gitBranch: 'main',
  }));
}

function linesOf(exchange: Exchange, index: number): Fields[] {
  const ofModel = (block: Fields, stop_reason: string): Fields => ({
    type: 'assistant',
    message: {
      id: `msg_${index + 1}`,
      type: 'message',
      role: 'assistant',
      model: TURN_FIELDS.model,
      content: [block],
      usage: {
        input_tokens: 100,
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: 0,
        output_tokens: 10,
      },
      stop_reason,
    },
  });
  if ('user' in exchange) return [{ type: 'user', message: { role: 'user', content: exchange.user } }];
  if ('assistant' in exchange) return [ofModel({ type: 'text', text: exchange.assistant }, 'end_turn')];
  const { tool: name, input = {}, result = '' } = exchange;
  const id = callId(`${index + 1}`, 0);
  const { response = {} } = toolFields(name) ?? {};
  return [
    ofModel({ type: 'tool_use', id, name, input }, 'tool_use'),
    {
      type: 'user',
      message: { role: 'user', content: [{ tool_use_id: id, type: 'tool_result', content: result }] },
      toolUseResult: {
        ...response,
        ...('stdout' in response && { stdout: result }),
        ...('filePath' in response && { filePath: input.file_path }),
      },
    },
  ];
}

function isReal({ type, message }: Fields): boolean {
  const { content } = fieldsOf(message);
  return (
    (type === 'user' && typeof content === 'string') ||
    ((type === 'user' || type === 'assistant') && Array.isArray(content))
  );
}
