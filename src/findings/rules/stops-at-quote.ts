import { lossUnder } from '../../play/change.js';
import { quotedWord } from '../../play/changes/text.js';
import { blocks, decides } from '../../play/effect.js';
import { describeLoss } from '../../play/result.js';
import { describeCall } from '../family.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall } from '../subjects.js';

export const stopsAtQuote: Rule = {
  id: 'stops-at-quote',
  level: 'fault',
  cause: 'What it does goes away when a word before the text that it reacts to is put in double quotes.',
  fix: 'Read the input with a JSON parser, such as `jq -r`, and not with grep, sed or cut.',
  harm: 'conditional',
  sign: /\b(?:grep -\w*o|sed|cut|awk)\b|\[\^"\]/,
  on: { block: check, act: (call) => (blocks(call.effect) ? undefined : check(call)) },
};

async function check(call: ActingCall): Promise<Problem | undefined> {
  // An approver or a rewriter may rightly leave a command with quotes alone.
  const lost = call.isFirstOfKind && !decides(call.effect) ? await lossUnder(call, quotedWord) : undefined;
  if (!lost) return undefined;
  const message = blocks(call.effect)
    ? `It lets ${describeCall(lost.plan)} through with a quoted word in its text, and blocks the same without the quotes: ${lost.why}.`
    : `With a quoted word in the text of ${describeCall(lost.plan)}, ${describeLoss(call.effect, lost)}.`;
  return { message, examples: lost.examples };
}
