// When a registered hook fires.
import { textOf, type Fields } from '../base/fields.js';
import type { Agent } from './agent.js';
import { isToolEvent } from './events.js';
import type { Registration, Trigger } from './registration.js';

export function isWildcard(matcher: string | undefined): boolean {
  return matcher === undefined || matcher === '' || matcher === '*';
}

/** The values that this event's matcher is tried on; undefined where it is ignored, or where that was not measured. */
export function matcherSubjects(agent: Agent, event: string): readonly string[] | undefined {
  const subject = agent.matcherSubject(event);
  return subject?.kind === 'field' ? subject.values : undefined;
}

export function matcherAccepts(
  agent: Agent,
  matcher: string | undefined,
  name: string,
  on?: Trigger,
): boolean {
  return isWildcard(matcher) || (agent.matcher(matcher ?? '', on)?.(name) ?? false);
}

/** Whether the hook fires for this real input. */
export function fires(agent: Agent, trigger: Trigger, input: Fields): boolean {
  const subject = agent.matcherSubject(trigger.event);
  const name = subject?.kind === 'field' ? textOf(input[subject.field]) : undefined;
  const accepts = (each: string | undefined): boolean =>
    each !== undefined && matcherAccepts(agent, trigger.matcher, each, trigger);
  if (name !== undefined && !accepts(name) && !accepts(agent.alsoMatchedAs?.(trigger.event, name)))
    return false;
  return !trigger.if || (agent.conditions?.holds(trigger.if, input) ?? true);
}

export function listensTo(agent: Agent, registration: Registration, event: string): boolean {
  return agent.listensTo?.(registration, event) ?? registration.event === event;
}

/** Those of the registrations that the agent runs for this real input. */
export function calledFor(
  agent: Agent,
  registrations: Registration[],
  event: string,
  input: Fields,
): Registration[] {
  const firing = registrations.filter(
    (registration) =>
      listensTo(agent, registration, event) && fires(agent, { ...registration, event }, input),
  );
  const isReplaced = (registration: Registration, index: number): boolean =>
    firing
      .slice(index + 1)
      .some(
        (later) =>
          !later.isDropped &&
          agent.identity !== undefined &&
          agent.identity(later) === agent.identity(registration),
      );
  return firing.filter((registration, index) => !isReplaced(registration, index));
}

/** The input, and where it leaves out what a matcher is tried on, a value that one of these registrations takes. */
export function withSubject(
  agent: Agent,
  registrations: Registration[],
  event: string,
  input: Fields,
): Fields {
  const subject = agent.matcherSubject(event);
  if (subject?.kind !== 'field' || input[subject.field] !== undefined || isToolEvent(event)) return input;
  const own = registrations.filter((registration) => listensTo(agent, registration, event));
  const scoped = own.flatMap(({ source: { scope } }) =>
    scope?.kind === 'subagent' && subject.field === 'agent_type' ? scope.name : [],
  );
  if (scoped.length === 0 && own.some(({ matcher }) => isWildcard(matcher))) return input;
  const named = subject.isOpen
    ? own
        .flatMap(({ matcher }) => matcher?.match(/[\w:-]+/g) ?? [])
        .filter((name) => !agent.tools.includes(name))
    : [];
  const value = [...scoped, ...subject.values, ...named].find((each) =>
    own.some((trigger) => matcherAccepts(agent, trigger.matcher, each, trigger)),
  );
  return value === undefined ? input : { ...input, [subject.field]: value };
}
