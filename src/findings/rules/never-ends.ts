import { where } from '../../agents/registration.js';
import { DEFAULT_TIMEOUT_MS } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Problem, Rule } from '../rule.js';

export const neverEnds: Rule = {
  id: 'never-ends',
  level: 'fault',
  cause:
    'A registered hook is still running at its timeout, or goes past a limit of the sandbox. The agent waits for it on each such call, and then goes on without it.',
  fix: 'Make it end: it may be waiting for a terminal, a lock or a server. If it rightly takes that long, give it the time in its registration and in `timeout_ms` of hook.json.',
  preventsStart: true,
  harm: 'dead',
  sign: /\b(?:sleep|while|until|read|wait|flock|setInterval|input)\b/,
  on: {
    trial: ({ played }) => check(played, 'On a harmless event'),
    brokenCase: ({ played }) => {
      const result = played.results.at(-1);
      // A case may allow less time than the agent does.
      const isImpatient =
        result?.kind === 'timeout' &&
        result.limit === 'hookgold' &&
        (result.settings.timeout_ms ?? Infinity) < DEFAULT_TIMEOUT_MS;
      return isImpatient ? undefined : check(played, 'In one of its cases');
    },
  },
};

function check({ results, why }: Played, when: string): Problem | undefined {
  const { kind, launch } = results.at(-1) ?? {};
  if (!launch?.registration || (kind !== 'timeout' && kind !== 'over-limit')) return undefined;
  return {
    message: `${when}, the command for ${where(launch.registration)} did not end: ${why}.`,
    // Nothing waits for it, but each call leaves another process.
    ...(launch.registration.async && { level: 'advice' }),
  };
}
