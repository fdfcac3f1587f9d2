import { textOf, type Fields } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { commandOf, withToolInput } from '../commands.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';

export const stopsAtQuote: Rule = {
  id: 'stops-at-quote',
  level: 'fault',
  cause: 'A block goes away when a word before the offending text is put in double quotes.',
  fix: 'Read the input with a JSON parser, such as `jq -r`, and not with grep, sed or cut.',
  isConditional: true,
  on: { block: check },
};

async function check({ input, isFirstOfKind, replay }: BlockingCall): Promise<Problem | undefined> {
  const [command, prompt] = [commandOf(input), textOf(input.prompt)];
  if (!isFirstOfKind || command + prompt === '') return undefined;
  const textAfter = (word: string): string =>
    command ? `true ${word} && ${command}` : `Read ${word} first. ${prompt}`;
  const after = (word: string): Fields =>
    command ? withToolInput(input, { command: textAfter(word) }) : { ...input, prompt: textAfter(word) };
  const { holds, status, why } = await replay([after('"this"')]);
  // A hook may rightly look only at how the text starts, and then the quotes are not the cause.
  if (holds || status !== 'pass' || !(await replay([after('this')])).holds) return undefined;
  return {
    message: `It lets ${quoted(textAfter('"this"'))} through, and blocks the same without the quotes: ${why}.`,
  };
}
