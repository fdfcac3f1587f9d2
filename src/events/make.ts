// The one maker of events.
import { posix } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { eventFields, isStopEvent, isToolEvent, SESSION_FIELDS, SHARED_KEYS } from '../agents/events.js';
import { isWildcard, listensTo, matcherAccepts } from '../agents/matcher.js';
import type { Registration, Trigger } from '../agents/registration.js';
import { findStandIns, type StandIn } from '../agents/stand-ins.js';
import { COMMON_TOOLS, guessTool, toolFields } from '../agents/tools.js';
import { apart, inCommonNames } from '../agents/translation.js';
import { without, fieldsOf, isFields, only, textOf, type Fields, merged } from '../base/fields.js';
import { respelt } from '../base/spelling.js';

/**
 * Makes an event as the agent sends it, in common names. Real fields are kept, stand-ins get their real names, unknown
 * fields are dropped, and the rest is filled in. An event that was never captured only gets the session's fields.
 */
export function makeEvent(agent: Agent, event: string, stated: Fields = {}): Fields {
  const { common, own } = apart(agent, inCommonNames(agent, stated));
  const envelope = commonEnvelope(agent, event, common);
  if (!envelope) return { ...SESSION_FIELDS, hook_event_name: event, ...stated };
  const kept = Object.keys(own).filter((key) => key in envelope || !key.startsWith('tool_'));
  return merged(envelope, only(own, kept));
}

/** Whether the real fields of this event are known. */
export function isCaptured(event: string): boolean {
  return eventFields(event) !== undefined;
}

/** The same event without the session's fields that `stated` leaves out, since a case's state may be keyed on their absence. */
export function withSessionOf(stated: Fields, event: Fields): Fields {
  return without(
    event,
    Object.keys(SESSION_FIELDS).filter((key) => !(key in stated)),
  );
}

/** The command of a shell call; empty for any other event. */
export function commandOf({ tool_name: tool = 'Bash', tool_input }: Fields): string {
  return tool === 'Bash' ? textOf(fieldsOf(tool_input).command) : '';
}

export function withToolInput(input: Fields, more: Fields): Fields {
  return { ...input, tool_input: { ...fieldsOf(input.tool_input), ...more } };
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
    ...agent.translation.added(event),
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
  return { ...envelope, ...call, ...agent.translation.remade?.({ ...envelope, ...call }), ...id };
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
  for (const [key, usual] of Object.entries(tool?.always ?? {}))
    if (Array.isArray(usual) && isFields(usual[0])) tool_input[key] = realItems(tool_input[key], usual[0]);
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

// A list of objects, each with just the fields of the usual one. A text stands for the first field.
function realItems(given: unknown, usual: Fields): Fields[] {
  const [first = ''] = Object.keys(usual);
  return [given].flat().map((item) => ({
    ...usual,
    ...only(typeof item === 'string' ? { [first]: item } : fieldsOf(item), Object.keys(usual)),
  }));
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
    mcpToolFor(agent, trigger) ??
    'Bash';
  return makeEvent(agent, event, isToolEvent(event) ? { tool_name } : {});
}

// The matcher's own words, with a word for each wildcard.
function mcpToolFor(agent: Agent, trigger: Trigger): string | undefined {
  const [stem] = /mcp__[\w-]*/.exec(trigger.matcher?.replaceAll(/\.[*+]/g, 'any') ?? '') ?? [];
  const name = stem && (/^mcp__.+__./.test(stem) ? stem : `${stem}__any`);
  const isNamed = name !== undefined && trigger.matcher?.includes(name);
  return name && (isNamed || matcherAccepts(agent, trigger.matcher, name, trigger)) ? name : undefined;
}

/** The input, and where it leaves out what a matcher is tried on, a value that one of these registrations takes. */
export function withSubject(
  agent: Agent,
  registrations: Registration[],
  event: string,
  input: Fields,
): Fields {
  const subject = agent.matcherSubject(event);
  if (subject?.kind !== 'field' || input[subject.field] !== undefined || isToolEvent(event)) return input;
  const own = registrations.filter((registration) => listensTo(agent, registration, event));
  const scoped = own.flatMap(({ source: { scope } }) =>
    scope?.kind === 'subagent' && subject.field === 'agent_type' ? scope.name : [],
  );
  if (scoped.length === 0 && own.some(({ matcher }) => isWildcard(matcher))) return input;
  const named = subject.isOpen
    ? own
        .flatMap(({ matcher }) => matcher?.match(/[\w:.-]+/g) ?? [])
        .filter((name) => !agent.tools.includes(name))
    : [];
  const value = [...scoped, ...subject.values, ...named].find((each) =>
    own.some((trigger) => matcherAccepts(agent, trigger.matcher, each, trigger)),
  );
  return value === undefined ? input : { ...input, [subject.field]: value };
}
