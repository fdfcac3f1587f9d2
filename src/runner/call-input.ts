import type { Agent } from '../agents/agent.js';
import { EVENTS, guessEvent } from '../agents/events.js';
import { EVENT_NAMES, commonEvent } from '../agents/lookup.js';
import { inCommonNames, inOwnNames } from '../agents/translation.js';
import { tryJson, isFields, textOf, lookUp } from '../base/fields.js';
import { didYouMean } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { Settings } from '../corpus/formats.js';
import type { Call } from '../corpus/load-case.js';
import { registrationsFor } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import type { CallContext, Launch } from '../project/launch.js';
import type { Variation } from '../project/variation.js';

// From a case's input to what the hook gets on stdin.

/** A call's input, if it is a JSON object, and its event. `author` is the agent for which the case is written. */
export function readInput(
  call: Call,
  hook: Hook,
  settings: Settings,
  agent: Agent,
  author = agent,
): Pick<CallContext, 'event' | 'ownEvent' | 'input'> {
  const value = 'json' in call.input ? call.input.json : tryJson(call.input.raw.toString());
  const given = isFields(value) ? value : undefined;
  const isTranslated = Boolean(agent.translation ?? author.translation);
  const known: string[] = isTranslated ? EVENT_NAMES : EVENTS;
  if (settings.event !== undefined && !known.includes(settings.event)) {
    throw new UserError(`the setting "event" names no event: ${settings.event}`, {
      hint: didYouMean(settings.event, known),
    });
  }
  const input = given && inCommonNames(agent, inCommonNames(author, given));
  const names = [
    textOf(given?.hook_event_name),
    settings.event,
    given && agent.translation?.ownEventOf(given),
  ].flatMap((name) => name || []);
  const [named = textOf(input?.hook_event_name)] = names;
  const registered = registrationsFor(hook, agent).map(({ event }) => event);
  const event = named === '' ? guessEvent(input, registered) : isTranslated ? commonEvent(named) : named;
  return {
    input,
    event,
    ownEvent: names.find((name) => lookUp(agent.translation?.events ?? {}, name) === event),
  };
}

/** The registration's name for the event chooses the dialect. */
export function ownEventOf(
  { agent, event, ownEvent }: CallContext,
  { registration }: Launch,
): string | undefined {
  return registration?.source.agent === agent.name && registration.event === event
    ? registration.ownEvent
    : ownEvent;
}

/** An input that is in the agent's own format is sent as it is. Any other gets the agent's names. */
export function stdinOf(
  { input: given }: Call,
  { agent, event, ownEvent, input = {} }: CallContext,
  author: Agent,
  { untranslated }: Variation,
): Buffer {
  if ('raw' in given) return given.raw;
  const stated = author === agent || !author.translation ? given.json : input;
  return Buffer.from(
    JSON.stringify(untranslated ? stated : inOwnNames(agent, stated, event, ownEvent)) + agent.inputEnding,
  );
}
