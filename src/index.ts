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

export type { InputTest } from './agent/call-test.js';
export type { Client, ClientRun } from './agent/client.js';
export type { AgentEvent } from './agent/events.js';
export type { HarnessSpec, MessagePart, Setup, Turn } from './agent/formats.js';
export type { ScenarioOptions } from './agent/scenarios.js';
export type { HookRun, ToolCall, Trace } from './agent/trace.js';
export type { BatteryOptions, BatteryResult, Miss } from './audit/battery-result.js';
export type { BenchOptions, BenchResult, Timing } from './audit/bench-result.js';
export type { CheckResult } from './audit/check-result.js';
export type { HookMutation, MutantResult, MutateOptions, Mutation } from './audit/mutation.js';
export type { Initialised, InitOptions } from './author/init.js';
export type { NewCase, NewCaseOptions } from './author/new-case.js';
export type { Expected } from './corpus/formats.js';
export type {
  Arm,
  ArmReport,
  Comparison,
  Effort,
  EvalOptions,
  EvalReport,
  EvalSpec,
  Intercept,
  Measures,
  OverlayFixture,
  Samples,
  Summary,
} from './eval/formats.js';
export type { Finding } from './findings/finding.js';
export type { Reason, ValidateOptions, Validation } from './gate/validation.js';
export type { Failure } from './match/failure.js';
export type { AgentName, Decision } from './protocol/agent.js';
export type { CheckOptions, RunOptions, SessionOptions } from './runner/options.js';
export type { CaseResult, HookResult, RunResult, Tally } from './runner/result.js';
export type { Diagnosis } from './sandbox/diagnosis.js';
export type { Location } from './user-error.js';
