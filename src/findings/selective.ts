// Whether what a hook does depends on the call.
import { commandOf, withToolInput } from '../events/make.js';
import { STRANGER } from '../play/changes/command.js';
import { compare } from '../play/effect.js';
import { endingIn, type Play } from '../play/plan.js';
import { effectIn } from './family.js';
import type { CaseCall } from './subjects.js';

/** Whether what the hook does in a call is gone in this play. */
export async function loses(call: CaseCall, varied: Play): Promise<boolean> {
  return compare(call.effect, await effectIn(call, varied)) === 'lost';
}

/** Whether it is for this command that the hook acts, and not for any. */
export async function isAboutCommand(call: CaseCall): Promise<boolean> {
  const { plan, input } = call;
  return commandOf(input) !== '' && loses(call, endingIn(plan, withToolInput(input, { command: STRANGER })));
}

const MOST_TRIED = 8;

/** Those of the first few calls that pass a test which needs a play. */
export async function filtered(
  calls: CaseCall[],
  test: (call: CaseCall) => Promise<boolean>,
): Promise<CaseCall[]> {
  const tried = calls.slice(0, MOST_TRIED);
  const results = await Promise.all(tried.map(test));
  return tried.filter((_, index) => results[index]);
}
