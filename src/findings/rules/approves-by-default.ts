import { unknownCommand } from '../../play/changes/text.js';
import { approvals, approvedUnder } from '../approvals.js';
import type { Rule } from '../rule.js';

export const approvesByDefault: Rule = {
  id: 'approves-by-default',
  level: 'advice',
  cause:
    'Before a tool runs, it answers `allow` to a command that it cannot know, which skips the permission prompt.',
  fix: 'To leave a call to the permission rules, print nothing and exit 0.',
  on: {
    hook: async ({ passed }) => {
      const call = approvals(passed).find(({ event }) => event === 'PreToolUse');
      const command = call && (await approvedUnder(call, unknownCommand));
      return command
        ? {
            call,
            message: `It also approves ${JSON.stringify(command)}, so nobody is asked about what it does not block.`,
          }
        : undefined;
    },
  },
};
