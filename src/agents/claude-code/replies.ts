// What Claude Code does with a reply.
import { fieldsOf, isFields, lookUp, stringsIn, textOf, type Fields } from '../../base/fields.js';
import { FLAG, TEXT, misfit, type Shape } from '../../base/shape.js';
import { misplaced } from '../intent.js';
import { type Decision, type Outcome, type Reply, headAndTail, told, unawaited } from '../reply.js';
import { resultText } from '../stream.js';
import { goesToBackground, readStdout, type Stdout } from './stdout.js';

interface EventRules {
  /** What exit 2 or a blocking reply comes to. Absent: nothing. */
  block?: 'block' | 'halt';
  /** A block's reason goes to the model; otherwise a block leaves no request to carry any text. */
  tellsModel?: boolean;
  /** A block stops only its own action, and nobody is told why. */
  isSilent?: boolean;
  /** What blocks without `onFailure`: any failure, or a timeout. */
  blocksOn?: 'failure' | 'timeout';
  /** It reads permissionDecision, and with nobody to ask. */
  takesPermission?: boolean;
  /** What `continue: false` comes to. It outranks a block, except where the block stops a tool. Absent: it is ignored. */
  discontinue?: Decision;
  takesContext?: boolean;
  takesPlainStdout?: boolean;
}

const FEEDBACK: EventRules = { block: 'block', tellsModel: true };
const PROMPT: EventRules = {
  block: 'block',
  discontinue: 'block',
  takesContext: true,
  takesPlainStdout: true,
};
const STOP: EventRules = { ...FEEDBACK, discontinue: 'none', takesContext: true };

const SILENT: EventRules = { block: 'block', isSilent: true };
const WATCHED =
  'SessionEnd Setup PostCompact StopFailure PermissionDenied InstructionsLoaded CwdChanged FileChanged MessageDisplay Notification DirectoryAdded';

const RULES: Record<string, EventRules> = {
  PreToolUse: { ...FEEDBACK, discontinue: 'halt', takesContext: true },
  PermissionRequest: FEEDBACK,
  PostToolUse: { ...FEEDBACK, discontinue: 'halt', takesContext: true },
  PostToolUseFailure: { ...FEEDBACK, takesContext: true },
  PostToolBatch: { block: 'halt', discontinue: 'halt', takesContext: true },
  UserPromptSubmit: PROMPT,
  UserPromptExpansion: PROMPT,
  SessionStart: { takesContext: true, takesPlainStdout: true },
  SubagentStart: { takesContext: true },
  Stop: STOP,
  SubagentStop: STOP,
  PreCompact: FEEDBACK,
  TaskCompleted: FEEDBACK,
  TaskCreated: FEEDBACK,
  PreSkillShellCommand: { ...FEEDBACK, discontinue: 'block', takesPermission: true },
  PreModelSwitch: { ...FEEDBACK, blocksOn: 'timeout', takesPermission: true },
  PostModelSwitch: { takesContext: true, takesPlainStdout: true },
  ConfigChange: SILENT,
  Elicitation: SILENT,
  ElicitationResult: SILENT,
  WorktreeCreate: { ...FEEDBACK, blocksOn: 'failure' },
  WorktreeRemove: { ...SILENT, blocksOn: 'failure' },
  ...Object.fromEntries(WATCHED.split(' ').map((event) => [event, {}])),
};

const ENDS_IN_PATH = /(?:^|\n)(?:[/.~].*|\S+)$/;
const WHOLE_CONTEXT = 10_000;
const CONTEXT_PREVIEW = 2000;
const WHOLE_REASON = 50_000;

interface Verdict {
  decision: Decision;
  why: string;
  reason?: string;
  endsRun?: boolean;
  dropsContext?: boolean;
}

export function canBlock(event: string): boolean {
  return lookUp(RULES, event)?.block !== undefined;
}

export function judge(event: string, given: Reply): Outcome | undefined {
  const rules = lookUp(RULES, event);
  if (!rules) return undefined;
  const blocksOnFailure =
    given.blocksOnFailure || rules.blocksOn === 'failure' || (given.timedOut && rules.blocksOn === 'timeout');
  const reply = { ...given, blocksOnFailure, ...(given.timedOut && { stdout: '', stderr: '' }) };
  if (reply.inBackground) return judgeInBackground(event, rules, reply);
  const stdout = readStdout(event, reply.stdout);
  const { top, specific } = stdout.kind === 'reply' ? stdout : { top: {}, specific: {} };
  const context = rules.takesContext ? textOf(fieldsOf(specific).additionalContext) : '';
  const verdict = underEventRules(event, rules, askedFor(event, reply, stdout, context), top);
  const { decision, reason = '', endsRun, dropsContext } = verdict;

  const plain =
    rules.takesPlainStdout && stdout.kind === 'plain' && reply.code === 0 ? reply.stdout.trim() : '';
  const output = replacedOutput(event, specific, reply.tool || 'Bash');
  const texts = [
    shortReason(event, reason),
    dropsContext ? '' : preview(context),
    preview(plain),
    ...output.texts,
  ];
  if (event.endsWith('Compact') && decision === 'none') texts.push(commandEcho(reply, stdout));
  if (event === 'PreModelSwitch' && decision === 'none' && (reply.code !== 0 || stdout.kind === 'invalid'))
    texts.push(commandEcho(reply, stdout));
  const discarded =
    stdout.discarded ?? output.ignored ?? misplaced(top, event, { decision, context: context !== '' });
  const updatedInput = replacedInput(event, specific);
  const long = [context, plain].find((text) => text.length > WHOLE_CONTEXT);
  return {
    decision,
    why: decision === 'none' && discarded ? `the JSON is ignored: ${discarded}` : verdict.why,
    modelSees: endsRun ? [] : texts.filter((text) => text !== ''),
    ...(discarded && !(endsRun && !stdout.discarded) && { discarded }),
    ...(decision === 'block' &&
      !endsRun &&
      !rules.isSilent &&
      !rules.blocksOn &&
      reason === '' &&
      context === '' && { unexplained: true }),
    ...(long && !endsRun && !dropsContext && { cut: { from: long.length, to: preview(long).length } }),
    ...(endsRun && rules.discontinue === 'none' && { overrules: 'all' as const }),
    ...(updatedInput && decision !== 'block' && { updatedInput }),
  };
}

// With a later request the model gets the context and the systemMessage, also from a line among others, and never plain text.
function judgeInBackground(event: string, rules: EventRules, { code, stdout, stderr }: Reply): Outcome {
  const read = [stdout, ...stdout.split('\n', 1000)].map((text) => readStdout(event, text));
  const reply = read.find((each) => each.kind === 'reply');
  const reason = code === 2 && /^(?:P(?:re|ost)Tool|Stop)/.test(event) ? stderr.trim() : '';
  const texts = rules.takesContext
    ? told(reply?.specific.additionalContext, reply?.top.systemMessage, reason)
    : [];
  const discarded = reply
    ? misplaced(reply.top, event, { decision: 'block', context: texts.length > 0 })
    : read[0]?.discarded;
  // After a tool, feeding the reason back is all that a block does.
  return reason && event.startsWith('PostToolUse')
    ? { decision: 'block', why: 'it exited 2', modelSees: texts }
    : unawaited(texts, discarded);
}

// Valid JSON counts whatever the exit code, and a block from either outranks anything else.
function askedFor(event: string, reply: Reply, stdout: Stdout, context: string): Verdict {
  if (goesToBackground(reply.stdout) && !reply.blocksOnFailure)
    return { decision: 'none', why: 'its first line says "async": true, so nothing waits for its verdict' };
  const json = stdout.kind === 'reply' ? jsonVerdict(event, stdout.top, stdout.specific) : undefined;
  if (json?.decision === 'block') return json;
  if (
    event === 'WorktreeCreate' &&
    reply.code === 0 &&
    (stdout.kind !== 'plain' || !ENDS_IN_PATH.test(reply.stdout.trim()))
  )
    return { decision: 'block', why: 'the last line of its stdout is no path', reason: reply.stdout.trim() };
  const stderr = reply.stderr.trim();
  const isStop = lookUp(RULES, event) === STOP;
  if (reply.code === 2 && event !== 'PermissionRequest') {
    if (isStop && reply.stdout.trim() === '' && /no such file|can't open/i.test(stderr)) {
      return {
        decision: 'none',
        why: `on ${event}, exit 2 with "no such file" or "can't open" on stderr is taken for a missing script`,
      };
    }
    return { decision: 'block', why: 'it exited 2', reason: stdout.kind === 'misaddressed' ? '' : stderr };
  }
  const failed = reply.code !== 0 || !['plain', 'reply'].includes(stdout.kind);
  if (failed && reply.blocksOnFailure && !isStop) {
    const why = lookUp(RULES, event)?.blocksOn
      ? `it failed, which blocks on ${event}`
      : 'it failed, and is registered with onFailure: "block"';
    return { decision: 'block', why, reason: stderr, dropsContext: true };
  }
  if (json) return json;
  if (isStop && context)
    return { decision: 'block', why: `on ${event}, additionalContext makes the model go on` };
  if (reply.timedOut) return { decision: 'none', why: 'a timeout discards what was printed' };
  if (reply.code === 0) return { decision: 'none', why: 'it exited 0 with no verdict in JSON' };
  const blocks =
    event === 'PermissionRequest' ? 'only decision.behavior in JSON counts here' : 'only exit 2 blocks';
  return {
    decision: 'none',
    why: `exit ${reply.code ?? 'by a signal'} is an error that does not block; ${blocks}`,
  };
}

function jsonVerdict(event: string, top: Fields, specific: Fields): Verdict | undefined {
  if (event === 'PermissionRequest') {
    const { behavior, message, interrupt } = fieldsOf(specific.decision);
    if (behavior === undefined) return undefined;
    const why = `decision.behavior is ${JSON.stringify(behavior)}`;
    return behavior === 'allow'
      ? { decision: 'allow', why }
      : { decision: 'block', why, reason: textOf(message), endsRun: interrupt === true };
  }
  if (event === 'WorktreeRemove') return undefined;
  if (event.startsWith('Elicitation') && specific.action === 'decline')
    return { decision: 'block', why: 'action is "decline"' };
  const { takesPermission } = lookUp(RULES, event) ?? {};
  const permission = event === 'PreToolUse' || takesPermission ? specific.permissionDecision : undefined;
  const why = `permissionDecision is ${JSON.stringify(permission)}`;
  const reason = textOf(specific.permissionDecisionReason);
  if (permission === 'deny') return { decision: 'block', why, reason: reason || textOf(top.reason) };
  if (top.decision === 'block')
    return { decision: 'block', why: 'decision is "block"', reason: textOf(top.reason) };
  if (takesPermission && (permission === 'ask' || permission === 'defer'))
    return { decision: 'block', why, reason };
  if (permission === 'ask') return { decision: 'ask', why, reason };
  if (permission === 'allow') return { decision: 'allow', why };
  if (permission === 'defer') return { decision: 'defer', why, endsRun: true };
  return event === 'PreToolUse' && top.decision === 'approve'
    ? { decision: 'allow', why: 'decision is "approve"' }
    : undefined;
}

function underEventRules(event: string, rules: EventRules, asked: Verdict, top: Fields): Verdict {
  if (top.continue === false && rules.discontinue) {
    const stopsTool = event === 'PreToolUse' && !['none', 'allow'].includes(asked.decision);
    if (stopsTool) return { ...asked, endsRun: true };
    const effect = event === 'PreToolUse' ? 'ends the run, but only after the tool has run' : 'ends the run';
    return { decision: rules.discontinue, why: `continue: false ${effect}`, endsRun: true };
  }
  if (!rules.block) return { decision: 'none', why: `nothing blocks on ${event}` };
  if (asked.decision !== 'block' || rules.tellsModel) return asked;
  if (rules.isSilent) return { ...asked, reason: '' };
  return {
    decision: rules.block,
    why: `${asked.why}, which on ${event} ends the run before the model is called`,
    endsRun: true,
  };
}

function replacedInput(event: string, specific: Fields): Fields | undefined {
  const input =
    event === 'PermissionRequest'
      ? fieldsOf(specific.decision).updatedInput
      : event === 'PreToolUse' && specific.updatedInput;
  return isFields(input) ? input : undefined;
}

const BASH_OUTPUT: Shape = { stdout: TEXT, stderr: TEXT, interrupted: FLAG };

// For a built-in tool it counts only in the tool's own shape, which is never a bare string. An MCP tool takes any.
function replacedOutput(
  event: string,
  specific: Fields,
  tool: string,
): { texts: string[]; ignored?: string } {
  const isMcp = tool.startsWith('mcp__');
  const output = specific.updatedToolOutput ?? specific.updatedMCPToolOutput;
  if (event !== 'PostToolUse' || output === undefined) return { texts: [] };
  if (isMcp) return { texts: [resultText(output)] };
  const shape = tool === 'Bash' ? BASH_OUTPUT : {};
  const cause =
    specific.updatedToolOutput === undefined
      ? 'updatedMCPToolOutput is only for MCP tools'
      : isFields(output)
        ? misfit(output, shape, 'updatedToolOutput.', Object.keys(shape))
        : `updatedToolOutput must be an object like the tool_response of ${tool}`;
  return cause
    ? { texts: [], ignored: `${cause}, so the model reads the tool's own output` }
    : { texts: stringsIn(output) };
}

// /compact and /model report a hook's output, or its failure, in the next request.
function commandEcho({ code, stdout, stderr }: Reply, { kind }: Stdout): string {
  if (kind === 'invalid' || kind === 'misaddressed') return stdout.trim();
  if (kind === 'malformed' || goesToBackground(stdout)) return '';
  return code === 0 ? stdout.trim().slice(0, WHOLE_CONTEXT) : stderr.trim();
}

// A preview ends with a whole line, if one ends in its second half.
function preview(text: string): string {
  if (text.length <= WHOLE_CONTEXT) return text;
  const end = text.lastIndexOf('\n', CONTEXT_PREVIEW - 1);
  return text.slice(0, end > CONTEXT_PREVIEW / 2 ? end : CONTEXT_PREVIEW);
}

function shortReason(event: string, text: string): string {
  const whole = event === 'TaskCreated' ? WHOLE_CONTEXT + 1000 : WHOLE_REASON;
  if (event === 'PreSkillShellCommand' && text.length > WHOLE_CONTEXT) return text.slice(0, 499);
  if (text.length <= whole) return text;
  return event === 'TaskCompleted'
    ? preview(text)
    : headAndTail(text, event === 'TaskCreated' ? 5000 : whole / 2);
}
