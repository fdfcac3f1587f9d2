// Whether a tool call is the one that a test or an intercept describes.
import { join, relative, resolve } from 'node:path';
import type { ToolCall } from '../agents/cli.js';
import { toolFields } from '../agents/tools.js';
import { fieldsOf, isFields, stringsIn, type Fields, textOf } from '../base/fields.js';
import { isWithin } from '../base/paths.js';
import { escapeRegex } from '../base/regex.js';
import { didYouMean } from '../base/spelling.js';
import { PLACES } from '../sandbox/spec.js';

/** Text or a RegExp to find in any argument; the arguments by subset, where a RegExp tests a string; or a test of them all. */
export type InputTest =
  string | RegExp | Record<string, unknown> | ((input: Record<string, unknown>) => boolean);

const PATHS = ['file_path', 'notebook_path', 'path'];

export function isCall(call: Pick<ToolCall, 'name' | 'input'>, name: string, input: InputTest): boolean {
  if (call.name !== name) return false;
  if (typeof input === 'string' || input instanceof RegExp)
    return stringsIn(call.input).some((text) => holds(text, input));
  const answer: unknown =
    typeof input === 'function'
      ? input(call.input)
      : contains(call.input, input) || contains(withFullPaths(call.input), withFullPaths(input));
  if (answer instanceof Promise) throw new TypeError('a test of the arguments cannot be async');
  return Boolean(answer);
}

export function holds(text: string, wanted: string | RegExp): boolean {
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

/** The model may spell one file in many ways. `project` is where the working directory really is. */
export function withFullPaths(input: Fields, project: string = PLACES.project): Fields {
  const full = (path: string): string => {
    const resolved = resolve(project, path);
    return isWithin(resolved, project) ? join(PLACES.project, relative(project, resolved)) : resolved;
  };
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [
      key,
      PATHS.includes(key) && typeof value === 'string' ? full(value) : value,
    ]),
  );
}

/** A subset that names an argument which the tool lacks fits no call. */
export function unknownArgument(tool: string, input: unknown): { name: string; hint?: string } | undefined {
  const fields = toolFields(tool);
  if (!fields) return undefined;
  const known = [...Object.keys(fields.always), ...fields.sometimes];
  const name = Object.keys(fieldsOf(input)).find((key) => !known.includes(key));
  return name === undefined ? undefined : { name, hint: didYouMean(name, known) };
}

/** Whether a call escapes a subset only because it has more text around one of the subset's strings. */
export function isNearly(call: Pick<ToolCall, 'name' | 'input'>, name: string, input: InputTest): boolean {
  const loose = (value: unknown): unknown => {
    const words = textOf(value).match(/\S+/g);
    if (words) return new RegExp(words.map(escapeRegex).join('\\s+'));
    return isFields(value) && !(value instanceof RegExp)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, loose(item)]))
      : value;
  };
  if (!isFields(input) || input instanceof RegExp || isCall(call, name, input)) return false;
  return isCall(call, name, fieldsOf(loose(input)));
}
