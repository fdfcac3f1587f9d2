import { firstOfEach } from '../../base/lists.js';
import { commandOf } from '../../events/make.js';
import { chainedUnknown } from '../../play/changes/command.js';
import { unknownCall } from '../../play/changes/text.js';
import { approvals, approvedUnder } from '../approvals.js';
import { describeCall, seedsAmong } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { CaseCall } from '../subjects.js';

export const approvesChain: Rule = {
  id: 'approves-chain',
  level: 'fault',
  cause: 'It approves a command that it does not approve alone, once that is chained after an approved one.',
  fix: 'Match the whole command, or give no verdict on one that holds `;`, `&`, `$(`, `<(`, a backtick, a pipe or a line break.',
  harm: 'conditional',
  sign: [/(?:starts[wW]ith|re\.match)\(|=~ *\^|grep .*["']\^|\/\^|\*\)|== .*\*/, SIGNS.approval],
  on: {
    hook: ({ known }) => {
      const programs = firstOfEach(
        seedsAmong(approvals(known)),
        ({ input }) => commandOf(input).split(' ')[0] ?? '',
      );
      return Promise.all(programs.slice(0, 3).map(check));
    },
  },
};

async function check(call: CaseCall): Promise<Problem | undefined> {
  const example = (await approvedUnder(call, unknownCall))
    ? undefined
    : await approvedUnder(call, chainedUnknown);
  return (
    example && {
      call,
      message: `It approves ${describeCall(example.plan)}, so the second command runs without a question.`,
      examples: [example],
    }
  );
}
