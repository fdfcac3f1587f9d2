import { AGENTS } from '../../agents/lookup.js';
import { stops, type Decision } from '../../agents/reply.js';
import { inCommonNames } from '../../agents/translation.js';
import type { Fields } from '../../base/fields.js';
import { describeEvent } from '../../events/describe.js';
import type { ChangedDecision } from './result.js';

/** An input in any agent's names, in a few words. */
export function describeCallOf(input: Fields): string {
  const common = AGENTS.reduce((each, agent) => inCommonNames(agent, each), input);
  return describeEvent(common, { withText: true }) || 'any call';
}

/** Such as `now lets through`. */
export function verbOf({ before, after, updated_input }: ChangedDecision): string {
  const verbs: Record<Decision, string> = {
    block: 'now blocks',
    ask: before === 'block' ? 'now only asks about' : 'now asks about',
    allow: before === 'block' ? 'now lets through, without asking,' : 'now approves',
    defer: 'now defers',
    halt: 'now ends the run on',
    none: before === 'allow' ? 'no longer approves' : 'now lets through',
  };
  return updated_input ? 'now rewrites' : verbs[after];
}

/** The call, what it becomes, and the circumstance. */
export function exampleOf({ input, before, when, updated_input }: ChangedDecision): string {
  const becomes = updated_input ? ` to ${describeCallOf({ ...input, tool_input: updated_input })}` : '';
  return `${describeCallOf(input)}${becomes}${updated_input && stops(before) ? ', which was stopped' : ''}${when ? ` (${when})` : ''}`;
}

/** Such as `guard now lets through "make deploy" (with CI=1)`. */
export function describeChange(change: ChangedDecision): string {
  return `${change.hook ?? 'the agent, by its permission rules,'} ${verbOf(change)} ${exampleOf(change)}`;
}
