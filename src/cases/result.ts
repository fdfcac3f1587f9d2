// What a run reports. The JSON Schemas of the result files are generated from these types.
import type { Finding } from '../findings/finding.js';
import type { Failure } from '../match/failure.js';

export interface CaseResult {
  name: string;
  pass: boolean;
  /** Null if the case states only a decision, or is too broken to say. */
  exit_expected: number | null;
  /** Null after a timeout, or where nothing started. */
  exit_actual: number | null;
  stderr_match: boolean;
  stdout_match: boolean;
  file_match: boolean;
  status: 'pass' | 'fail' | 'timeout' | 'error';
  duration_ms: number;
  /** Only where the case did not pass, as are the fields below. */
  failures?: Failure[];
  stdout?: string;
  stderr?: string;
  /** What the hook got on stdin. */
  input?: string;
  /** Where the case is written, as a path with any line. */
  at?: string;
}

export interface Tally {
  /** `passed / total`, unrounded; 0 for no cases. */
  pass_rate: number;
  passed: number;
  total: number;
}

/** One hook's results: the contents of a file in .harness-evals/results. */
export interface HookResult extends Tally {
  version: 1;
  /** When the run started, in UTC. */
  ts: string;
  hook: string;
  tier: 'smoke' | 'scenario';
  confined: boolean;
  /** Of the handler as it was run; null without a script file. */
  handler_sha256: string | null;
  findings: Finding[];
  cases: CaseResult[];
}

/** A whole run: what `hookgold run --json` prints. */
export interface RunResult extends Tally {
  version: 1;
  hooks: HookResult[];
  findings: Finding[];
  /** Only with `--coverage`. */
  coverage?: Coverage;
}

/** Which lines of the hooks' own files the cases run. A line counts if a statement starts on it. */
export interface Coverage {
  /** Covered lines over all lines; 0 for none. */
  ratio: number;
  /** `partly` lists the covered lines that also hold a statement which never ran, such as the `b` of `a && b`. */
  files: { file: string; lines: number; covered: number; missed: number[]; partly?: number[] }[];
  /** What could not be measured. Its lines count as missed. */
  unmeasured: { file: string; reason: string }[];
}

export function tally(cases: CaseResult[]): Tally {
  const passed = cases.filter(({ pass }) => pass).length;
  return { pass_rate: cases.length === 0 ? 0 : passed / cases.length, passed, total: cases.length };
}
