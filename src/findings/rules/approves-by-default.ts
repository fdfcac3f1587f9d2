import { fieldsOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { unknownCall } from '../../play/changes/text.js';
import { fileActOf } from '../../play/changes/tool.js';
import { blocks } from '../../play/effect.js';
import { approvals, approvedUnder } from '../approvals.js';
import { describeCall } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { CheckedHook } from '../subjects.js';

export const approvesByDefault: Rule = {
  id: 'approves-by-default',
  level: 'advice',
  cause:
    'Before a tool runs, it answers `allow` to a command, a file or an address that it cannot know, which skips the permission prompt.',
  fix: 'To leave a call to the permission rules, print nothing and exit 0.',
  sign: SIGNS.approval,
  on: { hook: check },
};

async function check({ known }: CheckedHook): Promise<Problem | undefined> {
  const isGuard = known.some(({ effect }) => blocks(effect));
  for (const call of firstOfEach(
    approvals(known),
    ({ event, input }) => `${event} ${String(input.tool_name)}`,
  )) {
    // A hook that blocks nothing may be there to answer every request, or to approve all reading.
    const isWrite = 'command' in fieldsOf(call.input.tool_input) || fileActOf(call.input)?.text !== undefined;
    const example =
      (isGuard || (isWrite && call.event === 'PreToolUse')) && (await approvedUnder(call, unknownCall));
    if (example)
      return {
        call,
        message: `It also approves ${describeCall(example.plan)}, so nobody is asked about what it does not block.`,
        examples: [example],
      };
  }
  return undefined;
}
