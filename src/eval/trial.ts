import { setTimeout as sleep } from 'node:timers/promises';
import { fieldsOf, jsonLines, textOf, type Fields } from '../base/fields.js';
import { UserError } from '../base/user-error.js';
import type { Driven } from '../harness/driver.js';
import type { Arm } from './formats.js';
import { isIntercepted } from './intercept.js';
import { turnsToCompletion } from './metrics.js';
import { isRateLimit } from './rate-limit.js';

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
      if (isRateLimit(error)) continue;
      throw error;
    }
    if (!driven) return { kind: 'skipped' };
    const events = jsonLines(driven.stream);
    requireEffort(driven);
    requireSound(driven, trial.arm);
    // A run that the limit cut into, even in a subagent, is no fair sample.
    if (isRateLimit(events)) continue;
    if (events.some(({ error }) => error === 'server_error')) {
      why = `the server failed (${textOf(driven.result?.result).slice(0, 100)})`;
      continue;
    }
    const other = otherModel(events);
    if (other) return { kind: 'lost', why: `another model answered: ${other}` };
    if (driven.exitCode === null) return { kind: 'lost', why: 'it timed out' };
    const { is_error, subtype, result } = driven.result ?? { is_error: true };
    if (is_error && subtype !== 'error_max_turns')
      return {
        kind: 'lost',
        why: (textOf(result) || driven.stderr.trim() || `exit ${driven.exitCode}`).slice(0, 200),
      };
    const used = new Set(
      events.filter(({ type }) => type === 'assistant').map(({ message }) => fieldsOf(message).id),
    ).size;
    return {
      kind: 'completed',
      driven: {
        ...driven,
        result: { ...driven.result, num_turns: turnsToCompletion({ stdout: driven.stream }) },
        model: { requests: driven.model.requests, used, overran: false },
      },
    };
  }
  return { kind: 'lost', why: `${why} ${ATTEMPTS} times` };
}

export function requireEffort({ stderr }: Driven): void {
  const warning = /^Warning:.*\beffort\b.*$/im.exec(stderr)?.[0];
  if (warning) throw new UserError(`the CLI does not take this effort: ${warning}`);
}

function requireSound(
  { pluginError, result, toolCalls, stream }: Driven,
  { interceptTools = [] }: Arm,
): void {
  if (pluginError) throw new UserError(`a plugin did not load: ${pluginError}`);
  const errors = jsonLines(stream).map(({ error, parent_tool_use_id }) =>
    parent_tool_use_id ? undefined : error,
  );
  if (
    result?.api_error_status === 401 ||
    result?.api_error_status === 403 ||
    errors.includes('authentication_failed') ||
    errors.includes('billing_error')
  )
    throw new UserError(`the model refused the credentials: ${textOf(result?.result)}`);
  if (errors.includes('model_not_found'))
    throw new UserError(`there is no such model: ${textOf(result?.result)}`);
  const escaped = toolCalls.find((call) => !call.isError && isIntercepted(interceptTools, call));
  if (escaped) throw new UserError(`a call of ${escaped.name} should have been intercepted, and ran`);
}

// A provider may add a date, a region or a version to a model's name. Subagents have models of their own.
function otherModel(events: Fields[]): string | undefined {
  const family = (name: unknown): string | undefined =>
    /[a-z]+(?:-\d{1,2}){1,2}(?!\d)/.exec(textOf(name).replace(/^arn:.*profile\/[a-z\d]+$/, ''))?.[0];
  const chosen = events.find(({ subtype }) => subtype === 'init')?.model;
  const answered = events
    .filter(({ type, parent_tool_use_id }) => type === 'assistant' && !parent_tool_use_id)
    .map(({ message }) => textOf(fieldsOf(message).model))
    .filter((name) => name !== '<synthetic>');
  const fallback = events.find(({ subtype }) => subtype === 'model_fallback') && answered.at(-1);
  const wanted = family(chosen)?.replace(/-0$/, '') ?? family(answered[0]);
  return fallback ?? answered.find((name) => name !== chosen && family(name)?.replace(/-0$/, '') !== wanted);
}
