// OpenAI's Responses API, as far as a scripted model needs it.
import { fieldsOf, textOf, tryJson, type Fields } from '../../base/fields.js';
import { callId, type MessagePart, type ModelApi, type ModelRequest, type ServerEvent } from '../script.js';

export const USAGE = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };

export const modelApi: ModelApi = {
  path: '/v1/responses',
  kindOf,
  subagentOf: (_, { client_metadata }) => textOf(fieldsOf(client_metadata).thread_id),
  waiting: ({ input }, callIds) =>
    [input]
      .flat()
      .map(fieldsOf)
      .flatMap(({ call_id, output }) => {
        const { agent_id } = fieldsOf(tryJson(textOf(output)));
        return agent_id && callIds.includes(textOf(call_id))
          ? { tool: 'wait_agent', input: { targets: [agent_id], timeout_ms: 600_000 } }
          : [];
      }),
  events: openAiEvents,
  toldParts: ({ instructions, input }) =>
    [instructions, input]
      .flat()
      .filter(
        (part) => fieldsOf(part).role !== 'assistant' && !textOf(fieldsOf(part).type).endsWith('_call'),
      ),
};

function openAiEvents(turn: string, blocks: MessagePart[]): ServerEvent[] {
  const items = blocks.map((block, index) => {
    if ('text' in block)
      return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: block.text }] };
    return { call_id: callId(turn, index), ...asCall(block.tool, block.input ?? {}) };
  });
  const response = { id: `resp_${turn}` };
  return [
    { type: 'response.created', response },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { ...response, usage: USAGE } },
  ];
}

// A script names tools as hooks know them, so that one script serves every agent.
export function asCall(tool: string, input: Fields): Fields {
  if (tool === 'Agent') return asCall('spawn_agent', { message: input.prompt });
  if (tool === 'apply_patch') return { type: 'custom_tool_call', name: tool, input: input.command };
  const [, namespace = tool.endsWith('_agent') ? 'multi_agent_v1' : undefined, name = tool] =
    /^(mcp__.+?)__(.+)$/.exec(tool) ?? [];
  return tool === 'Bash'
    ? { type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd: input.command }) }
    : { type: 'function_call', namespace, name, arguments: JSON.stringify(input) };
}

function kindOf(_: Fields, { client_metadata }: Fields): ModelRequest['kind'] {
  const { 'x-openai-subagent': subagent, 'x-codex-turn-metadata': turn } = fieldsOf(client_metadata);
  if (fieldsOf(tryJson(textOf(turn))).request_kind === 'compaction') return 'compaction';
  // The guardian is the model that reviews a request for approval.
  return subagent === undefined ? 'main' : /guardian/.test(textOf(subagent)) ? 'prompt-hook' : 'subagent';
}

/** Codex offers apply_patch only to a model that it knows to take it. */
export const PATCH_MODEL = ['-m', 'gpt-5.5'];
