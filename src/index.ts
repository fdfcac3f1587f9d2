export { bench } from './audit/bench.js';
export { check } from './audit/check.js';
export { init } from './author/init.js';
export { newCase } from './author/new-case.js';
export { validate } from './gate/validate.js';
export { run } from './report/recorded-run.js';
export { doctor } from './runner/doctor.js';
export { UserError } from './user-error.js';

export type { CheckResult } from './audit/check-result.js';
export type { BenchOptions, BenchResult } from './audit/bench-result.js';
export type { Finding } from './findings/finding.js';
export type { ValidateOptions, Validation } from './gate/validation.js';
export type { CheckOptions, RunOptions } from './runner/options.js';
export type { CaseResult, HookResult, RunResult } from './runner/result.js';
export type { Diagnosis } from './sandbox/diagnosis.js';
