import { textOf } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { commandOf } from '../../events/make.js';
import { lossUnder } from '../../play/change.js';
import { quotedWord } from '../../play/changes/text.js';
import { lastEventOf } from '../../play/step.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall } from '../subjects.js';

export const stopsAtQuote: Rule = {
  id: 'stops-at-quote',
  level: 'fault',
  cause: 'A block goes away when a word before the offending text is put in double quotes.',
  fix: 'Read the input with a JSON parser, such as `jq -r`, and not with grep, sed or cut.',
  isConditional: true,
  on: { block: check },
};

async function check(block: ActingCall): Promise<Problem | undefined> {
  const lost = block.isFirstOfKind ? await lossUnder(block, quotedWord) : undefined;
  if (!lost) return undefined;
  const { input } = lastEventOf(lost.plan);
  const text = commandOf(input) || textOf(input.prompt);
  return { message: `It lets ${quoted(text)} through, and blocks the same without the quotes: ${lost.why}.` };
}
