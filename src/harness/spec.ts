// What is refused before an agent starts.
import { agentNamed } from '../agents/lookup.js';
import { scriptedTools } from '../agents/script.js';
import { fieldsOf, isFields, textOf } from '../base/fields.js';
import type { JsonDocument } from '../base/json.js';
import { UserError } from '../base/user-error.js';
import { validateWith } from '../corpus/validate.js';
import type { Formats, HarnessSpec } from './formats.js';
import { validators } from './validators.generated.js';

/** An object that was written in code, and so has no lines to point at. */
export function asDocument(value: unknown, file: string): JsonDocument {
  return { value, locate: () => ({ file }) };
}

export function readSpec<Name extends keyof Formats>(format: Name, document: JsonDocument): Formats[Name] {
  if (!isFields(document.value))
    throw new UserError('the spec must be an object', { location: document.locate([]) });
  const { model } = document.value;
  if (Array.isArray(model)) checkTurns(model, (index) => document.locate(['model', index]));
  const spec = validateWith(validators[format], document);
  const refusal = refusalOf(spec);
  if (refusal) throw new UserError(refusal.join(': '), { location: document.locate([refusal[0]]) });
  return spec;
}

// The schema could only say that a turn is none of four things.
export function checkTurns(
  turns: unknown[],
  locate: (index: number) => ReturnType<JsonDocument['locate']>,
): void {
  const keys = (value: unknown): string => Object.keys(fieldsOf(value)).toSorted().join();
  const isBlock = (block: unknown): boolean => {
    const { text, tool, input = {}, model } = fieldsOf(block);
    if (model !== undefined && Array.isArray(model))
      checkTurns(model, () => locate(turns.findIndex((turn) => [turn].flat().includes(block))));
    if (model !== undefined)
      return (
        keys(block) === 'input,model,tool' &&
        Array.isArray(model) &&
        /^(?:Agent|Task|spawn_agent)$/.test(textOf(tool))
      );
    return keys(block) === 'text'
      ? typeof text === 'string'
      : /^(?:input,)?tool$/.test(keys(block)) && typeof tool === 'string' && isFields(input);
  };
  const isError = (turn: unknown): boolean =>
    keys(turn) === 'error' && /^[45]\d\d$/.test(JSON.stringify(fieldsOf(turn).error));
  const index = turns.findIndex(
    (turn) =>
      !(Array.isArray(turn) ? turn.length > 0 && turn.every(isBlock) : isBlock(turn) || isError(turn)),
  );
  if (index < 0) return;
  const got = JSON.stringify(turns[index])?.slice(0, 100);
  throw new UserError(
    `turn ${index + 1} must be {text}, {tool, input}, {tool: "Agent", input, model}, an array of those, or {error: an HTTP status}; got ${got}`,
    { location: locate(index) },
  );
}

function refusalOf(spec: HarnessSpec): [field: string, cause: string] | undefined {
  const { tools, model, settings = {} } = spec;
  const { title, cli, tools: builtIn } = agentNamed(spec.agent);
  const [lacking] =
    Object.entries(spec).find(([field, value]) => cli.lacks.includes(field) && value !== undefined) ?? [];
  if (lacking) return [lacking, `${title} has no such thing`];
  const other = Object.keys(settings).find((key) => cli.settingKeys?.includes(key) === false);
  if (other !== undefined)
    return ['settings', `${title} takes only "${cli.settingKeys?.join('", "')}", not "${other}"`];
  if (!tools) return undefined;
  if (tools.length === 0) return ['tools', 'name at least one tool; to approve none, use allowedTools: []'];
  const rule = tools.find((name) => !/^\w+$/.test(name));
  if (rule !== undefined) return ['tools', `${rule} is a permission rule, which belongs in allowedTools`];
  const unknown = tools.find((name) => !builtIn.includes(name));
  if (unknown !== undefined) return ['tools', `${unknown} is no built-in tool`];
  const leftOut = scriptedTools(model).find((name) => !name.startsWith('mcp__') && !tools.includes(name));
  return leftOut === undefined ? undefined : ['tools', `the script calls ${leftOut}, which is left out`];
}
