// What the rules about approvals share.
import { commandOf } from '../events/make.js';
import { playVariant, type Change } from '../play/change.js';
import { lastEventOf } from '../play/step.js';
import type { CaseCall } from './subjects.js';

/** The calls in which the hook approves a command as it stands. */
export function approvals(calls: CaseCall[]): CaseCall[] {
  return calls.filter(
    ({ effect, input }) => effect.decision === 'allow' && !effect.rewrites && commandOf(input) !== '',
  );
}

/** The first command that a change makes of an approved one, and that the hook approves too. */
export async function approvedUnder(call: CaseCall, change: Change): Promise<string | undefined> {
  for (const varied of change.vary(call.plan, call.session))
    if ((await playVariant(call, varied)).effect.decision === 'allow')
      return commandOf(lastEventOf(varied).input);
  return undefined;
}
