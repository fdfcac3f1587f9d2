import { fieldsOf, type Fields } from '../base/fields.js';
import { respelt } from '../base/spelling.js';
import { eventFields, SESSION_FIELDS, SHARED_KEYS } from './events.js';
import { toolFields } from './tools.js';

/** An unknown field that stands where a real one is missing. */
export interface StandIn {
  /** The field that holds both, or '' at the top. */
  parent: '' | 'tool_input' | 'tool_response';
  given: string;
  real: string;
}

const REMARK = /^(?:[_$/#]|comment$|description$|note$)/;

/** Finds what no real input of this event has. Fields that are merely left out, or merely extra, are fine. */
export function findStandIns(event: string | undefined, input: Fields): StandIn[] {
  const shape = eventFields(event);
  if (!shape) return [];
  const always = Object.keys(shape.always);
  const known = [...always, ...shape.sometimes, ...SHARED_KEYS];
  const misspelt = ['hook_event_name', ...Object.keys(SESSION_FIELDS)].flatMap((real): StandIn[] => {
    const given = Object.keys(input).find((key) => respelt(key, [real]));
    return given !== undefined && input[real] === undefined ? [{ parent: '', given, real }] : [];
  });
  const found = [...pair('', input, always, [...known, ...misspelt.map(({ given }) => given)]), ...misspelt];
  const tool = toolFields(input.tool_name);
  if (!tool) return found;
  const required = Object.keys(tool.always);
  found.push(...pair('tool_input', fieldsOf(input.tool_input), required, [...required, ...tool.sometimes]));
  if (event === 'PostToolUse' && input.tool_name === 'Bash') {
    found.push(
      ...pair('tool_response', fieldsOf(input.tool_response), ['stdout'], Object.keys(tool.response ?? {})),
    );
  }
  return found;
}

// Each missing field gets the unknown one whose name is most like its own.
function pair(parent: StandIn['parent'], fields: Fields, required: string[], known: string[]): StandIn[] {
  const unknown = Object.keys(fields).filter((key) => !known.includes(key) && !REMARK.test(key));
  const missing = required.filter((key) => fields[key] === undefined);
  const pairs = missing
    .flatMap((real) => unknown.map((given) => ({ parent, given, real })))
    .toSorted((a, b) => likeness(b, fields) - likeness(a, fields));
  const chosen: StandIn[] = [];
  for (const candidate of pairs) {
    if (!chosen.some(({ given, real }) => given === candidate.given || real === candidate.real))
      chosen.push(candidate);
  }
  return chosen;
}

function likeness({ given, real }: StandIn, fields: Fields): number {
  const words = given.toLowerCase();
  const shared = real.split('_').filter((word) => words.includes(word)).length;
  const namesTool = typeof fields[given] === 'string' && /^(?:[A-Z][A-Za-z]+|mcp__.+)$/.test(fields[given]);
  return shared + (namesTool === (real === 'tool_name') ? 2 : 0);
}
