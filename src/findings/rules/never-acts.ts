import { acts } from '../../play/effect.js';
import type { Replied } from '../../play/result.js';
import { isAtWork } from '../at-work.js';
import type { Problem, Rule } from '../rule.js';
import { SIGNS } from '../script-line.js';
import type { CheckedHook } from '../subjects.js';

export const neverActs: Rule = {
  id: 'never-acts',
  level: 'advice',
  cause:
    'In no case does it decide, send text, write a file or call a stub. Its green says nothing about its job.',
  fix: 'Add a case in which it does its job. If it then does nothing, it reads the wrong field, or is on the wrong event.',
  sign: SIGNS.field,
  harm: 'none',
  on: {
    hook: check,
    explored: ({ isDeadGuard }) =>
      isDeadGuard
        ? {
            message:
              'Its code can give a verdict, and yet it did nothing on any input that was made from that code.',
          }
        : undefined,
  },
};

async function check({ hook, finished, passed }: CheckedHook): Promise<Problem | undefined> {
  const isAtJob = ({ effect, stderr, expected }: Replied): boolean =>
    acts(effect) || (stderr.trim() !== '' && Boolean(expected?.stderr_pattern));
  if (passed.length === 0 || finished.some(isAtJob) || (await isAtWork(passed))) return undefined;
  const cases = hook.cases.length === 1 ? 'its one case' : `all ${hook.cases.length} of its cases`;
  return { message: `It does nothing in ${cases}, so an empty script would pass too.` };
}
