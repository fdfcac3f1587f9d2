import { where } from '../../agents/registration.js';
import { GOLDEN } from '../../corpus/layout.js';
import type { Rule } from '../rule.js';

export const untestedHook: Rule = {
  id: 'untested-hook',
  level: 'advice',
  cause: 'It is registered, and has no case.',
  fix: 'Run `hookgold init`, or add a case.',
  on: {
    hook: ({
      hook: {
        name,
        cases,
        registrations: [registration],
      },
    }) =>
      cases.length === 0 && registration
        ? {
            message: `It is registered for ${where(registration)}, and has no case.`,
            fix: `Run \`hookgold init\`, or add cases under ${GOLDEN}/${name}/.`,
          }
        : undefined,
  },
};
