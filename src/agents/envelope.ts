import { posix } from 'node:path';
import { fieldsOf, isFields, only, textOf, type Fields, merged } from '../base/fields.js';
import { respelt } from '../base/spelling.js';
import type { Agent } from './agent.js';
import { eventFields, isStopEvent, isToolEvent, SESSION_FIELDS, SHARED_KEYS } from './events.js';
import { matcherAccepts } from './matcher.js';
import type { Trigger } from './registration.js';
import { findStandIns, type StandIn } from './stand-ins.js';
import { COMMON_TOOLS, guessTool, toolFields } from './tools.js';
import { apart, inCommonNames } from './translation.js';

/**
 * The input that the agent sends for the same event or call, in common names: real fields are kept, stand-ins get their real
 * names, unknown fields are dropped, and the rest is filled in. Undefined for an event that was never captured.
 */
export function realEnvelope(agent: Agent, event: string, input: Fields = {}): Fields | undefined {
  const { common, own } = apart(agent, inCommonNames(agent, input));
  const envelope = commonEnvelope(agent, event, common);
  return (
    envelope &&
    merged(
      envelope,
      only(
        own,
        Object.keys(own).filter((key) => key in envelope || !key.startsWith('tool_')),
      ),
    )
  );
}

function commonEnvelope(agent: Agent, event: string, input: Fields): Fields | undefined {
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

  const envelope: Fields = {
    ...SESSION_FIELDS,
    ...agent.commonFields(event),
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
  return { ...envelope, ...agent.ownCall(call), ...id };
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
  if (!tool?.responseMayHave) return { tool_name, tool_input, tool_response: response ?? {} };
  const fields =
    typeof response === 'string'
      ? { stdout: response }
      : renamed(fieldsOf(response), standIns, 'tool_response');
  return {
    tool_name,
    tool_input,
    tool_response: realResponse(fields, tool.response ?? {}, tool.responseMayHave),
  };
}

function realResponse(given: Fields, usual: Fields, mayHave: string[]): Fields {
  const inner = (key: string): string[] =>
    mayHave.flatMap((name) => (name.startsWith(`${key}.`) ? name.slice(key.length + 1) : []));
  const kept = Object.entries(only(given, [...Object.keys(usual), ...mayHave])).map(([key, value]) => [
    key,
    isFields(usual[key]) ? realResponse(fieldsOf(value), usual[key], inner(key)) : value,
  ]);
  return { ...usual, ...Object.fromEntries(kept) };
}

function renamed(fields: Fields, standIns: StandIn[], parent: StandIn['parent']): Fields {
  const realName = (key: string): string =>
    standIns.find((standIn) => standIn.parent === parent && standIn.given === key)?.real ?? key;
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [realName(key), value]));
}

/** A harmless real input, for a tool that this matcher takes if there is one. */
export function harmlessInput(agent: Agent, trigger: Trigger): Fields {
  const { event, matcher } = trigger;
  const subjects = isToolEvent(event)
    ? [...COMMON_TOOLS.filter((name) => agent.tools.includes(name)), ...agent.tools]
    : [];
  const tool_name =
    subjects.find((name) => matcherAccepts(agent, matcher, name, trigger)) ??
    /mcp__[\w-]+__[\w-]+/.exec(matcher ?? '')?.[0] ??
    'Bash';
  return (
    realEnvelope(agent, event, isToolEvent(event) ? { tool_name } : {}) ?? {
      ...SESSION_FIELDS,
      hook_event_name: event,
    }
  );
}
