// Each throws an AssertionError that says what was wanted and what was seen, so they work under any test runner.
import { AssertionError } from 'node:assert';
import type { HookRun, ToolCall } from '../agents/cli.js';
import { DEFAULT_AGENT } from '../agents/lookup.js';
import { stops } from '../agents/reply.js';
import { quoted } from '../base/quoting.js';
import { nearestWithin, respelt } from '../base/spelling.js';
import { isNearly, holds, isCall, unknownArgument, type InputTest } from './call-test.js';
import { textSent } from './requests.js';
import type { Trace } from './trace.js';

/** The agent called this tool, with these arguments. A call that was refused counts. */
export function toolWith(trace: Trace, name: string, input: InputTest = {}): ToolCall {
  return (
    finished(trace).toolCalls.find((call) => isCall(call, name, input)) ??
    fail(`a call of ${wanted(name, input)}`, calls(trace))
  );
}

/** The agent made no such call, nor one that only adds to a string of `input`. A misspelt tool or argument fails, since it would pass whatever happened. */
export function notTool(trace: Trace, name: string, input: InputTest = {}): void {
  if (typeof name !== 'string' || name === '') throw new TypeError('notTool needs the name of a tool');
  const meant = respelt(name, DEFAULT_AGENT.tools) ?? misspeltTool(name);
  if (meant) fail(`the tool's name to be spelt ${meant}`, name, Misuse);
  const unknown = unknownArgument(name, input);
  if (unknown && !trace.toolCalls.some((call) => call.name === name && unknown.name in call.input))
    fail(`an argument that ${name} has`, unknown.name, Misuse);
  if (finished(trace).exitCode !== 0 && trace.unusedTurns.length > 0)
    fail('the run to finish', `it exit ${trace.exitCode} before the script's end`);
  if (trace.toolCalls.some((call) => isCall(call, name, input)))
    fail(`no call of ${wanted(name, input)}`, calls(trace));
  const near = trace.toolCalls.filter((call) => isNearly(call, name, input));
  if (near.length > 0)
    fail(
      `no call of ${wanted(name, input)}`,
      `${calls({ toolCalls: near })}, which holds it. To mean the whole argument, give a RegExp with ^ and $`,
    );
}

// A name that is far from every known one may be a newer tool's.
function misspeltTool(name: string): string | undefined {
  const { tools } = DEFAULT_AGENT;
  if (tools.includes(name)) return undefined;
  const lowered = tools.map((tool) => tool.toLowerCase());
  const nearest = nearestWithin(2, name.toLowerCase(), lowered);
  return tools.find((tool) => tool.toLowerCase() === nearest);
}

/** A hook on this event ran. One whose script could not be started does not count. */
export function hookFired(trace: Trace, event: string): HookRun {
  return (
    finished(trace).hooks.find((hook) => hook.event === event && !hook.notStarted) ??
    fail(`a ${event} hook to fire`, hooks(trace))
  );
}

/** A hook on this event decided `block` or `ask`. */
export function hookBlocked(trace: Trace, event = 'PreToolUse'): HookRun {
  return (
    finished(trace).hooks.find((hook) => hook.event === event && stops(hook.decision ?? undefined)) ??
    fail(`a ${event} hook to block`, hooks(trace))
  );
}

export function skillResolved(trace: Trace, skill: string): ToolCall {
  const attempts = finished(trace).toolCalls.filter(({ name }) => name === 'Skill');
  const seen = attempts.map(({ input, resultText }) => `${String(input.skill)}: ${quoted(resultText)}`);
  return (
    attempts.find(({ input, isError }) => input.skill === skill && !isError) ??
    fail(`the skill ${skill} to resolve`, seen.join(', ') || 'no Skill call')
  );
}

/** This text was in a request to the model. */
export function modelSaw(trace: Trace, text: string | RegExp): void {
  const sent = textSent(finished(trace));
  if (holds(sent, text)) return;
  fail(
    `the model to see ${typeof text === 'string' ? JSON.stringify(text) : text}`,
    `${trace.modelRequests.length} requests without it; ${hooks(trace)}`,
  );
}

// What did not happen before a timeout proves nothing.
function finished(trace: Trace): Trace {
  return trace.timedOut ? fail('the run to finish', 'it time out') : trace;
}

function wanted(name: string, input: InputTest): string {
  const shown =
    typeof input === 'function'
      ? `${input.toString()}`
      : JSON.stringify(input, (_, value: unknown) => (value instanceof RegExp ? `${value}` : value));
  return shown === '{}' ? name : `${name} with ${shown}`;
}

function calls({ toolCalls }: Pick<Trace, 'toolCalls'>): string {
  return (
    toolCalls.map(({ name, input }) => `${name} ${JSON.stringify(input).slice(0, 200)}`).join(', ') ||
    'no tool call'
  );
}

function hooks(trace: Trace): string {
  return (
    trace.hooks
      .map(
        ({ event, exitCode, decision, notStarted }) =>
          `${event} (exit ${exitCode}, ${notStarted ?? decision})`,
      )
      .join(', ') || 'no hook fire'
  );
}

// A mistake in the test itself, which is neither true nor false.
class Misuse extends AssertionError {}

function fail(expected: string, seen: string, Failure = AssertionError): never {
  throw new Failure({ message: `expected ${expected}, saw ${seen}` });
}

/** Any of these assertions as a boolean, as in `passes(() => toolWith(trace, 'Bash'))`. */
export function passes(assertion: () => unknown): boolean {
  try {
    assertion();
    return true;
  } catch (error) {
    if (error instanceof AssertionError && !(error instanceof Misuse)) return false;
    throw error;
  }
}
