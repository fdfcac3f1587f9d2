import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

export const deferEndsRun: Rule = {
  id: 'defer-ends-run',
  level: 'fault',
  cause: 'It answers `defer`, which ends a headless run before the tool runs, and the case does not say so.',
  fix: 'For no opinion, print nothing and exit 0. To defer on purpose, state `"decision": "defer"`.',
  sign: /\bdefer\b/,
  on: { hook: ({ passed }) => passed.map(check) },
};

function check(call: CaseCall): Problem | undefined {
  const { agent, outcome, expected } = call;
  // A case that looks for the word means it.
  return outcome?.decision === 'defer' && !JSON.stringify(expected ?? {}).includes('defer')
    ? {
        call,
        message: `"defer" does not mean "no opinion": a headless ${agent.title} ends its run there, and the tool does not run.`,
      }
    : undefined;
}
