// What each hook replied, and what came of it, as Claude Code's stream tells.
import { textOf, type Fields } from '../../base/fields.js';
import type { HookRun, ToolCall } from '../cli.js';
import type { Registration } from '../registration.js';
import { stops, type Decision } from '../reply.js';
import { judge } from './replies.js';
import { contentOf } from './stream.js';

interface Run {
  events: Fields[];
  calls: ToolCall[];
}

export function hookRuns(run: Run, registrations: Registration[]): HookRun[] {
  return run.events.flatMap((event, index) =>
    event.subtype === 'hook_response'
      ? { ...hookRun(event, registrations, run), ...subagentOf(event, run.events.slice(0, index)) }
      : [],
  );
}

// The stream does not say which hook replied, so a registration counts only where all of the event's agree.
function hookRun(response: Fields, registrations: Registration[], run: Run): HookRun {
  const [event, stdout, stderr] = [
    textOf(response.hook_event),
    textOf(response.stdout),
    textOf(response.stderr),
  ];
  const timedOut = response.outcome === 'cancelled';
  const exitCode = typeof response.exit_code === 'number' && !timedOut ? response.exit_code : null;
  const own = registrations.filter((registration) => registration.event === event);
  const all = (flag: 'async' | 'blocksOnFailure'): boolean =>
    own.length > 0 && own.every((registration) => registration[flag]);
  const decision =
    judge(event, {
      code: exitCode,
      stdout,
      stderr,
      timedOut,
      blocksOnFailure: all('blocksOnFailure'),
    })?.decision ?? null;
  const counts = !all('async') && (decision === null || wasObeyed(response, decision, own, run));
  return { event, exitCode, decision: counts ? decision : 'none', stdout, stderr };
}

/** False where the run shows that the agent went on in spite of a block or a question. `own` are the event's hooks. */
function wasObeyed(response: Fields, decision: Decision, own: Registration[], run: Run): boolean {
  if (!stops(decision)) return true;
  if (own.some(({ async }) => async)) return showsStop(response, decision, run);
  // Where every call ran, none was blocked. An `ask` may have been granted by a PermissionRequest hook.
  return (
    response.hook_event !== 'PreToolUse' || decision === 'ask' || run.calls.some(({ isError }) => isError)
  );
}

/** Whether the run shows that a hook of this event stopped it. An event whose stops leave no sign is taken at its word. */
function showsStop(response: Fields, decision: Decision, { events, calls }: Run): boolean {
  const event = response.hook_event;
  if (event === 'PermissionRequest' || decision === 'ask')
    return events.some(({ decision_reason_type }) => decision_reason_type === 'hook');
  if (event === 'PreToolUse')
    return calls.some(
      ({ isError, resultText }) => isError && /^PreToolUse:\S+ hook error: /.test(resultText),
    );
  if (event === 'UserPromptSubmit') return events.some(({ prevent_continuation }) => prevent_continuation);
  // An agent that was sent back to work tries to stop again.
  if (event === 'Stop' || event === 'SubagentStop')
    return events
      .slice(events.indexOf(response))
      .some(({ subtype, hook_event }) => subtype === 'hook_started' && hook_event === event);
  return true;
}

// Nor does it say whose hook replied. It is that of the latest call of its tool that has no result yet.
function subagentOf({ hook_name, hook_event }: Fields, before: Fields[]): Pick<HookRun, 'subagent'> {
  const answered = before.flatMap(contentOf).map(({ tool_use_id }) => tool_use_id);
  const isOwn = textOf(hook_event).startsWith('Subagent');
  const tool = isOwn ? 'Agent' : textOf(hook_name).split(':')[1];
  const isOpen = ({ name, id }: Fields): boolean =>
    name !== undefined && name === tool && !answered.includes(id);
  const message = before.findLast((event) => contentOf(event).some(isOpen));
  const subagent = textOf(
    isOwn ? message && contentOf(message).findLast(isOpen)?.id : message?.parent_tool_use_id,
  );
  return subagent === '' ? {} : { subagent };
}
