// A scripted turn, as each provider's API streams it.
import type { Fields } from '../base/fields.js';
import type { MessagePart } from './formats.js';

export type ServerEvent = { type: string } & Fields;

export function callId(turn: string, index: number): string {
  return `toolu_${turn}_${index + 1}`;
}

export function anthropicEvents(turn: string, blocks: MessagePart[], model: unknown): ServerEvent[] {
  const usage = { input_tokens: 100, output_tokens: 10 };
  const content = blocks.flatMap((block, index): ServerEvent[] => {
    const [content_block, delta] =
      'text' in block
        ? [
            { type: 'text', text: '' },
            { type: 'text_delta', text: block.text },
          ]
        : [
            { type: 'tool_use', id: callId(turn, index), name: block.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(block.input ?? {}) },
          ];
    return [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ];
  });
  return [
    {
      type: 'message_start',
      message: { id: `msg_${turn}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...content,
    {
      type: 'message_delta',
      delta: { stop_reason: blocks.some((block) => 'tool' in block) ? 'tool_use' : 'end_turn' },
      usage,
    },
    { type: 'message_stop' },
  ];
}

export function openAiEvents(turn: string, blocks: MessagePart[]): ServerEvent[] {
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
