import { isStopEvent } from '../../agents/events.js';
import type { Fields } from '../../base/fields.js';
import type { Problem, Rule } from '../rule.js';
import type { Attempt } from '../subjects.js';

const ROUNDS = 25;

export const stopLoop: Rule = {
  id: 'stop-loop',
  level: 'fault',
  cause: `A Stop hook blocks again when \`stop_hook_active\` is true, ${ROUNDS} times in a row.`,
  fix: 'Exit 0 at once when `stop_hook_active` is true.',
  on: {
    trial: ({ hook, registration, input, attempt, again }) =>
      hook.cases.length === 0 && attempt.holds
        ? check(registration.event, input, (inputs) => again({}, inputs))
        : undefined,
    block: ({ event, input, replay }) => check(event, input, replay),
  },
};

async function check(
  event: string,
  input: Fields,
  replay: (inputs: Fields[]) => Promise<Attempt>,
): Promise<Problem | undefined> {
  const again = { ...input, stop_hook_active: true };
  if (!isStopEvent(event) || !(await replay([input, again])).holds) return undefined;
  // It may end the loop by a count of its own.
  const { calls } = await replay([input, ...Array.from({ length: ROUNDS }, () => again)]);
  return calls.every(({ outcome }) => outcome?.decision === 'block')
    ? { message: 'It blocks again when stop_hook_active is true, so it can keep the agent from stopping.' }
    : undefined;
}
