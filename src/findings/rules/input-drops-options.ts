import { fieldsOf } from '../../base/fields.js';
import { commandOf } from '../../events/make.js';
import { playVariant } from '../../play/change.js';
import { withOptions, SHELL_OPTIONS } from '../../play/changes/event.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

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
  const [varied] = withOptions.vary(call.plan, call.session);
  const { input, outcome } = (varied && (await playVariant(call, varied)).last) ?? {};
  const updated = outcome?.updatedInput;
  const lost = Object.keys(SHELL_OPTIONS).filter(
    (key) => updated && key in fieldsOf(input?.tool_input) && !(key in updated),
  );
  return lost.length > 0
    ? {
        call,
        message: `Its updatedInput replaces the whole input, so a call loses its ${lost.join(' and ')}.`,
      }
    : undefined;
}
