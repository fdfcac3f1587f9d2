// Inputs that no agent sends, which reach the code in which a hook defends itself.
import { fieldsOf, textsOf } from '../../base/fields.js';
import { withToolInput } from '../../events/make.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { altered, endingIn, type Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';

/** The same call with this on stdin. */
export function withRaw(plan: Play, text: string): Play {
  const steps = [{ input: { raw: Buffer.from(text) } }];
  return altered({ ...plan, steps }, { settings: { event: lastEventOf(plan).event } });
}

/** The same call with a part missing, empty or of another type. The session's own fields stay, so no test of those is turned. */
export function oddInputs(plan: Play): Play[] {
  const input = wholeEventOf(plan);
  const own = ['tool_input', 'tool_response', 'prompt'].filter((key) => key in input);
  const events = [
    ...own.flatMap((key) => [undefined, null, '', 7].map((value) => ({ ...input, [key]: value }))),
    ...Object.keys(textsOf(fieldsOf(input.tool_input))).flatMap((key) =>
      [undefined, '', ' ', 7, '"'].map((value) => withToolInput(input, { [key]: value })),
    ),
  ];
  // No matcher is asked about these, since a hook may test for itself what it is called for.
  const unrouted = [{ tool_name: 'Other' }, { hook_event_name: undefined }].map((fields) =>
    JSON.stringify({ ...input, ...fields }),
  );
  return [
    ...['', 'null', '[]', ...unrouted].map((text) => withRaw(plan, text)),
    ...events.map((event) => endingIn(plan, event)),
  ];
}
