import { printable } from '../base/safe-text.js';
import type { FileChange } from '../commands/check/fix.js';
import type { CheckResult } from '../commands/check/result.js';
import { colors, wrapped } from './output.js';
import { textDiff } from './text-diff.js';

/** What `check --fix` has changed. */
export function fixedLines(changes: FileChange[], { woken = [] }: CheckResult): string[] {
  if (changes.length === 0) return ['There was nothing that --fix can mend.', ''];
  const plain = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const warning = `${woken.join(', ')}. What was dead will now run, so read it before you start the agent.`;
  return [
    ...changes.flatMap(({ file, text }) => [
      `${colors.green(colors.bold('FIXED'))} ${printable(file)}${text ? '' : ' is executable now'}`,
      ...(text ? textDiff(plain(text.before), plain(text.after), 0).map((line) => `  ${line}`) : []),
    ]),
    ...(woken.length > 0 ? wrapped('woken', warning) : []),
    '',
  ];
}
