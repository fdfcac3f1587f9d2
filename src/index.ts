export { hookBlocked, hookFired, modelSaw, notTool, skillResolved, toolWith } from './agent/assertions.js';
export { createClient } from './agent/client.js';
export { parseEvent } from './agent/events.js';
export { runHarnessTest } from './agent/harness.js';
export { battery } from './audit/battery.js';
export { bench } from './audit/bench.js';
export { check } from './audit/check.js';
export { mutate } from './audit/mutate.js';
export { init } from './author/init.js';
export { newCase } from './author/new-case.js';
export {
  bashToolCallCount,
  firstTurnParallelism,
  higherIsBetter20Pct,
  lowerIsBetter20Pct,
  turnsToCompletion,
  uniqueFilesEdited,
} from './eval/metrics.js';
export { runOverlay } from './eval/overlay.js';
export { runEval } from './eval/run-eval.js';
export { validate } from './gate/validate.js';
export { run } from './report/recorded-run.js';
export { runScenarios } from './report/recorded-scenarios.js';
export { doctor } from './runner/doctor.js';
export { UserError } from './user-error.js';

export type { AgentEvent } from './agent/events.js';
export type { HarnessSpec } from './agent/formats.js';
export type { Trace } from './agent/trace.js';
export type { BatteryOptions, BatteryResult } from './audit/battery-result.js';
export type { MutateOptions, Mutation } from './audit/mutation.js';
export type { CheckResult } from './audit/check-result.js';
export type { BenchOptions, BenchResult } from './audit/bench-result.js';
export type { EvalReport, EvalSpec, OverlayFixture } from './eval/formats.js';
export type { Finding } from './findings/finding.js';
export type { ValidateOptions, Validation } from './gate/validation.js';
export type { CheckOptions, RunOptions } from './runner/options.js';
export type { CaseResult, HookResult, RunResult } from './runner/result.js';
export type { Diagnosis } from './sandbox/diagnosis.js';
