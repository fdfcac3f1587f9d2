import { posix } from 'node:path';
import { isWildcard, matcherAccepts } from '../../agents/matcher.js';
import { toolFields } from '../../agents/tools.js';
import { inOwnNames } from '../../agents/translation.js';
import { fieldsOf, lookUp, textOf, type Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { withToolInput } from '../commands.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';

/** For each file tool, its fields for the path and for the new text, and the tools that can do the same. */
const TOOLS: Record<string, { path: string; text?: string; like: string[] }> = {
  Write: { path: 'file_path', text: 'content', like: ['Edit', 'NotebookEdit'] },
  Edit: { path: 'file_path', text: 'new_string', like: ['Write', 'NotebookEdit'] },
  NotebookEdit: { path: 'notebook_path', text: 'new_source', like: [] },
  Read: { path: 'file_path', like: ['Grep'] },
  Grep: { path: 'path', like: [] },
};

export const missesTool: Rule = {
  id: 'misses-tool',
  level: 'fault',
  cause:
    'It blocks a call, and lets the same thing through by another tool that its matcher names, whose fields it does not read.',
  fix: "Read each tool's own fields: `content` for Write, `new_string` for Edit, `notebook_path` and `new_source` for NotebookEdit, and `path` for Grep.",
  isConditional: true,
  on: { block: check },
};

async function check(block: BlockingCall): Promise<Problem | undefined> {
  const { hook, agent, event, input, isFirstOfKind } = block;
  const isMeant = (tool: string): boolean =>
    agent.tools.includes(tool) &&
    hook.registrations.some(
      ({ source, matcher, ...trigger }) =>
        source.agent === agent.name &&
        trigger.event === event &&
        !trigger.if &&
        !isWildcard(matcher) &&
        matcherAccepts(agent, matcher, tool),
    );
  for (const tool of (isFirstOfKind && lookUp(TOOLS, input.tool_name)?.like.filter(isMeant)) || []) {
    const problem = await through(tool, block);
    if (problem) return problem;
  }
  return undefined;
}

async function through(tool_name: string, block: BlockingCall): Promise<Problem | undefined> {
  const { agent, event, input, launch, replay } = block;
  const [from, to, given] = [lookUp(TOOLS, input.tool_name), TOOLS[tool_name], fieldsOf(input.tool_input)];
  if (!from || !to || textOf(given[from.path]) === '') return undefined;
  const { dir, name, base } = posix.parse(textOf(given[from.path]));
  const path = posix.join(dir, tool_name === 'NotebookEdit' ? `${name}.ipynb` : base);
  const tool_input = {
    ...toolFields(tool_name)?.always,
    [to.path]: path,
    ...(to.text && { [to.text]: textOf(given[from.text ?? '']) }),
  };
  const { holds, status, why } = await replay([{ ...input, tool_name, tool_input }]);
  if (holds || status !== 'pass') return undefined;
  const blocks = async (fields: Fields, more: Fields = {}): Promise<boolean> =>
    (await replay([{ ...withToolInput(input, { [from.path]: path, ...fields }), ...more }])).holds;
  // Write and Edit may rightly differ: by the tool's name, or where the fault is something that a whole file lacks.
  const isMissed =
    to.path === from.path
      ? (await blocks({}, { tool_name })) && !(await blocks({ [from.text ?? '']: 'one\n' }))
      : await blocks({}, tool_name === 'Grep' ? { tool_name } : {});
  return isMissed
    ? {
        message: `It blocks ${textOf(input.tool_name)} on ${path}, and lets the same through by ${tool_name}: ${why}.`,
        fix: `Read the fields of that call too: ${capped(JSON.stringify(inOwnNames(agent, { tool_name, tool_input }, event, launch.registration?.ownEvent)), 300)}`,
      }
    : undefined;
}
