export { UserError } from './base/user-error.js';
export { init } from './commands/init/init.js';
export { newCase } from './commands/new/new-case.js';
export { battery } from './commands/battery/battery.js';
export { bench } from './commands/bench/bench.js';
export { check } from './commands/check/check.js';
export { confirm } from './commands/confirm/confirm.js';
export { doctor } from './commands/doctor/doctor.js';
export { explain } from './commands/explain/explain.js';
export { inspect } from './commands/inspect/inspect.js';
export { replay } from './commands/replay/replay.js';
export { mutate } from './commands/mutate/mutate.js';
export { run } from './commands/run/run.js';
export { runHook } from './commands/run-hook/run-hook.js';
export { runScenarios } from './commands/scenario/scenario.js';
export { validate } from './commands/validate/validate.js';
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
export {
  hookBlocked,
  hookFired,
  modelSaw,
  notTool,
  passes,
  skillResolved,
  toolWith,
} from './harness/assertions.js';
export { createClient } from './harness/client.js';
export { runHarnessTest } from './harness/harness.js';
export { parseEvent } from './harness/parse-event.js';

export type { HookRun, ToolCall } from './agents/cli.js';
export type { AgentName } from './agents/lookup.js';
export type { Unjudged } from './agents/registration.js';
export type { Decision } from './agents/reply.js';
export type { MessagePart, Turn } from './agents/script.js';
export type { AgentEvent } from './agents/stream.js';
export type { Location } from './base/user-error.js';
export type { InitOptions, Initialised } from './commands/init/init.js';
export type { NewCase, NewCaseOptions } from './commands/new/new-case.js';
export type { BatteryOptions, BatteryResult, Miss } from './commands/battery/result.js';
export type { BenchOptions, BenchResult, Timing } from './commands/bench/result.js';
export type { CheckHooksOptions, CheckResult, HookUnderAgent } from './commands/check/result.js';
export type { ConfirmedCase, ConfirmOptions, ConfirmResult } from './commands/confirm/result.js';
export type { HookMutation, MutantResult, MutateOptions, Mutation } from './commands/mutate/result.js';
export type { Explained, ExplainedHook, ExplainOptions } from './commands/explain/result.js';
export type { Inspected, InspectedHook, InspectOptions } from './commands/inspect/result.js';
export type { Replayed, ReplayOptions } from './commands/replay/result.js';
export type { HookReply, RunHookOptions } from './commands/run-hook/run-hook.js';
export type { ChangedDecision, Reason, ValidateOptions, Validation } from './commands/validate/result.js';
export type { Expected, InputChoice } from './corpus/formats.js';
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
export type { InputTest } from './harness/call-test.js';
export type { Client, ClientRun } from './harness/client.js';
export type { HarnessSpec, Setup } from './harness/formats.js';
export type { ScenarioOptions } from './harness/scenarios.js';
export type { Trace } from './harness/trace.js';
export type { Failure } from './match/failure.js';
export type { CheckOptions, RunOptions, SessionOptions, UserOption } from './play/options.js';
export type { CaseResult, Coverage, HookResult, RunResult, Tally } from './cases/result.js';
export type { Diagnosis } from './sandbox/diagnosis.js';
