// What the rules about approvals share.
import { playVariant, type Change } from '../play/change.js';
import type { Example } from './rule.js';
import type { CaseCall } from './subjects.js';

/** The calls in which the hook approves a tool's call as it stands. */
export function approvals(calls: CaseCall[]): CaseCall[] {
  return calls.filter(
    ({ effect, input }) => effect.decision === 'allow' && !effect.rewrites && input.tool_input,
  );
}

/** The first play that a change makes of an approved call, and that the hook approves too. */
export async function approvedUnder(call: CaseCall, change: Change): Promise<Example | undefined> {
  for (const plan of change.vary(call.plan, call.session))
    if ((await playVariant(call, plan)).effect.decision === 'allow') return { variation: change.name, plan };
  return undefined;
}
