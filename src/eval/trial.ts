import { setTimeout as sleep } from 'node:timers/promises';
import type { TrialReading } from '../agents/cli.js';
import { UserError } from '../base/user-error.js';
import type { Driven } from '../harness/driver.js';
import { evalSupport, readTrial } from './agent.js';
import type { Arm } from './formats.js';
import { isIntercepted } from './intercept.js';

export type Ending =
  { kind: 'completed'; driven: Driven } | { kind: 'lost'; why: string } | { kind: 'skipped' };

export interface Trial {
  arm: Arm;
  /** Runs the agent in a fresh workspace. Undefined if the budget is spent. */
  attempt(number: number): Promise<Driven | undefined>;
  /** The wait after the first rate limit. It doubles each time. */
  backOffMs: number;
  signal: AbortSignal | undefined;
}

const ATTEMPTS = 6;

/** Tries again after each rate limit, server error or dropped connection. What would spoil every trial rejects; what spoils this one loses it. */
export async function runTrial(trial: Trial): Promise<Ending> {
  let why = 'it was rate limited';
  for (let number = 0; number < ATTEMPTS; number++) {
    if (number > 0) await sleep(trial.backOffMs * 2 ** (number - 1), undefined, { signal: trial.signal });
    let driven: Driven | undefined;
    try {
      driven = await trial.attempt(number);
    } catch (error) {
      if (evalSupport().isRateLimit(error)) continue;
      throw error;
    }
    if (!driven) return { kind: 'skipped' };
    const reading = readTrial(driven);
    requireSound(driven, reading, trial.arm);
    // A run that a limit cut into, even in a subagent, is no fair sample.
    if (reading.retry !== undefined) {
      why = reading.retry;
      continue;
    }
    const { otherModel, failure, result, messages } = reading;
    if (otherModel) return { kind: 'lost', why: `another model answered: ${otherModel}` };
    if (driven.exitCode === null) return { kind: 'lost', why: 'it timed out' };
    if (failure !== undefined)
      return {
        kind: 'lost',
        why: (failure || driven.stderr.trim() || `exit ${driven.exitCode}`).slice(0, 200),
      };
    const model = { requests: driven.model.requests, used: messages, overran: false };
    return { kind: 'completed', driven: { ...driven, result, model } };
  }
  return { kind: 'lost', why: `${why} ${ATTEMPTS} times` };
}

export function requireEffort({ refusedEffort }: TrialReading): void {
  if (refusedEffort) throw new UserError(`the CLI does not take this effort: ${refusedEffort}`);
}

function requireSound(
  { pluginError, toolCalls }: Driven,
  reading: TrialReading,
  { interceptTools = [] }: Arm,
): void {
  requireEffort(reading);
  if (pluginError) throw new UserError(`a plugin did not load: ${pluginError}`);
  if (reading.refusal) throw new UserError(reading.refusal);
  const escaped = toolCalls.find((call) => !call.isError && isIntercepted(interceptTools, call));
  if (escaped) throw new UserError(`a call of ${escaped.name} should have been intercepted, and ran`);
}
