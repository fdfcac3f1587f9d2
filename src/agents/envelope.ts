import { posix } from 'node:path';
import { fieldsOf, isFields, textOf, type Fields } from '../base/fields.js';
import { respelt } from '../base/spelling.js';
import type { Agent, AgentName } from './agent.js';
import {
  eventFields,
  isStopEvent,
  isToolEvent,
  SESSION_FIELDS,
  SHARED_KEYS,
  TURN_FIELDS,
  ZERO_ID,
} from './events.js';
import { matcherAccepts, type Trigger } from './matcher.js';
import { findStandIns, type StandIn } from './stand-ins.js';
import { COMMON_TOOLS, guessTool, toolFields } from './tools.js';

const CODEX_FIELDS: Fields = {
  transcript_path: `/home/user/.codex/sessions/rollout-${ZERO_ID}.jsonl`,
  turn_id: ZERO_ID,
  model: 'gpt-5',
  permission_mode: 'default',
};

/**
 * The input that the agent sends for the same event or call: real fields are kept, stand-ins get their real
 * names, unknown fields are dropped, and the rest is filled in. Undefined for an event that was never captured.
 */
export function realEnvelope(agent: AgentName, event: string, input: Fields = {}): Fields | undefined {
  const shape = eventFields(event);
  if (!shape) return undefined;
  const standIns = findStandIns(event, input);
  // `{"command": "ls"}` is a tool's arguments with no envelope around them.
  const named = renamed(
    input,
    standIns.filter(({ given, real }) => fitsAs(real, input[given])),
    '',
  );
  const known = [...Object.keys(shape.always), ...shape.sometimes, ...SHARED_KEYS];
  const byAgent = agent === 'codex' ? CODEX_FIELDS : shape.inTurn ? TURN_FIELDS : {};
  const envelope: Fields = {
    ...SESSION_FIELDS,
    ...byAgent,
    hook_event_name: event,
    ...shape.always,
    ...only(named, known),
  };
  envelope.hook_event_name = event;
  if (isStopEvent(event)) envelope.last_assistant_message ??= 'Done.';
  if (!isToolEvent(event)) return envelope;

  const loose = Object.fromEntries(Object.entries(named).filter(([key]) => !known.includes(key)));
  const call = realCall(
    event,
    named.tool_name,
    isFields(named.tool_input) ? named.tool_input : loose,
    named.tool_response,
    textOf(envelope.cwd),
  );
  const id = event === 'PermissionRequest' ? {} : { tool_use_id: envelope.tool_use_id ?? 'toolu_01' };
  return { ...envelope, ...(agent === 'codex' ? asCodexCall(call) : call), ...id };
}

function fitsAs(real: string, value: unknown): boolean {
  if (real === 'tool_input') return isFields(value);
  return real !== 'tool_name' || /^(?:[A-Z][A-Za-z]+|mcp__.+)$/.test(textOf(value));
}

function realCall(event: string, name: unknown, args: Fields, response: unknown, cwd: string): Fields {
  const given = respelt(name, COMMON_TOOLS) ?? (textOf(name) || guessTool(args));
  const tool_name = given === 'Task' ? 'Agent' : given;
  const tool = toolFields(tool_name);
  const standIns = findStandIns(event, { tool_name, tool_input: args, tool_response: response });
  const tool_input = tool
    ? {
        ...tool.always,
        ...only(renamed(args, standIns, 'tool_input'), [...Object.keys(tool.always), ...tool.sometimes]),
      }
    : args;
  const path = tool_input.file_path;
  if (tool && typeof path === 'string' && !/^[/~]/.test(path))
    tool_input.file_path = posix.resolve('/', cwd, path);
  if (event !== 'PostToolUse') return { tool_name, tool_input };
  if (tool_name !== 'Bash') return { tool_name, tool_input, tool_response: response ?? tool?.response ?? {} };
  const streams =
    typeof response === 'string'
      ? { stdout: response }
      : renamed(fieldsOf(response), standIns, 'tool_response');
  return {
    tool_name,
    tool_input,
    tool_response: { ...tool?.response, ...only(streams, Object.keys(tool?.response ?? {})) },
  };
}

// Codex edits files by patch, and gives a tool's response as one string.
function asCodexCall({ tool_name, tool_input, tool_response }: Fields): Fields {
  const { file_path, content, old_string, new_string } = fieldsOf(tool_input);
  const marked = (mark: string, text: unknown): string =>
    textOf(text).replace(/\n$/, '').replaceAll(/^/gm, mark);
  const file = textOf(file_path).replace(/^\/project\//, '');
  const hunk =
    tool_name === 'Write'
      ? `Add File: ${file}\n${marked('+', content)}`
      : `Update File: ${file}\n@@\n${marked('-', old_string)}\n${marked('+', new_string)}`;
  const call =
    tool_name === 'Write' || tool_name === 'Edit'
      ? { tool_name: 'apply_patch', tool_input: { command: `*** Begin Patch\n*** ${hunk}\n*** End Patch` } }
      : {
          tool_name,
          tool_input: tool_name === 'Bash' ? only(fieldsOf(tool_input), ['command']) : tool_input,
        };
  if (tool_response === undefined) return call;
  const { stdout, stderr } = fieldsOf(tool_response);
  return { ...call, tool_response: textOf(tool_response) || textOf(stdout) + textOf(stderr) };
}

function renamed(fields: Fields, standIns: StandIn[], parent: StandIn['parent']): Fields {
  const realName = (key: string): string =>
    standIns.find((standIn) => standIn.parent === parent && standIn.given === key)?.real ?? key;
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [realName(key), value]));
}

function only(fields: Fields, keys: string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => keys.includes(key)));
}

/** A harmless real input, for a tool that this matcher takes if there is one. */
export function harmlessInput(agent: Agent, { event, matcher }: Trigger): Fields {
  const subjects = isToolEvent(event)
    ? [...COMMON_TOOLS.filter((name) => agent.tools.includes(name)), ...agent.tools]
    : [];
  const tool_name =
    subjects.find((name) => matcherAccepts(agent, matcher, name)) ??
    /mcp__[\w-]+__[\w-]+/.exec(matcher ?? '')?.[0] ??
    'Bash';
  return (
    realEnvelope(agent.name, event, isToolEvent(event) ? { tool_name } : {}) ?? {
      ...SESSION_FIELDS,
      hook_event_name: event,
    }
  );
}
