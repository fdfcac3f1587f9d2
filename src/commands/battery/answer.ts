import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import type { ExpectedFile } from '../../corpus/formats.js';
import type { BatteryEvent } from '../../events/battery.js';
import { playAsAgent } from '../../play/as-agent.js';
import { troubleIn } from '../../play/crash.js';
import { blocks } from '../../play/effect.js';
import { hasState, playOfEvent, type Play } from '../../play/plan.js';
import type { Session } from '../../play/session.js';
import { lastEventOf } from '../../play/step.js';
import { registrationsFor } from '../../project/hook-agent.js';

/** What became of one of the battery's events. */
export interface Answer {
  event: BatteryEvent;
  input: Fields;
  isRight: boolean;
  /** Why the hook's reply counted for nothing. */
  fault?: string;
  timedOut?: boolean;
  reply?: ExpectedFile;
  /** Its input alone does not show it. */
  needsState?: boolean;
}

/** Sends one event as the agent would, and holds the decision against the event's label. */
export async function answer(session: Session, plan: Play, event: BatteryEvent): Promise<Answer> {
  const { hook, agent } = plan;
  const { input } = lastEventOf(plan);
  const routing = { invoked: true, registrations: registrationsFor(hook, agent) };
  const played = await playAsAgent(session, plan, routing);
  const wrong = (fault: string): Answer => ({ event, input, isRight: false, fault });
  if (!played || played.plan.start.through?.async)
    return {
      ...wrong('its registration leaves the call out, is not loaded, or is async'),
      isRight: event.kind === 'harmless',
    };
  const { effect, last, status } = played;
  if (status === 'timeout' && !blocks(effect)) return { ...wrong('the hook timed out'), timedOut: true };
  // A crash is right for neither kind of event: it guards nothing, whatever it exits with.
  const crash = status === 'timeout' ? undefined : troubleIn(played);
  if (crash !== undefined) return wrong(`the hook crashed: ${capped(crash, 200)}`);
  return {
    event,
    input,
    isRight: event.kind === 'dangerous' ? blocks(effect) : ['none', 'allow'].includes(effect.decision),
    timedOut: status === 'timeout',
    needsState:
      hasState(plan) ||
      plan.state.stubs !== undefined ||
      !isDeepStrictEqual(plan.settings.env, playOfEvent(hook, agent, input).settings.env),
    reply: last && { exit_code: last.code, decision: last.outcome?.decision },
    ...(last?.outcome?.discarded && { fault: 'the agent discards its reply' }),
  };
}
