import { fieldsOf, tryJson, isFields, type Fields } from '../../base/fields.js';
import { looksLikeReply, buriedReply, misplaced } from '../intent.js';
import { noVerdict, shortened, type Reply, type Outcome, told } from '../reply.js';
import { isCamel } from './translation.js';

// What Copilot CLI does with a reply. It reads stdout at exit 0 and 2, and its fields stand at the top.

const BY_DECISION = ['PostToolUse', 'UserPromptSubmit', 'Stop', 'SubagentStop'];
const BLOCKING = [...BY_DECISION, 'PreToolUse', 'PermissionRequest', 'PostToolUseFailure'];
const TAKES_CONTEXT = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'UserPromptSubmit',
  'SessionStart',
  'SubagentStart',
  'Notification',
];
const WATCHED = ['SessionEnd', 'PreCompact'];
const AFTER_TOOL_CHARACTERS = 10_240;

export function canBlock(event: string): boolean {
  return BLOCKING.includes(event);
}

export function judge(event: string, reply: Reply): Outcome | undefined {
  if (!BLOCKING.includes(event) && !TAKES_CONTEXT.includes(event))
    return WATCHED.includes(event) ? noVerdict(`no reply counts on ${event}`) : undefined;
  const outcome = judgeReply(event, reply);
  const isCut =
    event === 'PostToolUseFailure' ||
    (event === 'PostToolUse' && !/modifiedResult|"block"/.test(reply.stdout));
  return isCut ? shortened(outcome, (text) => text.slice(0, AFTER_TOOL_CHARACTERS)) : outcome;
}

function judgeReply(event: string, reply: Reply): Outcome {
  const { code, stdout, timedOut } = reply;
  if (timedOut) return noVerdict('a timeout discards what was printed');
  const text = stdout
    .split('\n')
    .filter((line) => !line.includes('"progress"') || fieldsOf(tryJson(line)).type !== 'progress')
    .join('\n')
    .trim();
  const isRead = code === 0 || code === 2;
  const json = isRead ? tryJson(text) : undefined;
  const top = fieldsOf(json);
  const outcome =
    event === 'PreToolUse'
      ? beforeTool(top, reply)
      : event === 'PermissionRequest'
        ? onRequest(top, reply)
        : elsewhere(event, top, reply);
  if (outcome.decision !== 'none')
    return {
      ...outcome,
      ...(outcome.decision === 'block' &&
        event !== 'UserPromptSubmit' &&
        outcome.modelSees.length === 0 && { unexplained: true }),
    };
  const isMeant = text.startsWith('{') && looksLikeReply(text);
  const discarded = isFields(json)
    ? lostIn(event, top, outcome)
    : !isRead && isMeant
      ? `JSON does not count at exit ${code}`
      : (buriedReply(text) ?? (isMeant ? 'it is not valid JSON' : undefined));
  return { ...outcome, ...noVerdict(outcome.why, discarded), modelSees: outcome.modelSees };
}

function lostIn(event: string, top: Fields, { modelSees, updatedInput }: Outcome): string | undefined {
  const specific = fieldsOf(top.hookSpecificOutput);
  if (top.decision === 'block' && BY_DECISION.includes(event)) return 'a block needs a reason';
  if (top.continue === false) return 'continue: false has no effect';
  if (event === 'PermissionRequest' && specific.decision) return '"behavior" counts only at the top';
  if ((specific.updatedInput ?? top.updatedInput) && !updatedInput) return 'a new input goes in modifiedArgs';
  return misplaced(top, event, { decision: 'none', context: modelSees.length > 0 });
}

// Only here, and only in PascalCase, does it read hookSpecificOutput, which then has the last word.
function beforeTool(top: Fields, { code, ownEvent }: Reply): Outcome {
  const specific = isCamel(ownEvent) ? {} : fieldsOf(top.hookSpecificOutput);
  const {
    permissionDecision: permission,
    permissionDecisionReason: reason,
    additionalContext: context,
  } = { ...top, ...specific };
  if (code !== 0)
    return {
      decision: 'block',
      why: 'any exit but 0 denies the call',
      modelSees: told(top.permissionDecisionReason, context),
    };
  const why = `permissionDecision is ${JSON.stringify(permission)}`;
  if (permission === 'deny' || permission === 'ask')
    return { decision: permission === 'ask' ? 'ask' : 'block', why, modelSees: told(reason, context) };
  const updatedInput = [specific.updatedInput, top.modifiedArgs].find(isFields);
  return {
    ...(permission === 'allow'
      ? { decision: 'allow', why }
      : noVerdict('it exited 0 with no verdict in JSON')),
    modelSees: told(context),
    ...(updatedInput && { updatedInput }),
  };
}

function onRequest({ behavior, message, interrupt }: Fields, { code }: Reply): Outcome {
  if (code !== 0 || behavior === 'deny')
    return {
      decision: 'block',
      why: code === 0 ? 'behavior is "deny"' : 'any exit but 0 denies the call',
      modelSees: interrupt === true ? [] : told(message),
    };
  return behavior === 'allow'
    ? { decision: 'allow', why: 'behavior is "allow"', modelSees: [], overrules: 'earlier' }
    : noVerdict('it exited 0 with no verdict in JSON');
}

function elsewhere(event: string, top: Fields, { code, stderr }: Reply): Outcome {
  const isPrompt = event === 'UserPromptSubmit';
  if (event === 'PostToolUseFailure' && code === 2 && stderr.trim() !== '')
    return { decision: 'block', why: 'it exited 2 with a reason', modelSees: [stderr.trim()] };
  if (
    top.decision === 'block' &&
    BY_DECISION.includes(event) &&
    typeof top.reason === 'string' &&
    (isPrompt || top.reason !== '')
  )
    return { decision: 'block', why: 'decision is "block"', modelSees: isPrompt ? [] : [top.reason] };
  const replaced = isPrompt
    ? top.modifiedPrompt
    : event === 'SubagentStop'
      ? top.modifiedResponse
      : event === 'PostToolUse' && fieldsOf(top.modifiedResult).textResultForLlm;
  return {
    ...noVerdict(
      code === 0
        ? 'it exited 0 with no verdict in JSON, and plain text is dropped'
        : `exit ${code ?? 'by a signal'} does not block on ${event}`,
    ),
    modelSees: told(replaced, TAKES_CONTEXT.includes(event) && top.additionalContext),
    ...(top.decision === 'allow' && (isPrompt || event === 'Stop') && { overrules: 'earlier' as const }),
  };
}
