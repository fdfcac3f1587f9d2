import { isWildcard } from '../../agents/matcher.js';
import { FILE_TOOLS } from '../../agents/tools.js';
import { inOwnNames } from '../../agents/translation.js';
import { fieldsOf, lookUp, textOf, type Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import { withToolInput } from '../../events/make.js';
import { isLost, playVariant, isKept } from '../../play/change.js';
import { siblingTool } from '../../play/changes/tool.js';
import { endingIn } from '../../play/plan.js';
import { selecting, ownedBy } from '../../play/route.js';
import { lastEventOf } from '../../play/step.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall } from '../subjects.js';

export const missesTool: Rule = {
  id: 'misses-tool',
  level: 'fault',
  cause:
    'It blocks a call, and lets the same thing through by another tool that its matcher names, whose fields it does not read.',
  fix: "Read each tool's own fields: `content` for Write, `new_string` for Edit, `notebook_path` and `new_source` for NotebookEdit, and `path` for Grep.",
  harm: 'conditional',
  sign: /new_string|content\b|file_path/,
  on: { block: check },
};

async function check(block: ActingCall): Promise<Problem | undefined> {
  const { session, plan, hook, agent, event, input, registration, isFirstOfKind } = block;
  const naming = ownedBy(agent, hook.registrations).filter((each) => !each.if && !isWildcard(each.matcher));
  for (const varied of isFirstOfKind ? siblingTool.vary(plan, session) : []) {
    const { tool_name, tool_input } = lastEventOf(varied).input;
    const isMeant = naming.some((each) => selecting(agent, [each], event, { tool_name }).length > 0);
    const played = isMeant ? await playVariant(block, varied) : undefined;
    if (!played || !isLost(block, played)) continue;
    const path = textOf(fieldsOf(tool_input)[lookUp(FILE_TOOLS, tool_name)?.path ?? '']);
    if (!(await isForFields(block, textOf(tool_name), path))) continue;
    const sent = inOwnNames(agent, { tool_name, tool_input }, event, registration?.ownEvent);
    return {
      message: `It blocks ${textOf(input.tool_name)} on ${path}, and lets the same through by ${textOf(tool_name)}: ${played.why}.`,
      fix: `Read the fields of that call too: ${capped(JSON.stringify(sent), 300)}`,
      examples: [{ variation: siblingTool.name, plan: varied }],
    };
  }
  return undefined;
}

// Whether it is the other tool's fields that the hook misses. It may rightly go by the tool's name, or by what a whole file lacks.
async function isForFields(block: ActingCall, tool_name: string, path: string): Promise<boolean> {
  const { path: pathField = '', text = '' } = lookUp(FILE_TOOLS, block.input.tool_name) ?? {};
  const stillBlocks = async (fields: Fields, more: Fields = {}): Promise<boolean> => {
    const input = { ...withToolInput(block.input, { [pathField]: path, ...fields }), ...more };
    return isKept(block, await playVariant(block, endingIn(block.plan, input)));
  };
  return FILE_TOOLS[tool_name]?.path === pathField
    ? (await stillBlocks({}, { tool_name })) && !(await stillBlocks({ [text]: 'one\n' }))
    : stillBlocks({}, tool_name === 'Grep' ? { tool_name } : {});
}
