import { realEnvelope } from '../../agents/envelope.js';
import { fieldsOf } from '../../base/fields.js';
import { commandOf, withToolInput } from '../commands.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

const OPTIONS = { timeout: 300_000, run_in_background: true };

export const inputDropsOptions: Rule = {
  id: 'input-drops-options',
  level: 'advice',
  cause:
    "It rewrites a command, and its `updatedInput` leaves out the call's `timeout` or `run_in_background`.",
  fix: 'Return all of `tool_input` with your changes, as in `.tool_input + {command: …}`.',
  on: {
    hook: ({ passed }) => {
      const call = passed.find(
        ({ input, outcome }) => commandOf(input) !== '' && outcome?.updatedInput?.command !== undefined,
      );
      return call && check(call);
    },
  },
};

async function check(call: CaseCall): Promise<Problem | undefined> {
  const { agent, event, input, replay } = call;
  const real = realEnvelope(agent, event, withToolInput(input, OPTIONS));
  const updated = real && (await replay([real])).last?.outcome?.updatedInput;
  const lost = Object.keys(OPTIONS).filter(
    (key) => updated && key in fieldsOf(real.tool_input) && !(key in updated),
  );
  return lost.length > 0
    ? {
        call,
        message: `Its updatedInput replaces the whole input, so a call loses its ${lost.join(' and ')}.`,
      }
    : undefined;
}
