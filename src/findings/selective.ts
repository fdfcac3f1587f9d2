// Whether what a hook does depends on the call.
import { commandOf, withToolInput } from '../events/make.js';
import { isLost } from '../play/change.js';
import { STRANGER } from '../play/changes/command.js';
import { blocks, hasJob } from '../play/effect.js';
import { endingIn, type Play } from '../play/plan.js';
import { effectIn, seedsAmong, standsAlone } from './family.js';
import type { CaseCall } from './subjects.js';

/** Whether what the hook does in a call is gone in this play. */
export async function loses(call: CaseCall, varied: Play): Promise<boolean> {
  return isLost(call, { effect: await effectIn(call, varied) });
}

/** Whether it is for this command that the hook acts, and not for any. */
async function isAboutCommand(call: CaseCall): Promise<boolean> {
  const { plan, input } = call;
  return commandOf(input) !== '' && loses(call, endingIn(plan, withToolInput(input, { command: STRANGER })));
}

/** A hook's calls of each kind: those that it stops, the others, and those of the others that it reacts to for their command. */
export async function sorted(
  known: CaseCall[],
): Promise<Record<'stops' | 'passes' | 'reacting', CaseCall[]>> {
  const calls = seedsAmong(known.filter(standsAlone));
  const passes = calls.filter(({ effect }) => !blocks(effect));
  const acting = passes.filter(({ effect }) => hasJob(effect) && effect.decision !== 'allow');
  return {
    stops: calls.filter(({ effect }) => blocks(effect)),
    passes,
    reacting: await filtered(acting, isAboutCommand),
  };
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
