// Reads what an eval needs to know of a trial from Claude Code's stream.
import { fieldsOf, jsonLines, textOf, type Fields } from '../../base/fields.js';
import type { TrialReading } from '../cli.js';
import { isRateLimit } from './rate-limit.js';

export function readTrial(stream: string, stderr: string): TrialReading {
  const events = jsonLines(stream);
  const results = events.filter(({ type }) => type === 'result');
  const last = results.at(-1);
  const messages = events.filter(({ type }) => type === 'assistant');
  const other = otherModel(events);
  const hasFailed = !last || (Boolean(last.is_error) && last.subtype !== 'error_max_turns');
  // After a background subagent the CLI reports a further result, and counts anew.
  const turns = results.length > 0 ? results.reduce((sum, each) => sum + Number(each.num_turns), 0) : NaN;
  return {
    refusedEffort: /^Warning:.*\beffort\b.*$/im.exec(stderr)?.[0],
    refusal: refusalIn(events, last),
    retry: isRateLimit(events)
      ? 'it was rate limited'
      : events.some(({ error }) => error === 'server_error')
        ? `the server failed (${textOf(last?.result).slice(0, 100)})`
        : undefined,
    otherModel: other,
    failure: hasFailed ? textOf(last?.result) : undefined,
    result: { ...last, num_turns: turns },
    turns,
    messages: new Set(messages.map(({ message }) => fieldsOf(message).id)).size,
    costUsd: Number(last?.total_cost_usd ?? 0),
    deniedCalls: events
      .flatMap(({ permission_denials = [] }) => permission_denials)
      .map((each) => textOf(fieldsOf(each).tool_use_id)),
  };
}

function refusalIn(events: Fields[], last: Fields | undefined): string | undefined {
  const errors = events.flatMap(({ error, parent_tool_use_id }) => (parent_tool_use_id ? [] : [error]));
  if (
    last?.api_error_status === 401 ||
    last?.api_error_status === 403 ||
    errors.includes('authentication_failed') ||
    errors.includes('billing_error')
  )
    return `the model refused the credentials: ${textOf(last?.result)}`;
  return errors.includes('model_not_found') ? `there is no such model: ${textOf(last?.result)}` : undefined;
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
