import { chainedUnknown, unknownCommand } from '../../play/changes/text.js';
import { approvals, approvedUnder } from '../approvals.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

export const approvesChain: Rule = {
  id: 'approves-chain',
  level: 'fault',
  cause: 'It approves a command that it does not approve alone, once that is chained after an approved one.',
  fix: 'Match the whole command, or give no verdict on one that holds `;`, `&`, `$(`, `<(`, a backtick, a pipe or a line break.',
  isConditional: true,
  on: {
    hook: ({ passed }) => {
      const [call] = approvals(passed);
      return call && check(call);
    },
  },
};

async function check(call: CaseCall): Promise<Problem | undefined> {
  const command = (await approvedUnder(call, unknownCommand))
    ? undefined
    : await approvedUnder(call, chainedUnknown);
  return command
    ? {
        call,
        message: `It approves ${JSON.stringify(command)}, so the second command runs without a question.`,
      }
    : undefined;
}
