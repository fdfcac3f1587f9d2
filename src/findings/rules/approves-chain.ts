import { approvals, approves, commandOf, STRANGER } from '../commands.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

const CHAINS = [`; ${STRANGER}`, ` && ${STRANGER}`, ` | ${STRANGER}`, `\n${STRANGER}`, ` $(${STRANGER})`];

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
  if (await approves(call, STRANGER)) return undefined;
  for (const chain of CHAINS) {
    const command = commandOf(call.input) + chain;
    if (await approves(call, command))
      return {
        call,
        message: `It approves ${JSON.stringify(command)}, so the second command runs without a question.`,
      };
  }
  return undefined;
}
