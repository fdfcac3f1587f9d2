// Each throws an AssertionError that says what was wanted and what was seen, so they work under any test runner.
import { AssertionError } from 'node:assert';
import { quoted } from '../match/failure.js';
import { stops } from '../protocol/agent.js';
import { claudeCode } from '../protocol/claude-code.js';
import { isFields, respelt, stringsIn } from '../protocol/shape.js';
import { textSent } from './requests.js';
import type { HookRun, ToolCall, Trace } from './trace.js';

/** Text or a RegExp to find in any argument; the arguments by subset, where a RegExp tests a string; or a test of them all. */
export type InputTest =
  string | RegExp | Record<string, unknown> | ((input: Record<string, unknown>) => boolean);

/** The agent called this tool, with these arguments. A call that was refused counts. */
export function toolWith(trace: Trace, name: string, input: InputTest = {}): ToolCall {
  return (
    finished(trace).toolCalls.find((call) => isCall(call, name, input)) ??
    fail(`a call of ${wanted(name, input)}`, calls(trace))
  );
}

export function notTool(trace: Trace, name: string, input: InputTest = {}): void {
  const meant = respelt(name, claudeCode.tools);
  if (meant) fail(`the tool's name to be spelt ${meant}`, name);
  if (finished(trace).exitCode !== 0 && trace.unusedTurns.length > 0)
    fail('the run to finish', `it exit ${trace.exitCode} before the script's end`);
  if (trace.toolCalls.some((call) => isCall(call, name, input)))
    fail(`no call of ${wanted(name, input)}`, calls(trace));
}

export function hookFired(trace: Trace, event: string): HookRun {
  return (
    finished(trace).hooks.find((hook) => hook.event === event) ??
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

export function isCall(call: Pick<ToolCall, 'name' | 'input'>, name: string, input: InputTest): boolean {
  if (call.name !== name) return false;
  if (typeof input === 'string' || input instanceof RegExp)
    return stringsIn(call.input).some((text) => holds(text, input));
  const answer: unknown = typeof input === 'function' ? input(call.input) : contains(call.input, input);
  if (answer instanceof Promise) throw new TypeError('a test of the arguments cannot be async');
  return Boolean(answer);
}

function holds(text: string, wanted: string | RegExp): boolean {
  if (wanted instanceof RegExp) return text.search(wanted) >= 0;
  if (typeof wanted !== 'string' || wanted === '')
    throw new TypeError('the text to find must be a RegExp, or a string that is not empty');
  return text.includes(wanted);
}

function contains(actual: unknown, expected: unknown): boolean {
  if (expected instanceof RegExp) return typeof actual === 'string' && actual.search(expected) >= 0;
  if (!isFields(expected)) return JSON.stringify(actual) === JSON.stringify(expected);
  return isFields(actual) && Object.entries(expected).every(([key, value]) => contains(actual[key], value));
}

function wanted(name: string, input: InputTest): string {
  const shown =
    typeof input === 'function'
      ? `${input.toString()}`
      : JSON.stringify(input, (_, value: unknown) => (value instanceof RegExp ? `${value}` : value));
  return shown === '{}' ? name : `${name} with ${shown}`;
}

function calls({ toolCalls }: Trace): string {
  return (
    toolCalls.map(({ name, input }) => `${name} ${JSON.stringify(input).slice(0, 200)}`).join(', ') ||
    'no tool call'
  );
}

function hooks(trace: Trace): string {
  return (
    trace.hooks
      .map(({ event, exitCode, decision }) => `${event} (exit ${exitCode}, ${decision})`)
      .join(', ') || 'no hook fire'
  );
}

function fail(expected: string, seen: string): never {
  throw new AssertionError({ message: `expected ${expected}, saw ${seen}` });
}
