import type { CaseResult } from '../cases/result.js';
import type { Suite } from '../cases/run-suite.js';
import type { Finding } from '../findings/finding.js';

/** One test of a report: a case, a scenario, or the check of a hook. */
export interface Row extends Pick<CaseResult, 'name' | 'failures' | 'stdout' | 'stderr' | 'input' | 'at'> {
  status: CaseResult['status'] | 'skipped';
  duration_ms?: number;
  /** Why it was skipped. */
  reason?: string;
}

/** What a command that tests hooks found. The terminal, the annotations, JUnit and the exit code all go by it. */
export interface Report extends Pick<Suite, 'root' | 'locate'> {
  hooks: { hook: string; cases: Row[] }[];
  findings: Finding[];
  /** Those of the findings that make the command red. */
  faults: Finding[];
}

export function isRed({ hooks, faults }: Report): boolean {
  const fails = ({ status }: Row): boolean => status !== 'pass' && status !== 'skipped';
  return faults.length > 0 || hooks.some(({ cases }) => cases.some(fails));
}
