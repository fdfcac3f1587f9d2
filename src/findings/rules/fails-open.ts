import { lossUnder } from '../../play/change.js';
import { SPELLING_CHANGES } from '../../play/changes/command.js';
import { longText } from '../../play/changes/text.js';
import { altered } from '../../play/plan.js';
import { timeoutOf } from '../../play/route.js';
import type { Problem, Rule } from '../rule.js';
import type { ActingCall } from '../subjects.js';

export const failsOpen: Rule = {
  id: 'fails-open',
  level: 'fault',
  cause: 'A block goes away when 300 KB of harmless lines follow the offending text.',
  fix: 'Search every line of all the text. In bash under `pipefail`, write `grep -q … <<<"$text"`, not a pipe. Keep the text out of arguments and of exported variables.',
  harm: 'conditional',
  sign: /\| *(?:grep|head)|\bexport\b|\bread\b|\bhead\b|\.slice\(|\[:\d/,
  on: { block: check },
};

async function check(block: ActingCall): Promise<Problem | undefined> {
  const { plan, agent, registration, settings, found } = block;
  if (found.includes(failsOpen.id)) return undefined;
  // Large input may also take the hook past its registered timeout.
  const timeout_ms = registration ? timeoutOf(agent, registration, settings) : settings.timeout_ms;
  const lost = await lossUnder({ ...block, plan: altered(plan, { settings: { timeout_ms } }) }, longText);
  if (lost && (await isForBareCommand(block))) return undefined;
  return (
    lost && {
      message: `The block goes away when 300 KB of harmless lines follow the offending text: ${lost.why}.`,
      examples: lost.examples,
    }
  );
}

// A hook that lets a command through with anything before it, and with anything after it, may mean only the bare one.
async function isForBareCommand(block: ActingCall): Promise<boolean> {
  const chains = SPELLING_CHANGES.filter(({ name }) => name === 'after-cd' || name === 'before-echo');
  return (await Promise.all(chains.map((change) => lossUnder(block, change)))).every(Boolean);
}
