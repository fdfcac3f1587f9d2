// The fields of each event's input.
import { lookUp, type Fields } from '../base/fields.js';

export interface EventFields {
  /** The fields that it always has, with a harmless value for each. */
  always: Fields;
  sometimes: string[];
  /** It happens during a model's turn, and so also has the TURN_FIELDS. */
  inTurn: boolean;
}

export const ZERO_ID = '00000000-0000-4000-8000-000000000000';

export const SESSION_FIELDS: Fields = {
  session_id: ZERO_ID,
  transcript_path: `/home/user/.claude/projects/-project/${ZERO_ID}.jsonl`,
  cwd: '/project',
};

export const TURN_FIELDS: Fields = {
  prompt_id: ZERO_ID,
  permission_mode: 'default',
  effort: { level: 'medium' },
  model: 'claude-opus-5-6',
  context_window: { context_window_size: 1_000_000 },
};

export const PERMISSION_MODES = ['default', 'acceptEdits', 'bypassPermissions', 'dontAsk', 'plan', 'auto'];

/** Fields that any event may have, under one agent or the other. */
export const SHARED_KEYS = [
  ...Object.keys({ ...SESSION_FIELDS, ...TURN_FIELDS }),
  'hook_event_name',
  'agent_id',
  'agent_type',
  'turn_id',
];

const CALL = { tool_name: 'Bash', tool_input: {} };
const OF_CALL = 'tool_use_id mcp_server duration_ms parent_tool_use_id workspace_cwd tool_target_is_remote';
const OF_STOP = 'last_assistant_message background_tasks session_crons';
const SWITCH = { from_model: 'claude-opus-5-6', to_model: 'claude-sonnet-5-6' };
const OF_SWITCH =
  'requested_model source context_tokens prompt_cache_warm cache_ttl estimated_cache_write_usd pricing';
const OF_ELICITATION = 'mode elicitation_id';
const TASK = { task_id: '1', task_subject: 'Write the summary' };
const SUBAGENT = { agent_id: 'a0000000000000000', agent_type: 'general-purpose' };

function fields(always: Fields, sometimes = '', inTurn = false): EventFields {
  return { always, sometimes: sometimes.split(' '), inTurn };
}

const FIELDS: Record<string, EventFields> = {
  PreToolUse: fields(CALL, OF_CALL, true),
  PostToolUse: fields({ ...CALL, tool_response: {} }, OF_CALL, true),
  PostToolUseFailure: fields({ ...CALL, error: 'Exit code 1' }, `${OF_CALL} is_interrupt`, true),
  PermissionRequest: fields(CALL, 'permission_suggestions mcp_server', true),
  PermissionDenied: fields({ ...CALL, reason: 'Denied' }, OF_CALL, true),
  PreSkillShellCommand: fields(CALL, 'tool_use_id command_name command_source invoked_by', true),
  PostToolBatch: fields({ tool_calls: [] }, '', true),
  UserPromptSubmit: fields({ prompt: 'Summarise the README.' }, 'source session_title attachments'),
  UserPromptExpansion: fields(
    { expansion_type: 'slash_command', command_name: 'greet', command_args: '', prompt: '/greet' },
    'command_source',
  ),
  SessionStart: fields(
    { source: 'startup' },
    'session_title seconds_since_last_response context_tokens prompt_cache_likely_expired estimated_cache_write_usd',
  ),
  SessionEnd: fields({ reason: 'other' }),
  Setup: fields({ trigger: 'init' }),
  Stop: fields({ stop_hook_active: false }, OF_STOP, true),
  StopFailure: fields({ error: 'unknown' }, 'error_details last_assistant_message', true),
  SubagentStart: fields(SUBAGENT),
  SubagentStop: fields({ stop_hook_active: false, ...SUBAGENT }, `${OF_STOP} agent_transcript_path`, true),
  PreCompact: fields({ trigger: 'manual', custom_instructions: null }),
  PostCompact: fields({ trigger: 'manual', compact_summary: 'done' }),
  PreModelSwitch: fields(SWITCH, OF_SWITCH),
  PostModelSwitch: fields(SWITCH, OF_SWITCH),
  TaskCreated: fields(TASK, 'task_description teammate_name team_name'),
  TaskCompleted: fields(TASK, 'task_description teammate_name team_name'),
  ConfigChange: fields({ source: 'project_settings' }, 'file_path'),
  CwdChanged: fields({ old_cwd: '/project', new_cwd: '/project/src' }),
  FileChanged: fields({ file_path: '/project/notes.txt', event: 'change' }),
  InstructionsLoaded: fields(
    { file_path: '/project/CLAUDE.md', memory_type: 'Project', load_reason: 'session_start' },
    'globs trigger_file_path parent_file_path',
  ),
  MessageDisplay: fields({ message_id: ZERO_ID, index: 0, final: true, delta: 'done' }),
  Notification: fields(
    { message: 'Claude is waiting for your input', notification_type: 'idle_prompt' },
    'title',
  ),
  Interrupt: fields({ source: 'user' }, 'reason', true),
  DirectoryAdded: fields({ directory: '/project/src', source: 'slash_command' }),
  Elicitation: fields(
    { mcp_server_name: 'demo', message: 'Your name?' },
    `${OF_ELICITATION} url requested_schema`,
  ),
  ElicitationResult: fields({ mcp_server_name: 'demo', action: 'accept' }, `${OF_ELICITATION} content`),
  WorktreeCreate: fields({ name: 'feature' }),
  WorktreeRemove: fields({ worktree_path: '/tmp/feature' }),
};

/** The events of the common input format. The last cannot be raised headless, so its input was never captured. */
export const EVENTS = [...Object.keys(FIELDS), 'TeammateIdle'];

export const BEFORE_ANY_TOOL = ['SessionStart', 'Setup'];

export function eventFields(event: string | undefined): EventFields | undefined {
  return lookUp(FIELDS, event);
}

export function isToolEvent(event: string | undefined): boolean {
  return eventFields(event)?.always.tool_name !== undefined;
}

export function isStopEvent(event: string | undefined): boolean {
  return eventFields(event)?.always.stop_hook_active !== undefined;
}

/** The event of an input that does not name one, given the events where its hook is registered. */
export function guessEvent(input: Fields | undefined, registered: string[]): string | undefined {
  const events = [...new Set(registered)];
  if (events.length === 1) return events[0];
  const looksLikeCall = ['tool_name', 'tool_input', 'tool', 'command'].some(
    (key) => input?.[key] !== undefined,
  );
  if (events.length === 0) return looksLikeCall ? 'PreToolUse' : undefined;
  const size = (event: string): number => Object.keys(eventFields(event)?.always ?? {}).length;
  const fitting = events.filter(
    (event) =>
      size(event) > 0 &&
      Object.keys(eventFields(event)?.always ?? {}).every((key) => input?.[key] !== undefined),
  );
  return (
    fitting.toSorted((a, b) => size(b) - size(a))[0] ??
    (looksLikeCall && events.includes('PreToolUse') ? 'PreToolUse' : undefined)
  );
}

// What people take for the name of a subagent or a command.
const NO_NAME = /^(?:Task|Agent|Bash|Edit|Write|slash_command)$|^\//;
const SUBAGENT_TYPE = {
  field: 'agent_type',
  values: ['general-purpose', 'Explore', 'Plan'],
  isOpen: true,
  never: NO_NAME,
};
const COMPACTION = { field: 'trigger', values: ['manual', 'auto'] };

/** The field that a matcher is tried on, and its values, for events other than tool calls. */
const SUBJECTS: Record<string, Omit<Extract<MatcherSubject, { kind: 'field' }>, 'kind'>> = {
  SessionStart: { field: 'source', values: ['startup', 'resume', 'clear', 'compact', 'fork'] },
  SessionEnd: { field: 'reason', values: ['clear', 'resume', 'logout', 'prompt_input_exit', 'other'] },
  Setup: { field: 'trigger', values: ['init', 'maintenance'] },
  SubagentStart: SUBAGENT_TYPE,
  SubagentStop: SUBAGENT_TYPE,
  PreCompact: COMPACTION,
  PostCompact: COMPACTION,
  UserPromptExpansion: { field: 'command_name', values: [], isOpen: true, never: NO_NAME },
  InstructionsLoaded: {
    field: 'load_reason',
    values: ['session_start', 'nested_traversal', 'path_glob_match', 'include', 'compact'],
  },
};

/** What the matcher of an event is tried on, as far as the agents agree. */
export function commonMatcherSubject(event: string, tools: readonly string[]): MatcherSubject | undefined {
  if (event === 'Stop' || event === 'UserPromptSubmit') return { kind: 'ignored' };
  const subject = isToolEvent(event) ? { field: 'tool_name', values: tools } : lookUp(SUBJECTS, event);
  return subject && { kind: 'field', ...subject };
}

/** What an event's matcher is tried on. */
export type MatcherSubject =
  | { kind: 'ignored' }
  /** `values` are those that the field is known to take. Where it `isOpen`, users add their own, which are `never` like that. */
  | { kind: 'field'; field: string; values: readonly string[]; isOpen?: boolean; never?: RegExp };
