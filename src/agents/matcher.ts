// When a registered hook fires.
import { textOf, type Fields } from '../base/fields.js';
import type { Agent } from './agent.js';
import type { Trigger } from './registration.js';

export function isWildcard(matcher: string | undefined): boolean {
  return matcher === undefined || matcher === '' || matcher === '*';
}

/** The values that this event's matcher is tried on; undefined where it is ignored, or where that was not measured. */
export function matcherSubjects(agent: Agent, event: string): readonly string[] | undefined {
  const subject = agent.matcherSubject(event);
  return subject?.kind === 'field' ? subject.values : undefined;
}

export function matcherAccepts(agent: Agent, matcher: string | undefined, name: string): boolean {
  return isWildcard(matcher) || (agent.matcher(matcher ?? '')?.(name) ?? false);
}

/** Whether the hook fires for this real input. */
export function fires(agent: Agent, trigger: Trigger, input: Fields): boolean {
  const subject = agent.matcherSubject(trigger.event);
  if (subject?.kind === 'field' && !matcherAccepts(agent, trigger.matcher, textOf(input[subject.field])))
    return false;
  return !trigger.if || (agent.conditions?.holds(trigger.if, input) ?? true);
}
