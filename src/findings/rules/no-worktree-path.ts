import { repliesIn, type Replied } from '../../play/result.js';
import { textOfHook } from '../../project/users.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';

const MAKES_TREE = /worktree\W+add|\b(?:clone|checkout|workspace|rsync|copytree)\b|\bcp -/;

export const noWorktreePath: Rule = {
  id: 'no-worktree-path',
  level: 'fault',
  cause:
    'A WorktreeCreate hook succeeds, and the last line that it prints is no path. It takes the place of git, so no worktree can be made.',
  fix: 'Make the worktree and print its path last. Only to watch, register on PostToolUse for EnterWorktree.',
  sign: SIGNS.print,
  on: {
    hook: ({ finished }) => check(finished),
    // One that makes a tree may only lack a repository here.
    trial: ({ root, hook, played }) =>
      MAKES_TREE.test(textOfHook(root, hook)) ? undefined : check(repliesIn(played)),
  },
};

function check(calls: Replied[]): Problem | undefined {
  const succeeded = calls.filter(({ event, code }) => event === 'WorktreeCreate' && code === 0);
  return succeeded.length > 0 &&
    succeeded.every(({ outcome, stdout }) => outcome?.decision === 'block' || !/^[/.~]|\/\S*$/m.test(stdout))
    ? {
        message:
          'On WorktreeCreate it prints no path, so the agent fails to enter a worktree. Only its last line counts.',
      }
    : undefined;
}
