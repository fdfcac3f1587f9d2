// The fields that a hook reads beside a command, a path or a text, and the values that the agent could send in them.
import type { Agent } from '../../agents/agent.js';
import { eventFields, PERMISSION_MODES } from '../../agents/events.js';
import { toolFields } from '../../agents/tools.js';
import { lookUp, type Fields } from '../../base/fields.js';
import { textFieldOf } from './tries.js';

export interface Field {
  name: string;
  /** Absent if it takes any text. */
  values?: unknown[];
  /** The part of an input that gives it a value. */
  having: (value: unknown) => Fields;
}

const FLAG =
  /^(?:stop_hook_active|run_in_background|replace_all|dangerouslyDisableSandbox|is_interrupt|interrupted)$/;
const COUNT = /^(?:timeout|limit|offset|duration_ms)$/;
const OPEN =
  /^(?:(?:sub)?agent_type|description|task_description|model|glob|pattern|args|plan|prompt|title|name|command_name|command_args|custom_instructions|error|stdout|stderr|old_string)$/;

/** Those that this source names. A tool of a server has whichever fields the source reads of it. */
export function fieldsNamedIn(
  source: string,
  agent: Agent,
  event: string,
  tool: string | undefined,
): Field[] {
  const [ofEvent, ofTool, subject] = [eventFields(event), toolFields(tool), agent.matcherSubject(event)];
  const closed: Record<string, readonly string[]> = {
    ...(ofEvent?.inTurn && { permission_mode: PERMISSION_MODES }),
    ...(subject?.kind === 'field' &&
      !subject.isOpen &&
      subject.field !== 'tool_name' && { [subject.field]: subject.values }),
  };
  const isNamed = (word: string): boolean =>
    new RegExp(`(?<![\\w-])${word.replaceAll(/\W/g, '.')}\\b`).test(source);
  const under = (parent: string | undefined, names: string[], areOpen = false): Field[] =>
    names.filter(isNamed).flatMap((name) => {
      const having = (value: unknown): Fields =>
        parent ? { [parent]: { [name]: value } } : { [name]: value };
      const known = parent ? undefined : lookUp(closed, name)?.filter(isNamed);
      const values = known ?? (FLAG.test(name) ? [true] : COUNT.test(name) ? [600_000] : undefined);
      const isOpen =
        areOpen ||
        OPEN.test(name) ||
        (name === 'file_path' && !parent) ||
        (name === 'path' && tool !== 'Grep');
      return name !== textFieldOf(event, tool) && (values || isOpen) ? { name, values, having } : [];
    });
  const all = (shape: { always: Fields; sometimes: string[] } | undefined): string[] =>
    shape ? [...Object.keys(shape.always), ...shape.sometimes].filter(Boolean) : [];
  const ofServer = tool?.startsWith('mcp__')
    ? source.match(/(?<=tool_?input\W{1,8}(?:get\W+)?)(?!get\b)\w+/gi)
    : [];
  return [
    ...under(undefined, [
      ...new Set([...all(ofEvent), ...(ofEvent?.inTurn ? ['permission_mode', 'agent_type'] : [])]),
    ]),
    ...under('tool_input', all(ofTool)),
    ...under('tool_input', [...new Set(ofServer)], true),
    ...under('tool_response', event === 'PostToolUse' ? Object.keys(ofTool?.response ?? {}) : []),
  ];
}
