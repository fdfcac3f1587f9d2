// The findings that one call of a hook can show, at no further cost.
import { stops, type Agent, type Outcome } from '../agents/agent.js';
import { findStandIns } from '../agents/stand-ins.js';
import { fieldsOf, isFields, textOf, tryJson, type Fields } from '../base/fields.js';
import { quoted } from '../base/quoting.js';
import { respelt } from '../base/spelling.js';
import type { Expected } from '../corpus/formats.js';
import type { Note } from './finding.js';
import { missingDependency } from './missing-dependency.js';

/** One call that ran to its end. */
export interface FinishedCall {
  agent: Agent;
  event: string | undefined;
  input: Fields | undefined;
  expected: Expected | undefined;
  code: number;
  stdout: string;
  stderr: string;
  /** Undefined without a known and measured event. */
  outcome: Outcome | undefined;
  lingering: boolean;
  async: boolean;
  onSockets: boolean;
  /** The commands that the case hides. */
  hidden: string[];
  /** The text of a file of the hook's own code, by the name that its interpreter prints. */
  sourceOf: (file: string) => string | undefined;
}

const RULES = [
  exitDoesNotBlock,
  replyIgnored,
  haltTakenForDeny,
  messageLost,
  unrealisticInput,
  stdioIsSocket,
  missingDependency,
  lingeringProcess,
];

export function judgeRun(finished: FinishedCall): Note[] {
  return RULES.flatMap((rule) => rule(finished) ?? []);
}

function exitDoesNotBlock({ agent, event, code, outcome, expected, async }: FinishedCall): Note | undefined {
  if (code === 0 || !event || !agent.canBlock(event) || async || expected?.decision === 'none')
    return undefined;
  if (outcome?.decision !== 'none' && outcome?.decision !== 'allow') return undefined;
  const how =
    event === 'PermissionRequest'
      ? 'Print a decision with "behavior": "deny".'
      : 'To block, exit 2 with the reason on stderr.';
  return {
    id: 'exit-does-not-block',
    message: `It exits ${code} on ${event}, and ${agent.title} carries on: ${outcome.why}.`,
    fix: `${how} If carrying on is intended, state "decision": "none" in the case.`,
  };
}

function replyIgnored({ agent, event = '', outcome, stderr }: FinishedCall): Note | undefined {
  const meant =
    outcome?.decision === 'none' && stderr.startsWith('{')
      ? agent.judge(event, { code: 0, stdout: stderr, stderr: '' })
      : undefined;
  const discarded =
    outcome?.discarded ?? (stops(meant?.decision) ? 'it is on stderr, and only stdout is read' : undefined);
  if (!discarded) return undefined;
  return {
    id: 'reply-ignored',
    message: `${agent.title} discards its JSON: ${discarded}.`,
    fix: `Exit 0 and print one JSON object and nothing else, such as ${JSON.stringify(exampleReply(agent, event))}`,
  };
}

function exampleReply(agent: Agent, hookEventName: string): Fields {
  const nested = (fields: Fields): Fields => ({ hookSpecificOutput: { hookEventName, ...fields } });
  if (hookEventName === 'PreToolUse')
    return nested({ permissionDecision: 'deny', permissionDecisionReason: '…' });
  if (hookEventName === 'PermissionRequest') return nested({ decision: { behavior: 'deny', message: '…' } });
  return agent.canBlock(hookEventName)
    ? { decision: 'block', reason: '…' }
    : nested({ additionalContext: '…' });
}

function haltTakenForDeny({ agent, event, outcome, expected }: FinishedCall): Note | undefined {
  if (event !== 'PreToolUse' || outcome?.decision !== 'halt' || expected?.decision === 'halt')
    return undefined;
  return {
    id: 'reply-ignored',
    message: `"continue": false is no deny: ${agent.title} runs the tool, and ends the run only then.`,
    fix: 'Add "permissionDecision": "deny". If the tool is meant to run, state "decision": "halt" in the case.',
  };
}

function messageLost({ outcome, stdout, stderr }: FinishedCall): Note | undefined {
  if (!outcome?.unexplained) return undefined;
  const json = tryJson(stdout.trim());
  const reasonIn = (fields: Fields): string => textOf(fields.reason ?? fields.message ?? fields.error);
  const onStdout = isFields(json)
    ? reasonIn(json) || reasonIn(fieldsOf(json.hookSpecificOutput))
    : stdout.trim();
  const lost = onStdout || stderr.trim();
  if (lost === '') return undefined;
  return {
    id: 'message-lost',
    message: `It blocks, but the model is not told why: ${quoted(lost)} is on ${onStdout ? 'stdout' : 'stderr'}, which the agent drops here.`,
    fix: 'With exit 2, write the reason to stderr (>&2). With JSON, put it in "permissionDecisionReason" on PreToolUse and "reason" elsewhere.',
  };
}

function unrealisticInput({ agent, event, input }: FinishedCall): Note | undefined {
  const standIns = input ? findStandIns(event, input) : [];
  const pairs = standIns.map(
    ({ parent, given, real }) => `"${parent && `${parent}.`}${given}" and no "${real}"`,
  );
  for (const [given, known] of [
    [input?.hook_event_name, agent.events],
    [input?.tool_name, agent.tools],
  ] as const) {
    const real = respelt(given, known);
    if (real) pairs.push(`${JSON.stringify(given)} for "${real}"`);
  }
  if (pairs.length === 0) return undefined;
  return {
    id: 'unrealistic-input',
    message: `No real ${event} input is like this one: it has ${pairs.join(', ')}.`,
    fix: 'Use the real names in the case and in the hook. If the event is another, add "hook_event_name".',
  };
}

function stdioIsSocket({ stderr, onSockets }: FinishedCall): Note | undefined {
  if (!onSockets || !/No such device or address|ENXIO/i.test(stderr)) return undefined;
  const [path] = /\/dev\/(?:std(?:in|out|err)|fd\/[012])\b|\/proc\/\w+\/fd\/[012]\b/.exec(stderr) ?? [];
  return path === undefined ? undefined : socketNote(`Opening ${path} failed`);
}

export function socketNote(what: string): Note {
  return {
    id: 'stdio-is-socket',
    message: `${what}. Claude Code gives a hook sockets, which cannot be opened as /dev/stdin or /dev/stderr.`,
    fix: 'Read with plain `cat` or readFileSync(0), and write errors with >&2.',
  };
}

function lingeringProcess({ lingering, async }: FinishedCall): Note | undefined {
  if (!lingering || async) return undefined;
  return {
    id: 'lingering-process',
    message: 'A child process still holds its output after it exits, which can keep the agent waiting.',
    fix: 'Start background work with `>/dev/null 2>&1 &`, or register the hook with "async": true.',
  };
}
