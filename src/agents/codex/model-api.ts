// OpenAI's Responses API, as far as a scripted model needs it.
import { fieldsOf } from '../../base/fields.js';
import { callId, type MessagePart, type ModelApi, type ServerEvent } from '../script.js';

export const modelApi: ModelApi = {
  path: '/v1/responses',
  kindOf: () => 'main',
  events: openAiEvents,
  toldParts: ({ instructions, input }) =>
    [instructions, input]
      .flat()
      .filter((part) => fieldsOf(part).role !== 'assistant' && fieldsOf(part).type !== 'function_call'),
};

function openAiEvents(turn: string, blocks: MessagePart[]): ServerEvent[] {
  const items = blocks.map((block, index) => {
    if ('text' in block)
      return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: block.text }] };
    // Hooks know Codex's shell as Bash, so one script serves both agents.
    const [name, input] =
      block.tool === 'Bash'
        ? ['exec_command', { cmd: block.input?.command }]
        : [block.tool, block.input ?? {}];
    return { type: 'function_call', call_id: callId(turn, index), name, arguments: JSON.stringify(input) };
  });
  const response = { id: `resp_${turn}` };
  return [
    { type: 'response.created', response },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response },
  ];
}
