import { fieldsOf, type Fields } from '../../base/fields.js';
import { callId, type ModelApi, type MessagePart } from '../script.js';
import { ownCall } from './translation.js';

// Google's streaming API, as far as a scripted model needs it.

export const modelApi: ModelApi = {
  path: ':streamGenerateContent',
  kindOf: (_, { tools }) =>
    JSON.stringify(tools ?? '').includes('"name":"complete_task"') ? 'subagent' : 'main',
  subagentOf: (_, { contents }) => JSON.stringify([contents].flat()[0]),
  events: (turn, parts, _, kind) => [
    {
      candidates: [
        {
          content: {
            role: 'model',
            parts: parts.map((part, index) =>
              asPart(part, callId(turn, index), kind === 'subagent' && parts.length === 1),
            ),
          },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    },
  ],
  toldParts: ({ systemInstruction, contents }) =>
    [systemInstruction, contents].flat().filter((part) => fieldsOf(part).role !== 'model'),
};

// A subagent ends by a call, and not by text.
function asPart(part: MessagePart, id: string, endsSubagent: boolean): Fields {
  if ('tool' in part) return { functionCall: { id, ...ownCall(part.tool, part.input ?? {}) } };
  return endsSubagent
    ? { functionCall: { id, name: 'complete_task', args: { result: { response: part.text } } } }
    : part;
}
