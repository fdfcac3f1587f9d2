import { isDeepStrictEqual } from 'node:util';
import { toolFields } from '../../agents/tools.js';
import { fieldsOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { playVariant } from '../../play/change.js';
import { withOptions } from '../../play/changes/event.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall } from '../subjects.js';

export const inputDropsOptions: Rule = {
  id: 'input-drops-options',
  level: 'advice',
  cause:
    "It rewrites a call, and its `updatedInput` leaves out the call's other arguments, such as `timeout` or `replace_all`.",
  fix: 'Return all of `tool_input` with your changes, as in `.tool_input + {command: …}`.',
  sign: /updatedInput/,
  on: {
    hook: ({ known }) => {
      const rewriting = known.filter(({ outcome }) => outcome?.updatedInput);
      return Promise.all(firstOfEach(rewriting, ({ input }) => String(input.tool_name)).map(check));
    },
  },
};

async function check(call: CaseCall): Promise<Problem | undefined> {
  const [plan = call.plan] = withOptions.vary(call.plan, call.session);
  const { input, outcome } = (await playVariant(call, plan)).last ?? {};
  const [given, updated] = [fieldsOf(input?.tool_input), outcome?.updatedInput];
  const { always = {} } = toolFields(input?.tool_name) ?? {};
  const lost = Object.keys(given).filter(
    (key) => updated && !(key in updated) && !(key in always) && key !== 'description',
  );
  // A hook whose whole job is to take an argument out changes no other.
  const changesOther = Object.entries(updated ?? {}).some(
    ([key, value]) => !isDeepStrictEqual(value, given[key]),
  );
  return lost.length > 0 && (changesOther || lost.length > 1)
    ? {
        call,
        message: `Its updatedInput replaces the whole input, so a call loses its ${lost.join(' and ')}.`,
        examples: [{ variation: withOptions.name, plan }],
      }
    : undefined;
}
