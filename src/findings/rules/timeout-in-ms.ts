import { isStopEvent } from '../../agents/events.js';
import { where } from '../../agents/registration.js';
import { onEveryHook } from '../every-hook.js';
import type { Rule } from '../rule.js';

export const timeoutInMs: Rule = {
  id: 'timeout-in-ms',
  level: 'advice',
  cause: 'Its `timeout` is a round number from 1000 up, as if in milliseconds. The unit is seconds.',
  fix: 'Give `timeout` in seconds.',
  on: onEveryHook((agent, registration) => {
    const seconds = (registration.timeoutMs ?? 0) / 1000;
    // 1800 and 3600 are meant as seconds.
    return agent.timeoutUnit === 'seconds' && seconds >= 1000 && seconds % 500 === 0
      ? {
          message: `Under ${where(registration)}, "timeout": ${seconds} lets it run for ${Math.round(seconds / 60)} minutes.`,
          // Some agents take only whole seconds.
          fix: `For ${seconds} ms, write ${Math.ceil(seconds / 1000)}.`,
          // A test run at the end of a turn may really be given 25 minutes.
          mend:
            seconds < 2000 && isStopEvent(registration.event)
              ? undefined
              : { values: { timeoutMs: Math.ceil(seconds / 1000) * 1000 } },
        }
      : undefined;
  }),
};
