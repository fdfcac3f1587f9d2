import { listensTo } from '../agents/matcher.js';
import type { Registration } from '../agents/registration.js';
import type { Outcome, Reply } from '../agents/reply.js';
import { inCommonNames } from '../agents/translation.js';
import { fieldsOf } from '../base/fields.js';
import type { Call } from '../corpus/load-case.js';
import type { FinishedCall } from '../findings/subjects.js';
import { explainStartError } from '../languages/explain.js';
import { healthOf, type StartError } from '../languages/health.js';
import type { HookCode } from '../languages/language.js';
import { withoutNoise } from '../languages/lookup.js';
import type { Failure } from '../match/failure.js';
import type { CallContext, Launch } from '../project/launch.js';
import { DEFAULT_TIMEOUT_MS } from '../project/variation.js';
import type { Exit } from '../sandbox/process.js';
import type { Cache } from '../sandbox/spec.js';
import type { Workspace } from '../sandbox/workspace.js';
import type { Check, Observed } from './expectations.js';
import type { CaseResult } from './result.js';
import { writesBetween } from './writes.js';

export interface PlannedCall extends CallContext {
  call: Call;
  stdin: Buffer;
  checks: Check[];
  launch: Launch;
  code: HookCode;
  caches: Cache[];
  /** Which of a case's several calls it is, from 0. */
  nth?: number;
}

export interface PlayedCall {
  planned: PlannedCall;
  exit: Exit;
  /** Absent unless the hook really ran, and to its end. */
  finished?: FinishedCall;
  /** Present if it never got going. */
  startError?: StartError;
}

export type Observer = (observed: Observed, planned: PlannedCall) => Promise<void> | void;

type Judged = PlayedCall & { status: CaseResult['status']; failures: Failure[] };

export async function playCall(
  workspace: Workspace,
  planned: PlannedCall,
  { observe, watched }: { observe?: Observer; watched?: boolean } = {},
): Promise<Judged> {
  const { agent, event, ownEvent, settings, call, stdin: input, launch, checks, nth } = planned;
  const expected = call.expectation?.expected;
  const { timeout_ms: timeoutMs = DEFAULT_TIMEOUT_MS, stdio = agent.stdio } = settings;
  const before =
    expected?.writes_only || observe ? workspace.files.fingerprints() : new Map<string, string>();

  const everything = (): Map<string, string> => workspace.files.fingerprints({ withTemporary: true });
  const start = watched ? everything() : undefined;
  // The agent starts a handler through its shell, which may stay as the handler's parent.
  const needsShell = nth !== undefined && launch.inline === undefined && !launch.registration?.args;
  const argv = needsShell ? [agent.shell, '-c', '"$@"', agent.shell, ...launch.argv] : launch.argv;
  const exit = await workspace.run({ argv, env: launch.env, cwd: launch.cwd, nth, input, timeoutMs, stdio });
  if (planned.caches.length > 0) exit.stderr = withoutNoise(exit.stderr);
  if (exit.kind !== 'exited') {
    return {
      planned,
      exit,
      status: exit.kind === 'timeout' ? 'timeout' : 'error',
      failures: [unfinished(exit, timeoutMs)],
    };
  }
  const reply = { code: exit.code, stdout: exit.stdout.toString(), stderr: exit.stderr.toString() };
  const health = healthOf(reply, planned.code);
  if (health.kind === 'never-ran') {
    const failures = [{ check: 'handler', ...explainStartError(health.error) }];
    return { planned, exit, startError: health.error, status: 'error', failures };
  }

  const outcome = outcomeOf(planned, reply);
  const awaited = isInBackground(planned) ? outcomeOf(planned, { ...reply, inBackground: false }) : undefined;
  const observed = { ...exit, outcome, awaited, files: workspace.files, before };
  await observe?.(observed, planned);
  const failures: Failure[] = [];
  for (const check of checks) failures.push(...(await check(observed)));
  const finished: FinishedCall = {
    ...reply,
    agent,
    event,
    outcome,
    expected,
    ownEvent,
    input: 'json' in call.input ? planned.input : undefined,
    lingering: exit.lingering,
    awaited,
    async: registrationOf(planned)?.async ?? false,
    onSockets: stdio === 'socket',
    missing: health.missing.filter(({ name }) => !settings.hide?.includes(name)),
    crash: health.crash,
    undefinedName: health.undefinedName,
    writes: start && writesBetween(start, everything()),
  };
  return { planned, exit, finished, status: failures.length === 0 ? 'pass' : 'fail', failures };
}

/** What the agent makes of a reply, given how the hook is registered. Undefined without a known and measured event. */
export function outcomeOf(planned: PlannedCall, reply: Reply): Outcome | undefined {
  const { agent, event = '', ownEvent, input } = planned;
  const outcome = agent.judge(event, {
    ownEvent,
    blocksOnFailure: registrationOf(planned)?.blocksOnFailure,
    inBackground: isInBackground(planned),
    ...reply,
  });
  if (!outcome?.updatedInput) return outcome;
  const { tool_input } = inCommonNames(agent, {
    tool_name: input?.tool_name,
    tool_input: outcome.updatedInput,
  });
  return { ...outcome, updatedInput: fieldsOf(tool_input) };
}

function registrationOf({
  launch: { registration },
  agent,
  event = '',
}: PlannedCall): Registration | undefined {
  return registration && listensTo(agent, registration, event) ? registration : undefined;
}

function isInBackground(planned: PlannedCall): boolean {
  const registration = registrationOf(planned);
  return registration?.async === true && registration.source.agent === planned.agent.name;
}

export function unfinished(exit: Exclude<Exit, { kind: 'exited' }>, timeoutMs: number): Failure {
  if (exit.kind === 'timeout') return { check: 'timeout', message: `still running after ${timeoutMs} ms` };
  if (exit.kind === 'over-limit') return { check: 'output', message: exit.limit };
  return { check: 'case', message: `its sandbox did not start: ${exit.cause}` };
}
