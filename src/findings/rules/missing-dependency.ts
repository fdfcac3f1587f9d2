import { explainMissing } from '../../languages/explain.js';
import type { Missing } from '../../languages/language.js';
import { repliesIn } from '../../play/result.js';
import type { Problem, Rule } from '../rule.js';
import { naming } from '../script-line.js';

export const missingDependency: Rule = {
  id: 'missing-dependency',
  level: 'fault',
  cause: 'A command, sourced file or module was not found, so a pass may mean nothing.',
  fix: 'Install or stub it, or use `include` or `HOOKGOLD_MOUNTS`.',
  harm: 'dead',
  on: {
    call: ({ missing }) => problem(missing[0]),
    // An empty project with no network lacks much that the real one has, but the shell is the same.
    trial: ({ played }) =>
      problem(
        repliesIn(played)
          .flatMap(({ missing }) => missing)
          .find(({ kind }) => kind === 'bash-syntax'),
      ),
  },
};

function problem(missing: Missing | undefined): Problem | undefined {
  if (!missing) return undefined;
  const { message, hint } = explainMissing(missing);
  return { message, fix: hint, sign: naming(missing.name) };
}
