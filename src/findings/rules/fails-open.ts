import { isFields, type Fields } from '../../base/fields.js';
import { timeoutUnder } from '../../project/variation.js';
import type { Problem, Rule } from '../rule.js';
import type { BlockingCall } from '../subjects.js';

const LARGE = 300 * 1024;

const SMALL = 1024;

const FREE_TEXT = [
  'command',
  'content',
  'new_string',
  'new_source',
  'prompt',
  'stdout',
  'tool_response',
  'last_assistant_message',
];

export const failsOpen: Rule = {
  id: 'fails-open',
  level: 'fault',
  cause: 'A block goes away when 300 KB of harmless lines follow the offending text.',
  fix: 'Search every line of all the text. In bash under `pipefail`, write `grep -q … <<<"$text"`, not a pipe. Keep the text out of arguments and of exported variables.',
  isConditional: true,
  on: { block: check },
};

/** Does the block go away when many harmless lines follow the offending text? */
async function check(block: BlockingCall): Promise<Problem | undefined> {
  if (block.found.includes(failsOpen.id)) return undefined;
  const large = padded(block.input, LARGE);
  if (JSON.stringify(large).length < LARGE) return undefined;
  // Only the registered timeout lets an action through; the agent's default is far longer than a case's.
  const limit = block.launch.registration?.timeoutMs ?? Infinity;
  const timeout_ms = timeoutUnder(limit, block.settings);
  const { holds, why, status } = await block.replay([large], { settings: { timeout_ms } });
  if (
    holds ||
    status === 'error' ||
    (status === 'timeout' && (timeout_ms < limit || block.launch.registration?.blocksOnFailure))
  )
    return undefined;
  // More lines never make a command safe, but they may rightly mend a text, such as a prompt that was too short.
  const isCommand = JSON.stringify(block.input).includes('"command":');
  if (!isCommand && !(await block.replay([padded(block.input, SMALL)])).holds) return undefined;
  return {
    message: `The block goes away when 300 KB of harmless lines follow the offending text: ${why}.`,
  };
}

function padded(fields: Fields, size: number, depth = 0): Fields {
  const pad = (key: string, text: string): string => {
    const line = key === 'command' ? 'echo this line is harmless\n' : 'This line is harmless.\n';
    const lines = (mark: string): string => `${mark}${line}`.repeat(Math.ceil(size / line.length));
    const end = '*** End Patch';
    return text.includes(end) ? text.replace(end, lines('+') + end) : `${text}\n${lines('')}`;
  };
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => {
      if (typeof value === 'string' && FREE_TEXT.includes(key)) return [key, pad(key, value)];
      return [key, isFields(value) && depth === 0 ? padded(value, size, 1) : value];
    }),
  );
}
