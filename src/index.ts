export { check } from './audit/check.js';
export { run } from './report/recorded-run.js';
export { doctor } from './runner/doctor.js';
export { UserError } from './user-error.js';

export type { CheckResult } from './audit/check-result.js';
export type { Finding } from './findings/finding.js';
export type { CheckOptions, RunOptions } from './runner/options.js';
export type { CaseResult, HookResult, RunResult } from './runner/result.js';
export type { Diagnosis } from './sandbox/diagnosis.js';
