import { capped } from '../base/quoting.js';
import type { Expected } from '../corpus/formats.js';
import type { Failure } from '../match/failure.js';
import type { Exit } from '../sandbox/process.js';
import type { CaseResult } from './result.js';

/** How a case ended, and as much as is known of its last call. */
export interface Verdict {
  status: CaseResult['status'];
  failures: Failure[];
  expected?: Expected;
  exit?: Exit;
}

const KEYS = {
  stdout: ['stdout_pattern', 'stdout_not_pattern', 'stdout_json'],
  stderr: ['stderr_pattern', 'stderr_not_pattern'],
  file: ['expect_file', 'files', 'writes_only'],
} satisfies Record<string, (keyof Expected)[]>;

export function toCaseResult(
  name: string,
  { status, failures, expected, exit }: Verdict,
  durationMs: number,
): CaseResult {
  const pass = status === 'pass';
  // What is stated but was never compared has not matched.
  const matches = (keys: (keyof Expected)[]): boolean =>
    pass || status === 'fail'
      ? !failures.some(({ check }) => keys.some((key) => key === check))
      : keys.every((key) => (expected?.[key] ?? null) === null);
  return {
    name,
    pass,
    exit_expected: expected?.exit_code ?? null,
    exit_actual: exit?.kind === 'exited' ? exit.code : null,
    stderr_match: matches(KEYS.stderr),
    stdout_match: matches(KEYS.stdout),
    file_match: matches(KEYS.file),
    status,
    duration_ms: Math.round(durationMs),
    ...(!pass && { failures, stdout: excerpt(exit, 'stdout'), stderr: excerpt(exit, 'stderr') }),
  };
}

function excerpt(exit: Exit | undefined, stream: 'stdout' | 'stderr'): string {
  // A substring would keep the whole stream alive until the run ends.
  return structuredClone(capped(exit?.[stream].toString() ?? ''));
}
