import { existsSync } from 'node:fs';
import { resolve, relative, posix } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { EVENTS, isToolEvent, eventFields } from '../agents/events.js';
import { commonEvent, EVENT_NAMES } from '../agents/lookup.js';
import { hasTool, takesTool } from '../agents/matcher.js';
import type { Trigger } from '../agents/registration.js';
import { toolFields } from '../agents/tools.js';
import { inCommonNames } from '../agents/translation.js';
import { fieldsOf, lookUp, type Fields, textOf, isFields } from '../base/fields.js';
import { parseJson, readJson, type JsonDocument } from '../base/json.js';
import { type ShapeOf, TEXT } from '../base/shape.js';
import { didYouMean } from '../base/spelling.js';
import { decode, readStdin } from '../base/text-file.js';
import { UserError } from '../base/user-error.js';
import type { InputChoice, InputFlags, Settings } from '../corpus/formats.js';
import { registrationsFor } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import { PLACES } from '../sandbox/spec.js';
import { makeEvent, isCaptured, harmlessInput } from './make.js';

export const INPUT_FLAGS: ShapeOf<InputFlags> = {
  bash: TEXT,
  event: TEXT,
  tool: TEXT,
  prompt: TEXT,
  file: TEXT,
  content: TEXT,
};
export const INPUT_CHOICE: ShapeOf<InputChoice> = { ...INPUT_FLAGS, from: TEXT };

const EVENT_BY_NAME: [RegExp, string][] = [
  [/post[-_]?(?:tool|edit|write)/i, 'PostToolUse'],
  [/prompt/i, 'UserPromptSubmit'],
  [/(?:^|[-_])stop(?:$|[-_]hook)/i, 'Stop'],
];

/** A realistic input, in the common format: what was asked for, and otherwise something harmless that one of these registrations takes. */
export function sampleInput(
  registrations: Trigger[],
  agent: Agent,
  choice: InputChoice,
  usual: (isCall: boolean) => string,
): Fields {
  const { bash, prompt, file, content, from } = choice;
  const tool = choice.tool && textOf(inCommonNames(agent, { tool_name: choice.tool }).tool_name);
  const given = Object.entries({ bash, tool, prompt, file, content }).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name}`,
  );
  if (from !== undefined && given.length > 0)
    throw new UserError(`--from gives the whole input, and cannot go with ${given.join(' or ')}`);
  if (choice.event !== undefined) requireEvent(choice.event);
  if (from !== undefined) return inCommonNames(agent, readGiven(from));
  const isAboutFile = (file ?? content) !== undefined;
  if ((prompt !== undefined && given.length > 1) || (bash !== undefined && isAboutFile))
    throw new UserError(`${given.join(' and ')} cannot go together`);
  if (bash !== undefined && !/^(?:Bash|Monitor|PowerShell)$/.test(tool ?? 'Bash'))
    throw new UserError(`--bash makes a Bash call, and cannot go with --tool ${tool}`);
  if (tool !== undefined) requireTool(agent, tool);

  const tools =
    tool !== undefined
      ? [tool]
      : bash !== undefined
        ? ['Bash']
        : isAboutFile
          ? ['Write', 'Edit', 'Read']
          : [];
  const wanted =
    (choice.event && commonEvent(choice.event)) ?? (prompt === undefined ? undefined : 'UserPromptSubmit');
  const fitting = registrations
    .filter(({ event }) =>
      wanted === undefined ? tools.length === 0 || isToolEvent(event) : event === wanted,
    )
    // A call is most often meant for a guard.
    .toSorted((a, b) => Number(b.event === 'PreToolUse') - Number(a.event === 'PreToolUse'));
  const registration =
    fitting.find((each) => tools.some((name) => takesTool(agent, each, name))) ?? fitting[0];
  const event = wanted ?? registration?.event ?? usual(tools.length > 0);
  requireEvent(event);
  if (prompt !== undefined && eventFields(event)?.always.prompt === undefined)
    throw new UserError(`${event} has no prompt`);
  if (tools.length === 0)
    return { ...harmlessInput(agent, registration ?? { event }), ...(prompt !== undefined && { prompt }) };
  if (!isToolEvent(event))
    throw new UserError(`${event} is no tool event, so it cannot go with ${given.join(' or ')}`);
  const tool_name =
    tools.find((name) => registration && takesTool(agent, registration, name)) ?? tools[0] ?? '';
  for (const [flag, value] of Object.entries({ file, content })) {
    const marked = callOf(tool_name, { file: 'a', [flag]: '@mark' });
    if (
      value !== undefined &&
      !JSON.stringify(event === 'PostToolUse' ? marked : marked.tool_input).includes('@mark')
    )
      throw new UserError(`a ${event} call of ${tool_name} has no place for --${flag}`, {
        hint: 'Give the whole input.',
      });
  }
  return { hook_event_name: event, ...callOf(tool_name, { command: bash, file, content }) };
}

/** The same for one hook: it is for one of its registrations, or else for the event that its settings or its name suggest. */
export function inputFor(hook: Hook, agent: Agent, settings: Settings, choice: InputChoice): Fields {
  const event = choice.event ?? (choice.prompt === undefined ? settings.event : undefined);
  return sampleInput(registrationsFor(hook, agent), agent, { ...choice, event }, (isCall) =>
    guessFromName(hook.name, isCall),
  );
}

/** A call of a tool in the common format, with the parts that the tool has a place for. */
export function callOf(
  tool_name: string,
  { command, file, content }: { command?: string; file?: string; content?: string },
): Fields {
  const path =
    file === undefined ? undefined : posix.resolve(PLACES.project, file.replace(/^~(?=\/)/, PLACES.home));
  const { always: required, sometimes = [] } = toolFields(tool_name) ?? {};
  const always = required
    ? { ...(sometimes.includes('command') && { command }), ...required }
    : { command, file_path: path, content };
  const values: Fields = {
    command,
    file_path: path,
    notebook_path: path,
    content,
    new_string: content,
    new_source: content,
  };
  const tool_input = Object.fromEntries(
    Object.entries(always)
      .map(([key, usual]) => [key, values[key] ?? usual])
      .filter(([, value]) => value !== undefined),
  );
  if (path !== undefined && toolFields(tool_name)?.sometimes.includes('path')) tool_input.path = path;
  const tool_response = { filePath: path, file: { filePath: path, content: content ?? 'one\n' } };
  return {
    tool_name,
    tool_input,
    ...(path !== undefined && toolFields(tool_name)?.responseMayHave && { tool_response }),
  };
}

/** An input of `sampleInput` as the agent sends it. One that was given whole stays as it is. */
export function withRealFields(agent: Agent, input: Fields): Fields {
  return input.session_id === undefined && isCaptured(textOf(input.hook_event_name))
    ? makeEvent(agent, textOf(input.hook_event_name), input)
    : input;
}

function requireTool(agent: Agent, tool: string): void {
  if (!hasTool(agent, tool))
    throw new UserError(`${tool} is no tool of ${agent.title}`, { hint: didYouMean(tool, [...agent.tools]) });
}

let piped: JsonDocument | undefined;

/** A JSON file that is named on the command line. `-` is stdin, which can be read only once. */
export function readNamed(file: string): JsonDocument {
  if (file === '-') return (piped ??= parseJson(decode(readStdin(), 'stdin'), { file: 'stdin', line: 1 }));
  if (!existsSync(file)) throw new UserError('does not exist', { location: { file } });
  return readJson(file.startsWith('/') ? '/' : process.cwd(), file);
}

function readGiven(file: string): Fields {
  const { value, locate } = readNamed(file);
  if (!isFields(value)) throw new UserError('must hold a JSON object', { location: locate([]) });
  return value;
}

function requireEvent(event: string): void {
  if (!EVENT_NAMES.includes(event))
    throw new UserError(`${event} is no event`, { hint: didYouMean(event, EVENT_NAMES) });
}

/** The event of a hook that nothing registers. */
export function guessFromName(name: string, isCall: boolean): string {
  const letters = name.toLowerCase().replaceAll(/[-_]/g, '');
  const spelt = EVENTS.filter(
    (event) => event !== 'Stop' && event !== 'Setup' && letters.includes(event.toLowerCase()),
  ).at(-1);
  const event = spelt ?? EVENT_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  return event !== undefined && (!isCall || isToolEvent(event)) ? event : 'PreToolUse';
}

/** The file that a call finds or leaves, if it is one in the project. */
export function filesOfCall(
  event: string,
  { tool_name, tool_input }: Fields,
  content?: string,
): Record<string, string> {
  const { file_path, old_string, new_string, content: written } = fieldsOf(tool_input);
  const path = relative(PLACES.project, resolve(PLACES.project, textOf(file_path)));
  const isAfter = event === 'PostToolUse';
  const texts = {
    Write: isAfter ? written : undefined,
    Edit: isAfter ? new_string : old_string,
    Read: isAfter ? (content ?? 'one\n') : undefined,
  };
  const text = lookUp(texts, tool_name);
  const isInside = path !== '' && !path.includes('\0') && !/^(?:\.\.|\.git|~)(?:\/|$)/.test(path);
  return typeof text === 'string' && isInside ? { [path]: text } : {};
}
