// The lines that each agent's CLI prints.
import type { AgentName } from '../agents/agent.js';
import { ZERO_ID } from '../agents/events.js';
import type { Fields } from '../base/fields.js';
import { UserError } from '../base/user-error.js';

/** `id` is the step's number. */
export interface Wire {
  start(): Fields[];
  text(id: number, text: string): Fields;
  thinking(id: number, text: string): Fields;
  command(id: number, command: string, result: string): Fields[];
  approval(id: number, command: string): Fields;
  resume(session: string): Fields;
  done(output: string): Fields;
  error(message: string): Fields;
}

const session_id = ZERO_ID;

function message(role: 'assistant' | 'user', id: number, block: Fields): Fields {
  const own = role === 'assistant' ? { id: `msg_${id}`, model: 'mock' } : {};
  return { type: role, message: { ...own, role, content: [block] }, parent_tool_use_id: null, session_id };
}

function result(text: string, isError: boolean): Fields {
  return {
    type: 'result',
    subtype: 'success',
    is_error: isError,
    result: text,
    num_turns: 1,
    total_cost_usd: 0,
    session_id,
  };
}

const claude: Wire = {
  start: () => [
    { type: 'system', subtype: 'init', cwd: '/project', session_id, tools: ['Bash'], model: 'mock' },
  ],
  text: (id, text) => message('assistant', id, { type: 'text', text }),
  thinking: (id, thinking) => message('assistant', id, { type: 'thinking', thinking, signature: '' }),
  command: (id, command, content) => [
    message('assistant', id, { type: 'tool_use', id: `toolu_${id}`, name: 'Bash', input: { command } }),
    message('user', id, { type: 'tool_result', tool_use_id: `toolu_${id}`, content, is_error: false }),
  ],
  approval: (id, command) => ({
    type: 'control_request',
    request_id: `request_${id}`,
    request: { subtype: 'can_use_tool', tool_name: 'Bash', input: { command } },
  }),
  resume: (session) => ({ type: 'system', subtype: 'session_resume', session_id: session }),
  done: (output) => result(output, false),
  // The real CLI also calls a failed request a "success", and sets is_error.
  error: (text) => result(text, true),
};

function item(type: string, id: number, fields: Fields): Fields {
  return { type, item: { id: `item_${id}`, ...fields } };
}

const codex: Wire = {
  start: () => [{ type: 'thread.started', thread_id: ZERO_ID }, { type: 'turn.started' }],
  text: (id, text) => item('item.completed', id, { type: 'agent_message', text }),
  thinking: (id, text) => item('item.completed', id, { type: 'reasoning', text }),
  command: (id, command, output) => [
    item('item.started', id, {
      type: 'command_execution',
      command,
      aggregated_output: '',
      exit_code: null,
      status: 'in_progress',
    }),
    item('item.completed', id, {
      type: 'command_execution',
      command,
      aggregated_output: output,
      exit_code: 0,
      status: 'completed',
    }),
  ],
  approval: (id, command) => item('approval.requested', id, { type: 'command_execution', command }),
  resume: (thread_id) => ({ type: 'thread.resumed', thread_id }),
  done: () => ({
    type: 'turn.completed',
    usage: { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 },
  }),
  error: (text) => ({ type: 'turn.failed', error: { message: text } }),
};

export const WIRES: Record<AgentName, Wire> = { 'claude-code': claude, codex };

/** Here Claude Code also goes by its command's name. */
export function agentNamed(name: string): AgentName {
  if (name === 'claude' || name === 'claude-code') return 'claude-code';
  if (name === 'codex') return name;
  throw new UserError(`the agent must be claude or codex, not "${name}"`);
}
