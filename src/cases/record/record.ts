// Turns what a hook did into an expectation.
import { isUtf8 } from 'node:buffer';
import { stops } from '../../agents/reply.js';
import { isFields, tryJson, fieldsOf, lookUp } from '../../base/fields.js';
import type { Expected } from '../../corpus/formats.js';
import { withoutTrailingNewlines } from '../../match/pattern.js';
import type { Observed } from '../../play/expectations.js';
import { isUnheeded } from '../../play/result.js';
import type { PlannedCall } from '../../play/step.js';
import { CACHES } from '../../play/writes.js';
import { withoutTimes, passingAt, isTrouble } from './accidents.js';

const LONGEST_EXACT = 4000;
const LONGEST_PREFIX = 100;
const DEEPEST = 100;

/** What a hook did in one run. */
export interface Recording {
  code: number;
  decision: Expected['decision'];
  stdout: Buffer;
  stderr: Buffer;
  modelSees: string;
  /** A reply on this event could also replace the tool's input, and this one does not. */
  leavesInput: boolean;
  /** Each file that it wrote, with its contents, unless it is new and long. */
  written: Map<string, Buffer | undefined>;
  deleted: string[];
}

export function record(observed: Observed, planned: PlannedCall): Recording {
  const { code, stdout, stderr, outcome, before, files } = observed;
  const after = files.fingerprints();
  const written = [...after]
    .filter(([path, print]) => before.get(path) !== print && files.stat(path)?.kind === 'file')
    .filter(
      ([path]) =>
        !CACHES.test(path) && !/venv\b|node_modules\/|\.lock$/.test(path) && !/[*?[\]{}()!\\]/.test(path),
    )
    .slice(0, 10);
  const contentOf = (path: string): Buffer | undefined => {
    const content = files.read(path);
    return before.has(path) || content.length <= LONGEST_EXACT ? content : undefined;
  };
  return {
    code,
    decision: recordDecision(observed, planned),
    stdout,
    stderr,
    modelSees: outcome?.modelSees.join('\n') ?? '',
    leavesInput:
      planned.event === 'PreToolUse' && !stops(outcome?.decision) && !stdout.includes('updatedInput'),
    written: new Map(written.map(([path]) => [withoutTimes(path), contentOf(path)])),
    deleted: [...before.keys()]
      .filter((path) => !after.has(path) && !CACHES.test(path) && /^[\w~./-]+$/.test(path))
      .slice(0, 10),
  };
}

/** What two runs agree on, without what will be different another day. */
export function expectationOf(a: Recording, b: Recording): Expected {
  const [json, other] = [replyOf(a.stdout), replyOf(b.stdout)];
  const subset = isFields(json) ? steadyJson(json, other) : {};
  const files = [...a.written].flatMap(([path, content]) => {
    const again = b.written.get(path);
    return b.written.has(path)
      ? [[path, (content && again && !path.includes('*') ? steadyText(content, again) : undefined) ?? true]]
      : [];
  });
  const gone = a.deleted.flatMap((path) => (b.deleted.includes(path) ? [[path, false]] : []));
  return {
    exit_code: a.code,
    decision: a.decision,
    ...(a.modelSees !== '' && { model_sees: steadyText(Buffer.from(a.modelSees), Buffer.from(b.modelSees)) }),
    // Any object holds an empty one.
    ...(Object.keys(fieldsOf(subset)).length > 0
      ? { stdout_json: subset, ...(a.leavesInput && { stdout_not_pattern: '~updatedInput' }) }
      : { stdout_pattern: steadyText(a.stdout, b.stdout) }),
    stderr_pattern: steadyText(a.stderr, b.stderr),
    ...(files.length + gone.length > 0 && { files: Object.fromEntries([...files, ...gone]) }),
  };
}

function steadyJson(a: unknown, b: unknown): unknown {
  if (typeof a === 'string')
    return typeof b === 'string' ? steadyText(Buffer.from(a), Buffer.from(b)) : undefined;
  if (Array.isArray(a)) {
    const items =
      Array.isArray(b) && a.length === b.length
        ? a.map((item, index) => steadyJson(item, b[index]))
        : [undefined];
    return items.includes(undefined) ? undefined : items;
  }
  if (!isFields(a)) return a === b && (typeof a !== 'number' || passingAt(`${a}`) < 0) ? a : undefined;
  const entries = Object.entries(a).map(([key, item]) => [
    key,
    /(?:_ms|Ms|duration|elapsed)$/.test(key) ? undefined : steadyJson(item, lookUp(fieldsOf(b), key)),
  ]);
  return isFields(b) ? Object.fromEntries(entries.filter(([, item]) => item !== undefined)) : undefined;
}

// The whole text if it is steady, and otherwise the longest start of a line that is.
function steadyText(a: Buffer, b: Buffer): string | undefined {
  if (a.equals(b) && passingAt(a.toString()) < 0) return recordText(a);
  const [lines = [], others = []] = [a, b].map((text) => text.toString().split('\n', 200));
  const starts = lines.map((line, index) => {
    const other = others.includes(line) ? line : (others[index] ?? '');
    let end = passingAt(line) < 0 ? line.length : passingAt(line);
    while (!other.startsWith(line.slice(0, (end = Math.min(end, LONGEST_PREFIX + 1))))) end--;
    // A word that is cut may have begun alike by chance.
    return end === line.length ? line : line.slice(0, end).replace(/[\w:.+-]*$/, '');
  });
  const [start = ''] = starts.toSorted((x, y) => letters(y) - letters(x));
  if (letters(start) > 0) return startingWith(start);
  return [a, b].every((text) => text.toString().trim() !== '') && !isTrouble(a.toString()) ? '~.' : undefined;
}

/** The pattern for the words with which all these texts start, if those say something. */
export function sharedStart([first = '', ...others]: string[]): string | undefined {
  let end = first.split('\n', 1)[0]?.length ?? 0;
  for (const other of others) while (!other.startsWith(first.slice(0, end))) end--;
  const start = first
    .slice(0, end)
    .replace(/[^\s]*$/, '')
    .replace(/(?<=: ).*/, '');
  return letters(start) >= 4 ? startingWith(start) : undefined;
}

function letters(text: string): number {
  return /^[^\0\uFFFD]*/.exec(text)?.[0].match(/\p{L}/gu)?.length ?? 0;
}

/**
 * The decision to record. Stating `none` after a crash or an async hook's verdict, or `halt` before a tool, would
 * silence the finding about it. That is for a person to do.
 */
export function recordDecision(
  { code, outcome, awaited }: Observed,
  { agent, event = '' }: PlannedCall,
): Expected['decision'] {
  const decision = outcome?.decision;
  const silences =
    decision === 'none' ? code !== 0 && agent.canBlock(event) : decision === 'halt' && event === 'PreToolUse';
  return silences || isUnheeded({ outcome, awaited }) ? undefined : decision;
}

/** The text itself, or where that cannot stand as exact text, a regex of how it starts. */
export function recordText(text: Buffer): string {
  const exact = withoutTrailingNewlines(text).toString();
  if (isUtf8(text) && exact.length <= LONGEST_EXACT && !exact.startsWith('~')) return exact;
  return startingWith(exact.replace(/^\n+/, ''), exact);
}

function startingWith(text: string, whole?: string): string {
  const [start = ''] = /^[^\n\0\uFFFD]*/.exec(text) ?? [];
  const prefix = start.slice(0, LONGEST_PREFIX).replace(/\p{Surrogate}$/u, '');
  return `~^${holding(prefix).slice(1)}${prefix === whole ? '$' : ''}`;
}

/** The pattern for a text that holds this one. */
export function holding(text: string): string {
  return `~${text.replace(/\p{Surrogate}$/u, '').replaceAll(/[\\.*+?^${}()|[]/g, '\\$&')}`;
}

export function recordJson(value: unknown): unknown {
  if (typeof value === 'string') return recordText(Buffer.from(value));
  if (Array.isArray(value)) return value.map(recordJson);
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, recordJson(item)]));
}

/** A reply that is nested deeper than a case's file may be is not recorded as JSON. */
export function replyOf(stdout: Buffer): unknown {
  const json = tryJson(stdout.toString());
  return isDeeperThan(DEEPEST, json) ? undefined : json;
}

function isDeeperThan(levels: number, value: unknown): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    (levels === 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item)))
  );
}
