import { type Replied, repliesIn } from '../../play/result.js';
import type { Problem, Rule } from '../rule.js';

export const lingeringProcess: Rule = {
  id: 'lingering-process',
  level: 'fault',
  cause: 'A child holds the output 250 ms after the hook exits.',
  fix: "Take the output away from background work: `>/dev/null 2>&1 &` in a shell, `stdio: 'ignore'` in Node, and `stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL` in Python.",
  sign: /[^&>]&\s*(?:$|\))|\b(?:spawn|Popen|fork|nohup)\b/,
  on: { call: check, trial: ({ played }) => repliesIn(played).map(check) },
};

function check({ lingering, async }: Replied): Problem | undefined {
  if (!lingering || async) return undefined;
  return {
    message: 'A child process still holds its output after it exits, which can keep the agent waiting.',
  };
}
