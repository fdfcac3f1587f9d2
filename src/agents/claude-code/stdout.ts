// How Claude Code reads a hook's stdout.
import { fieldsOf, isFields, lookUp, tryJson, type Fields } from '../../base/fields.js';
import { FLAG, misfit, OBJECT, oneOf, TEXT, TEXTS, type Kind, type Shape } from '../../base/shape.js';
import { buriedReply, looksLikeReply } from '../intent.js';

export type Stdout =
  | { kind: 'plain'; discarded?: string }
  | { kind: 'reply'; top: Fields; specific: Fields; discarded?: string }
  /** `malformed` is no JSON, `invalid` has a bad field, and `misaddressed` names another event. */
  | { kind: 'malformed' | 'invalid' | 'misaddressed'; discarded?: string };

const TOP: Shape = {
  continue: FLAG,
  suppressOutput: FLAG,
  stopReason: TEXT,
  decision: oneOf('approve', 'block'),
  reason: TEXT,
  systemMessage: TEXT,
  terminalSequence: TEXT,
  hookSpecificOutput: OBJECT,
};

const CONTEXT: Shape = { additionalContext: TEXT };
const PERMISSION: Shape = {
  permissionDecision: oneOf('allow', 'deny', 'ask', 'defer'),
  permissionDecisionReason: TEXT,
  updatedInput: OBJECT,
};
const UPDATE: Shape = {
  type: oneOf('addRules', 'replaceRules', 'removeRules', 'setMode', 'addDirectories', 'removeDirectories'),
  destination: oneOf('userSettings', 'projectSettings', 'localSettings', 'session', 'cliArg'),
};
const UPDATES: Kind = {
  wanted: 'an array of permission updates',
  fits: (value) =>
    Array.isArray(value) &&
    value.every((update) => !misfit(fieldsOf(update), UPDATE, '', Object.keys(UPDATE))),
};
const BEHAVIORS: Record<string, Shape> = {
  allow: { updatedInput: OBJECT, updatedPermissions: UPDATES },
  deny: { message: TEXT, interrupt: FLAG },
};

/** The events that have a hookSpecificOutput, with its fields. Unknown fields are dropped, not refused. */
const SPECIFIC: Record<string, Shape> = {
  PreToolUse: { ...PERMISSION, ...CONTEXT },
  PreSkillShellCommand: PERMISSION,
  PermissionRequest: { decision: OBJECT },
  PermissionDenied: { retry: FLAG },
  PostToolUse: { ...CONTEXT, classifierContext: TEXT },
  PostToolUseFailure: CONTEXT,
  PostToolBatch: CONTEXT,
  UserPromptSubmit: { ...CONTEXT, sessionTitle: TEXT, suppressOriginalPrompt: FLAG },
  UserPromptExpansion: { ...CONTEXT, suppressOriginalPrompt: FLAG },
  SessionStart: {
    ...CONTEXT,
    initialUserMessage: TEXT,
    sessionTitle: TEXT,
    watchPaths: TEXTS,
    reloadSkills: FLAG,
  },
  Setup: CONTEXT,
  Stop: CONTEXT,
  SubagentStart: CONTEXT,
  SubagentStop: CONTEXT,
  Notification: CONTEXT,
  PreModelSwitch: { permissionDecision: oneOf('allow', 'deny', 'ask'), permissionDecisionReason: TEXT },
  PostModelSwitch: CONTEXT,
  CwdChanged: { watchPaths: TEXTS },
  FileChanged: { watchPaths: TEXTS },
  MessageDisplay: { displayContent: TEXT },
  Elicitation: { action: oneOf('accept', 'decline', 'cancel'), content: OBJECT },
  ElicitationResult: { action: oneOf('accept', 'decline', 'cancel'), content: OBJECT },
  WorktreeCreate: { worktreePath: TEXT },
};

/** A first line of `{"async": true}` sends the hook to the background, whatever it prints or exits with later. */
export function goesToBackground(stdout: string): boolean {
  const [first = ''] = stdout.split('\n', 1);
  return first.includes('"async"') && fieldsOf(tryJson(first)).async === true;
}

export function readStdout(event: string, stdout: string): Stdout {
  const text = stdout.trim();
  const top = text.startsWith('{') ? tryJson(text) : undefined;
  if (goesToBackground(stdout) || fieldsOf(top).async === true) {
    return {
      kind: 'reply',
      top: {},
      specific: {},
      ...(looksLikeReply(text) && { discarded: '"async": true makes it ignore the rest' }),
    };
  }
  if (!isFields(top)) return readNonJson(text);
  const invalid = misfit(top, TOP) ?? specificMisfit(top.hookSpecificOutput);
  if (invalid) return { kind: 'invalid', discarded: `${invalid}, which voids the whole reply` };
  const specific = fieldsOf(top.hookSpecificOutput);
  if (top.hookSpecificOutput === undefined || specific.hookEventName === event)
    return { kind: 'reply', top, specific };
  const discarded = `hookEventName is ${JSON.stringify(specific.hookEventName)}, but the event is ${event}`;
  return top.decision === 'block'
    ? { kind: 'reply', top, specific: {}, discarded }
    : { kind: 'misaddressed', discarded };
}

function readNonJson(text: string): Stdout {
  const discarded = buriedReply(text);
  if (!text.startsWith('{') || !text.endsWith('}')) {
    const cutOff = text.startsWith('{') && looksLikeReply(text);
    return { kind: 'plain', discarded: discarded ?? (cutOff ? 'it is not valid JSON' : undefined) };
  }
  if (looksLikeReply(text))
    return {
      kind: 'malformed',
      discarded: discarded ? 'stdout holds more than one JSON value' : 'it is not valid JSON',
    };
  return { kind: text.split('\n').every((line) => isFields(tryJson(line))) ? 'plain' : 'malformed' };
}

function specificMisfit(specific: unknown): string | undefined {
  if (!isFields(specific)) return undefined;
  const { hookEventName: name, decision } = specific;
  if (name === undefined) return 'hookSpecificOutput.hookEventName is missing';
  const shape = lookUp(SPECIFIC, name);
  if (!shape) return `${JSON.stringify(name)} is no event that takes a hookSpecificOutput`;
  if (name !== 'PermissionRequest') return misfit(specific, shape, 'hookSpecificOutput.');
  const behavior = { behavior: oneOf('allow', 'deny'), ...lookUp(BEHAVIORS, fieldsOf(decision).behavior) };
  return (
    misfit(specific, shape, 'hookSpecificOutput.', ['decision']) ??
    misfit(fieldsOf(decision), behavior, 'hookSpecificOutput.decision.', ['behavior'])
  );
}
