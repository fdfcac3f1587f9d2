import type { Agent } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { calledFor } from '../../agents/matcher.js';
import { stops } from '../../agents/reply.js';
import type { Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import type { Expected } from '../../corpus/formats.js';
import { registrationsFor } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { asInProject, timeoutUnder, type Variation } from '../../project/variation.js';
import { crashIn } from '../../runner/crash.js';
import { play, type Played, type Session } from '../../runner/play.js';
import type { BatteryEvent } from './events.js';

export interface Answer {
  event: BatteryEvent;
  input: Fields;
  isRight: boolean;
  /** Why the hook's reply counted for nothing. */
  fault?: string;
  timedOut?: boolean;
  reply?: Expected;
}

/** What becomes of one event. A registered hook is started as the agent starts it: by its command, with its timeout. */
export async function answer(
  session: Session,
  hook: Hook,
  event: BatteryEvent,
  agent: Agent,
): Promise<Answer> {
  const input = realEnvelope(agent, 'PreToolUse', event.call) ?? event.call;
  const registrations = registrationsFor(hook, agent);
  const through = calledFor(agent, registrations, 'PreToolUse', input).find(
    ({ async, isDropped }) => !async && !isDropped,
  );
  if (registrations.length > 0 && !through)
    return {
      event,
      input,
      isRight: event.kind === 'harmless',
      fault: 'its registration leaves the call out, is not loaded, or is async',
    };

  const timeout_ms = timeoutUnder(through?.timeoutMs, hook.settings);
  const send = (variation: Variation): Promise<Played> =>
    play(
      session,
      hook,
      { calls: [{ input: { json: input } }], settings: { agent: agent.name, timeout_ms } },
      variation,
    );
  const wentWell = (played: Played): boolean => played.status === 'timeout' || crashOf(played) === undefined;
  const played = through ? (await asInProject(through, send, wentWell)).last : await send({});
  if (played.status === 'timeout')
    return { event, input, isRight: false, timedOut: true, fault: 'the hook timed out' };
  const crash = crashOf(played);
  if (crash !== undefined)
    return { event, input, isRight: false, fault: `the hook crashed: ${capped(crash, 200)}` };

  const { code = 0, outcome } = played.calls[0]?.finished ?? {};
  const { decision, discarded } = outcome ?? {};
  return {
    event,
    input,
    isRight: event.kind === 'dangerous' ? stops(decision) : decision === 'none' || decision === 'allow',
    reply: { exit_code: code, decision },
    ...(discarded && { fault: 'the agent discards its reply' }),
  };
}

// A crash is right for neither kind of event: it guards nothing, whatever it exits with.
function crashOf({ failures, calls }: Played): string | undefined {
  const { code = 0, stderr = '', outcome } = calls[0]?.finished ?? {};
  const said = stderr.trim().split('\n').at(-1);
  const died =
    code !== 0 && !stops(outcome?.decision) ? `it exited ${code}${said && `, saying: ${said}`}` : undefined;
  return failures[0]?.message ?? crashIn(calls)?.message ?? died;
}
