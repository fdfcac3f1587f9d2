import { where } from '../../agents/registration.js';
import { onEveryHook } from '../every-hook.js';
import type { Rule } from '../rule.js';

// Even a shell that does nothing can need this long on a busy machine.
const LEAST_MS = 100;

export const timeoutInSeconds: Rule = {
  id: 'timeout-in-seconds',
  level: 'fault',
  cause: `Its \`timeout\` is under ${LEAST_MS}, as if in seconds, where the agent reads milliseconds.`,
  fix: 'Give `timeout` in milliseconds.',
  harm: 'dead',
  on: onEveryHook((agent, registration) => {
    const { timeoutMs = Infinity } = registration;
    return agent.timeoutUnit === 'milliseconds' && timeoutMs < LEAST_MS
      ? {
          message: `Under ${where(registration)}, ${agent.title} ends it after ${timeoutMs} ms, and the action goes ahead.`,
          fix: `For ${timeoutMs} seconds, write ${timeoutMs * 1000}${registration.source.isPorted ? ` in ${agent.settingsFile}, once it is migrated` : ''}.`,
          mend: { values: { timeoutMs: timeoutMs * 1000 } },
        }
      : undefined;
  }),
};
