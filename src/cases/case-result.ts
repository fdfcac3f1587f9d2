import { capped } from '../base/quoting.js';
import type { ExpectedFile } from '../corpus/formats.js';
import type { Failure } from '../match/failure.js';
import { describeCheck, statedKeys } from '../play/expectations.js';
import type { Result } from '../play/result.js';
import type { CaseResult } from './result.js';

/** How a case ended, and as much as is known of its last call. */
export interface Verdict {
  status: CaseResult['status'];
  failures: Failure[];
  expected?: ExpectedFile;
  last?: Pick<Result, 'code' | 'stdout' | 'stderr'>;
}

export function toCaseResult(
  name: string,
  { status, failures, expected, last }: Verdict,
  durationMs: number,
): CaseResult {
  const pass = status === 'pass';
  // What is stated but was never compared has not matched.
  const matches = (about: 'stdout' | 'stderr' | 'file'): boolean =>
    pass || status === 'fail'
      ? !failures.some(({ check }) => describeCheck(check).about === about)
      : statedKeys(expected, about).length === 0;
  return {
    name,
    pass,
    exit_expected: expected?.exit_code ?? null,
    exit_actual: last?.code ?? null,
    stderr_match: matches('stderr'),
    stdout_match: matches('stdout'),
    file_match: matches('file'),
    status,
    duration_ms: Math.round(durationMs),
    ...(!pass && { failures, stdout: capped(last?.stdout ?? ''), stderr: capped(last?.stderr ?? '') }),
  };
}
