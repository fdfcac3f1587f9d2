import { isStopEvent } from '../../agents/events.js';
import type { Rule } from '../rule.js';

const LOOPS = {
  message: 'It blocks again when stop_hook_active is true, so it can keep the agent from stopping.',
};

export const stopLoop: Rule = {
  id: 'stop-loop',
  level: 'fault',
  cause: 'A Stop hook blocks again when `stop_hook_active` is true.',
  fix: 'Exit 0 at once when `stop_hook_active` is true.',
  on: {
    // A hook without cases gets a second call in its trial.
    trial: ({ attempt }) => (attempt.calls[1]?.outcome?.decision === 'block' ? LOOPS : undefined),
    block: async ({ event, input, found, replay }) => {
      if (!isStopEvent(event) || found.includes(stopLoop.id)) return undefined;
      return (await replay([input, { ...input, stop_hook_active: true }])).holds ? LOOPS : undefined;
    },
  },
};
