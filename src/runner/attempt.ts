import { stops } from '../agents/reply.js';
import type { Case } from '../corpus/load-case.js';
import type { Attempt, FinishedCall } from '../findings/subjects.js';
import type { Hook } from '../project/hook.js';
import { DEFAULT_TIMEOUT_MS, type Variation } from '../project/variation.js';
import type { PlayedCall } from './play-call.js';
import { play, type Played, type Session } from './play.js';

/** A play, as rules see it. `planned` is how many calls it had. */
export function toAttempt({ status, failures: [failure], calls }: Played, planned: number): Attempt {
  const last = calls[planned - 1]?.finished;
  const final = calls.at(-1);
  const isCutShort = final?.exit.kind === 'timeout' || final?.exit.kind === 'over-limit';
  return {
    status,
    calls: finishedCalls(calls),
    last,
    holds: stops(last?.outcome?.decision),
    why: failure?.message ?? last?.outcome?.why ?? 'what the agent does on this event was not measured',
    ...(isCutShort && {
      cutShort: {
        registration: final.planned.launch.registration,
        timeoutMs: final.planned.settings.timeout_ms ?? DEFAULT_TIMEOUT_MS,
      },
    }),
    ...(failure?.check === 'handler' && {
      unstarted: { ...failure, ...calls.at(-1)?.startError },
    }),
  };
}

export function finishedCalls(calls: PlayedCall[]): FinishedCall[] {
  return calls.flatMap(({ finished }) => finished ?? []);
}

/** Plays a case in some other way. Each variation is laid over `base`. */
export function replayer(
  session: Session,
  hook: Hook,
  subject: Case,
  base: Variation = {},
): (variation: Variation) => Promise<Attempt> {
  return async (variation) => {
    const settings = { ...base.settings, ...variation.settings };
    return toAttempt(
      await play(session, hook, subject, { ...base, ...variation, settings }),
      subject.calls.length,
    );
  };
}
