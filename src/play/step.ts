// Turns the steps of a play into calls: what is started, and what it gets on stdin.
import { EVENTS, guessEvent } from '../agents/events.js';
import { EVENT_NAMES, commonEvent } from '../agents/lookup.js';
import type { Registration } from '../agents/registration.js';
import { inCommonNames, inOwnNames } from '../agents/translation.js';
import { type Fields, tryJson, isFields, textOf, lookUp } from '../base/fields.js';
import { didYouMean } from '../base/spelling.js';
import { asUserError, UserError } from '../base/user-error.js';
import type { ExpectedFile } from '../corpus/formats.js';
import type { Call } from '../corpus/load-case.js';
import type { HookCode } from '../languages/language.js';
import { cachesFor } from '../languages/lookup.js';
import { registrationsFor } from '../project/hook-agent.js';
import type { Cache } from '../sandbox/spec.js';
import { hookCode } from './hook-code.js';
import { httpProgram } from './http.js';
import { launchOf, type CallContext, type Launch } from './launch.js';
import { DEFAULT_TIMEOUT_MS, type Play } from './plan.js';
import { agentLimitMs, disguiseOf, onEvent } from './route.js';

/** One step, ready to be started. */
export interface PlannedCall extends CallContext {
  call: Call;
  expected: ExpectedFile | undefined;
  stdin: Buffer;
  launch: Launch;
  /** The registration by which the agent would make this call, if it is for this event. */
  registration?: Registration;
  /** The hook is registered with `async`. */
  async: boolean;
  /** The hook is shown the call as one of another tool, and so can only refuse it. */
  isDisguised: boolean;
  onSockets: boolean;
  hookCode: HookCode;
  caches: Cache[];
  /** Which of several steps it is, from 0. */
  nth?: number;
}

/** Plans each step. A fault of the hook's own is a `HandlerError`. */
export function planCalls(projectRoot: string, plan: Play): PlannedCall[] {
  const { hook, agent, settings, steps, start, sees } = plan;
  const root = hook.personal?.root ?? projectRoot;
  if (hook.broken) throw hook.broken;
  if (hook.isAll)
    throw new UserError(`the cases of ${hook.name} are for all hooks together, and this takes one hook`, {
      hint: '`hookgold explain` shows what each hook makes of an input.',
    });
  return steps.map((call, index) => {
    const { ownEvent = start.ownEvent, ...read } = readStep(plan, call);
    const context = { agent, settings, through: start.through, ownEvent, ...read };
    const launch = launchFor(root, plan, context);
    if (sees.wholeRepository) launch.shown = ['.'];
    const code = hookCode(root, launch, settings.include);
    const served = launch.registration?.served && launch.registration;
    const client = served
      ? httpProgram(served, {
          listenMs: settings.timeout_ms ?? DEFAULT_TIMEOUT_MS,
          waitMs: agentLimitMs(agent, served),
          headers: agent.http?.headers(served.fields, { ...served.env, ...settings.env }),
        })
      : [];
    launch.argv = [...(start.wrapper ?? []), ...(start.argv ?? [...client, ...launch.argv])];
    const [registration] = onEvent(agent, [launch.registration ?? []].flat(), read.event ?? '');
    // The registration's name for the event chooses the dialect.
    if (registration?.source.agent === agent.name && registration.event === read.event)
      context.ownEvent = registration.ownEvent;
    const json = registration && read.input && disguiseOf(agent, registration, read.input);
    return {
      ...context,
      isDisguised: json !== undefined,
      call,
      expected: call.expectation?.expected,
      stdin: stdinOf(plan, json ? { input: { json } } : call, context),
      launch,
      registration,
      async: registration?.async ?? false,
      onSockets: (settings.stdio ?? agent.stdio) === 'socket',
      hookCode: code,
      caches: cachesFor(code),
      nth: steps.length > 1 ? index : undefined,
    };
  });
}

export class HandlerError extends UserError {}

function launchFor(root: string, { hook, start }: Play, context: CallContext): Launch {
  try {
    return launchOf(root, start.bare ? { ...hook, handlers: [hook.script ?? []].flat() } : hook, context);
  } catch (error) {
    const { message, hint } = asUserError(error);
    throw new HandlerError(message, { hint });
  }
}

/** The event of a play's last step, and its input in common names. Each is empty where the step has none. */
export function lastEventOf(plan: Play): { event: string; input: Fields } {
  const last = plan.steps.at(-1);
  const { event = '', input = {} } = last ? readStep(plan, last) : {};
  return { event, input };
}

/** The input of a play's last step, in its agent's own names. */
export function sentInputOf(plan: Play): Fields {
  const { event, input } = lastEventOf(plan);
  return inOwnNames(plan.agent, input, event, plan.start.ownEvent);
}

// A step's event, and its input if that is a JSON object.
function readStep(
  { hook, settings, agent, author }: Play,
  call: Call,
): Pick<CallContext, 'event' | 'ownEvent' | 'input'> {
  const value = 'json' in call.input ? call.input.json : tryJson(call.input.raw.toString());
  const given = isFields(value) ? value : undefined;
  const isTranslated = [agent, author].some(({ translation }) => Object.keys(translation.events).length > 0);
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
    given && agent.translation.ownEventOf(given),
  ].flatMap((name) => name || []);
  const [named = textOf(input?.hook_event_name)] = names;
  const registered = registrationsFor(hook, agent).map(({ event }) => event);
  const event = named === '' ? guessEvent(input, registered) : isTranslated ? commonEvent(named) : named;
  return {
    input,
    event,
    ownEvent: names.find((name) => lookUp(agent.translation.events, name) === event),
  };
}

// An input that is in the agent's own format is sent as it is. Any other gets the agent's names.
function stdinOf({ author, start }: Play, { input: given }: Call, context: CallContext): Buffer {
  if ('raw' in given) return given.raw;
  const { agent, event, ownEvent } = context;
  const stated = author === agent ? given.json : inCommonNames(author, given.json);
  const sent = start.untranslated ? stated : inOwnNames(agent, stated, event, ownEvent);
  return Buffer.from(JSON.stringify(sent) + agent.inputEnding);
}
