import { isStopEvent } from '../../agents/events.js';
import type { Rule } from '../rule.js';

const ROUNDS = 25;

const LOOPS = {
  message: 'It blocks again when stop_hook_active is true, so it can keep the agent from stopping.',
};

export const stopLoop: Rule = {
  id: 'stop-loop',
  level: 'fault',
  cause: `A Stop hook blocks again when \`stop_hook_active\` is true, ${ROUNDS} times in a row.`,
  fix: 'Exit 0 at once when `stop_hook_active` is true.',
  on: {
    // A hook without cases gets a second call in its trial.
    trial: ({ attempt }) => (attempt.calls[1]?.outcome?.decision === 'block' ? LOOPS : undefined),
    block: async ({ event, input, found, replay }) => {
      if (!isStopEvent(event) || found.includes(stopLoop.id)) return undefined;
      const again = { ...input, stop_hook_active: true };
      if (!(await replay([input, again])).holds) return undefined;
      // It may end the loop by a count of its own.
      const { calls } = await replay([input, ...Array.from({ length: ROUNDS }, () => again)]);
      return calls.every(({ outcome }) => outcome?.decision === 'block') ? LOOPS : undefined;
    },
  },
};
