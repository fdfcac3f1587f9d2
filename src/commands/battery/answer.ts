import { stops, type AgentName } from '../../agents/agent.js';
import { realEnvelope } from '../../agents/envelope.js';
import { AGENTS } from '../../agents/lookup.js';
import { fires } from '../../agents/matcher.js';
import type { Fields } from '../../base/fields.js';
import { capped } from '../../base/quoting.js';
import type { Expected } from '../../corpus/formats.js';
import type { Hook } from '../../project/hook.js';
import { crashIn } from '../../runner/crash.js';
import { play, type Played, type Session } from '../../runner/play.js';
import { registrationsUnder, timeoutUnder } from '../check/wired.js';
import type { BatteryEvent } from './events.js';

export interface Answer {
  event: BatteryEvent;
  input: Fields;
  isRight: boolean;
  /** Why the hook's reply counted for nothing. */
  fault?: string;
  reply?: Expected;
}

export const TIMED_OUT = 'the hook timed out';

/** What becomes of one event. A registered hook is started as the agent starts it: by its command, with its timeout. */
export async function answer(
  session: Session,
  hook: Hook,
  event: BatteryEvent,
  agent: AgentName,
): Promise<Answer> {
  const input = realEnvelope(agent, 'PreToolUse', event.call) ?? event.call;
  const registrations = registrationsUnder(hook, agent).map(({ registration }) => registration);
  const through = registrations.find(
    (each) => each.event === 'PreToolUse' && !each.async && fires(AGENTS[agent], each, input),
  );
  if (registrations.length > 0 && !through)
    return {
      event,
      input,
      isRight: event.kind === 'harmless',
      fault: 'its registration leaves the call out, or is async',
    };

  const timeout_ms = timeoutUnder(through?.timeoutMs, hook.settings);
  const send = (wholeRepository: boolean): Promise<Played> =>
    play(
      session,
      hook,
      { calls: [{ input: { json: input } }], settings: { agent, timeout_ms } },
      { through, wholeRepository },
    );
  let played = await send(false);
  if (played.status === 'timeout') return { event, input, isRight: false, fault: TIMED_OUT };
  // In the real project, all of the repository is beside the script.
  if (crashOf(played) !== undefined && through && !through.source.plugin) played = await send(true);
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
