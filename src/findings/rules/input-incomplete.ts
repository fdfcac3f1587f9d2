import { fieldsOf, textOf } from '../../base/fields.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

const REQUIRED = [
  'command',
  'file_path',
  'content',
  'old_string',
  'new_string',
  'notebook_path',
  'new_source',
  'pattern',
  'url',
  'query',
  'prompt',
];

export const inputIncomplete: Rule = {
  id: 'input-incomplete',
  level: 'fault',
  cause:
    "Its `updatedInput` lacks a field that the tool needs. It replaces the tool's whole input, so the call fails.",
  fix: 'Return all of `tool_input` with your changes, as in `.tool_input + {command: …}`.',
  sign: /updatedInput/,
  on: { hook: ({ passed }) => passed.map(check) },
};

function check(call: CaseCall): Problem | undefined {
  const { agent, input, outcome } = call;
  const updated = agent.tools.includes(textOf(input.tool_name)) ? outcome?.updatedInput : undefined;
  const lost = Object.keys(fieldsOf(input.tool_input)).filter(
    (key) => updated && REQUIRED.includes(key) && !(key in updated),
  );
  return lost.length > 0
    ? { call, message: `Its updatedInput replaces the whole input, and has no ${lost.join(' and no ')}.` }
    : undefined;
}
