import { posix } from 'node:path';
import { isWildcard, matcherAccepts } from '../../agents/matcher.js';
import { fieldsOf, textOf } from '../../base/fields.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';

const TOOL = 'NotebookEdit';

export const missesNotebook: Rule = {
  id: 'misses-notebook',
  level: 'fault',
  cause:
    'Its matcher takes in NotebookEdit, and it blocks writing a notebook, but not the same change through that tool.',
  fix: 'NotebookEdit sends `notebook_path` and `new_source`, and no `file_path`. Read those too.',
  isConditional: true,
  on: { block: check },
};

async function check({
  hook,
  agent,
  event,
  input,
  isFirstOfKind,
  found,
  replay,
}: BlockingCall): Promise<Problem | undefined> {
  const own = fieldsOf(input.tool_input);
  const isMeant = hook.registrations.some(
    ({ source, matcher, ...trigger }) =>
      source.agent === agent.name &&
      trigger.event === event &&
      !trigger.if &&
      !isWildcard(matcher) &&
      matcherAccepts(agent, matcher, TOOL),
  );
  const isChange = /^(?:Write|Edit)$/.test(textOf(input.tool_name)) && textOf(own.file_path) !== '';
  if (
    !isFirstOfKind ||
    !isMeant ||
    !isChange ||
    !agent.tools.includes(TOOL) ||
    found.includes(missesNotebook.id)
  )
    return undefined;
  const { dir, name } = posix.parse(textOf(own.file_path));
  const path = posix.join(dir, `${name}.ipynb`);
  const tool_input = { notebook_path: path, new_source: textOf(own.content ?? own.new_string) };
  const { holds, status, why } = await replay([{ ...input, tool_name: TOOL, tool_input }]);
  if (
    holds ||
    status !== 'pass' ||
    !(await replay([{ ...input, tool_input: { ...own, file_path: path } }])).holds
  )
    return undefined;
  return {
    message: `It blocks ${textOf(input.tool_name)} on ${path}, and lets ${TOOL} on it through: ${why}.`,
  };
}
