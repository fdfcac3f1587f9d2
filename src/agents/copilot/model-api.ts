// OpenAI's chat completions, as far as a scripted model needs them.
import { textOf, fieldsOf, type Fields } from '../../base/fields.js';
import { callId, type ModelApi } from '../script.js';
import { ownTool, ownArguments } from './translation.js';

export const modelApi: ModelApi = {
  path: '/v1/chat/completions',
  kindOf(headers) {
    const kind = textOf(headers['x-interaction-type']);
    return kind.includes('compact') ? 'compaction' : kind.includes('subagent') ? 'subagent' : 'main';
  },
  subagentOf: (_, { messages }) =>
    JSON.stringify([messages].flat().find((message) => fieldsOf(message).role === 'user')),
  events(turn, parts) {
    const content = parts.flatMap((part) => ('text' in part ? part.text : [])).join('');
    const tool_calls = parts
      .flatMap((part, index) =>
        'tool' in part
          ? {
              id: callId(turn, index),
              type: 'function',
              function: {
                name: ownTool(part.tool, true),
                arguments: JSON.stringify(ownArguments(part.tool, part.input ?? {})),
              },
            }
          : [],
      )
      .map((call, index) => ({ index, ...call }));
    const chunk = (choice: Fields): Fields => ({ id: `resp_${turn}`, choices: [{ index: 0, ...choice }] });
    return [
      chunk({ delta: { role: 'assistant', content, ...(tool_calls.length > 0 && { tool_calls }) } }),
      chunk({ delta: {}, finish_reason: tool_calls.length > 0 ? 'tool_calls' : 'stop' }),
    ];
  },
  ending: 'data: [DONE]\n\n',
  toldParts: ({ messages }) => [messages].flat().filter((part) => fieldsOf(part).role !== 'assistant'),
};
