// Turns what a hook did into an expectation.
import { isUtf8 } from 'node:buffer';
import { isFields, tryJson } from '../../base/fields.js';
import type { Expected } from '../../corpus/formats.js';
import { withoutTrailingNewlines } from '../../match/pattern.js';
import type { Observed } from '../../runner/expectations.js';
import type { PlannedCall } from '../../runner/play-call.js';

const LONGEST_EXACT = 4000;
const LONGEST_PREFIX = 100;
const DEEPEST = 100;

export function record(observed: Observed, planned: PlannedCall): Expected {
  const { code, stdout, stderr, before, files } = observed;
  const json = replyOf(stdout);
  // A name with a date or an id in it will be another tomorrow.
  const written = [...files.fingerprints()].filter(
    ([path, print]) =>
      before.get(path) !== print &&
      files.stat(path)?.kind === 'file' &&
      !/\d{4}|(?:^|\/)(?:\.git|\.cache|\.npm|__pycache__)\//.test(path),
  );
  return {
    exit_code: code,
    decision: recordDecision(observed, planned),
    ...(isFields(json) ? { stdout_json: recordJson(json) } : { stdout_pattern: recordText(stdout) }),
    stderr_pattern: recordText(stderr),
    ...(written.length > 0 && {
      files: Object.fromEntries(written.slice(0, 10).map(([path]) => [path, true])),
    }),
  };
}

/** Stating `none` after a crash, or `halt` before a tool, would silence the finding about it. That is for a person to do. */
export function recordDecision(
  { code, outcome }: Observed,
  { agent, event = '' }: PlannedCall,
): Expected['decision'] {
  const decision = outcome?.decision;
  const silences =
    decision === 'none' ? code !== 0 && agent.canBlock(event) : decision === 'halt' && event === 'PreToolUse';
  return silences ? undefined : decision;
}

/** The text itself, or where that cannot stand as exact text, a regex of how it starts. */
export function recordText(text: Buffer): string {
  const exact = withoutTrailingNewlines(text).toString();
  if (isUtf8(text) && exact.length <= LONGEST_EXACT && !exact.startsWith('~')) return exact;
  const [start = ''] = /^[^\n\0\uFFFD]*/.exec(exact.replace(/^\n+/, '')) ?? [];
  const prefix = start.slice(0, LONGEST_PREFIX).replace(/\p{Surrogate}$/u, '');
  return `~^${prefix.replaceAll(/[\\.*+?^${}()|[]/g, '\\$&')}${prefix === exact ? '$' : ''}`;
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

/** What two recordings agree on. */
export function agreed<Value>(a: Value, b: unknown): Value | undefined {
  if (!isFields(a) || !isFields(b)) return JSON.stringify(a) === JSON.stringify(b) ? a : undefined;
  const common = structuredClone(a);
  for (const key of Object.keys(common)) Object.assign(common, { [key]: agreed(a[key], b[key]) });
  return common;
}
