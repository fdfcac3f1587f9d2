import { where, type Registration } from '../../agents/registration.js';
import { DEFAULT_TIMEOUT_MS } from '../../project/variation.js';
import type { Problem, Rule } from '../rule.js';
import type { Attempt } from '../subjects.js';

export const neverEnds: Rule = {
  id: 'never-ends',
  level: 'fault',
  cause:
    'A registered hook is still running at its timeout, or goes past a limit of the sandbox. The agent waits for it on each such call, and then goes on without it.',
  fix: 'Make it end: it may be waiting for a terminal, a lock or a server. If it rightly takes that long, give it the time in its registration and in `timeout_ms` of hook.json.',
  preventsStart: true,
  on: {
    trial: ({ registration, attempt }) => check(registration, attempt, 'On a harmless event'),
    brokenCase: ({ attempt }) => {
      const { registration, timeoutMs = 0 } = attempt.cutShort ?? {};
      // A case may allow less time than the agent does.
      return registration && timeoutMs >= (registration.timeoutMs ?? DEFAULT_TIMEOUT_MS)
        ? check(registration, attempt, 'In one of its cases')
        : undefined;
    },
  },
};

function check(registration: Registration, { cutShort, why }: Attempt, when: string): Problem | undefined {
  return (
    cutShort && {
      message: `${when}, the command for ${where(registration)} did not end: ${why}.`,
      // Nothing waits for it, but each call leaves another process.
      ...(registration.async && { level: 'advice' }),
    }
  );
}
