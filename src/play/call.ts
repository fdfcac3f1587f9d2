// Makes one call of a hook, and works out what came of it.
import { noVerdict, type Outcome, type Reply } from '../agents/reply.js';
import { inCommonNames } from '../agents/translation.js';
import { textOf, stringsIn, fieldsOf, isFields, tryJson } from '../base/fields.js';
import type { ExpectedFile } from '../corpus/formats.js';
import { explainStartError } from '../languages/explain.js';
import { healthOf, isOfSandbox } from '../languages/health.js';
import { withoutNoise } from '../languages/lookup.js';
import type { Failure } from '../match/failure.js';
import type { Exit } from '../sandbox/process.js';
import type { Workspace } from '../sandbox/workspace.js';
import { badEnding, meansToBlock } from './crash.js';
import { UNKNOWN, effectOfOutcome, NOTHING, type Effect } from './effect.js';
import type { Observed, Check } from './expectations.js';
import { HTTP_EXIT } from './http.js';
import { DEFAULT_TIMEOUT_MS, type Records } from './plan.js';
import { discardedIn, type Replied, isUnheeded, type Played, type Result } from './result.js';
import { agentLimitMs, LONGEST_MS } from './route.js';
import type { PlannedCall } from './step.js';
import { shortTextsIn, stubCallsIn, writesBetween } from './writes.js';

/** Is shown each call that ends, while its files are still there. */
export type Observer = (observed: Observed, planned: PlannedCall) => Promise<void> | void;

interface Watch {
  checks: Check[];
  observe: Observer | undefined;
  records: Records;
}

export async function playCall(
  workspace: Workspace,
  planned: PlannedCall,
  { checks, observe, records }: Watch,
): Promise<Pick<Played, 'status' | 'failures'> & { result: Result }> {
  const { settings, expected, hookCode } = planned;
  const { files } = workspace;
  const before = expected?.writes_only || observe ? files.fingerprints() : new Map<string, string>();
  const everything = (): Map<string, string> => files.fingerprints({ withTemporary: true });
  const atStart = records.writes ? everything() : undefined;
  const served = planned.launch.registration?.served;
  const own = settings.timeout_ms ?? DEFAULT_TIMEOUT_MS;
  const timeoutMs = served ? 2 * own + Math.min(served.timeoutMs ?? 0, LONGEST_MS) : own;

  const exit = await start(workspace, planned, timeoutMs);
  const ended = {
    ...planned,
    stdout: exit.stdout.toString(),
    stderr: exit.stderr.toString(),
    elapsedMs: exit.elapsedMs,
  };
  if (exit.kind !== 'exited') {
    const status = exit.kind === 'timeout' ? 'timeout' : 'error';
    return { result: cutShort(ended, exit.kind, timeoutMs), status, failures: [unfinished(exit, timeoutMs)] };
  }
  if (served && exit.code === HTTP_EXIT.noServer) {
    const error = { cause: 'no-server', said: ended.stderr.trim(), hasCrlf: false } as const;
    return {
      result: { ...ended, kind: 'not-started', code: exit.code, error, effect: UNKNOWN },
      status: 'error',
      failures: [{ check: 'handler', ...explainStartError(error) }],
    };
  }
  const timedOut = served && exit.code === HTTP_EXIT.timeout;
  if (timedOut) exit.code = 1;
  // What a server prints is shown with a failure, and never reaches the agent.
  const reply = {
    code: exit.code,
    stdout: ended.stdout,
    stderr: served ? (ended.stderr.split('\n', 1)[0] ?? '') : ended.stderr,
    timedOut,
  };
  const [health, outcome] = [healthOf(reply, hookCode), outcomeOf(planned, reply)];
  if (health.kind === 'never-ran') {
    const { error } = health;
    // An interpreter that cannot start a hook may exit 2, which the agent takes for a block.
    const effect = isOfSandbox(error) ? UNKNOWN : { decision: outcome?.decision ?? 'none', isAccident: true };
    return {
      result: { ...ended, kind: 'not-started', code: exit.code, error, effect },
      status: 'error',
      failures: [{ check: 'handler', ...explainStartError(error) }],
    };
  }

  const awaited = isInBackground(planned) ? outcomeOf(planned, { ...reply, inBackground: false }) : undefined;
  const observed = { ...exit, outcome, awaited, files, before };
  await observe?.(observed, planned);
  const failures: Failure[] = [];
  for (const check of checks) failures.push(...(await check(observed)));
  const replied = {
    ...ended,
    ...health,
    kind: 'replied' as const,
    code: exit.code,
    outcome,
    awaited,
    lingering: exit.lingering,
    missing: health.missing.filter(({ name }) => !settings.hide?.includes(name)),
  };
  const effect = {
    ...effectOf(replied),
    ...(atStart
      ? { writes: writesBetween(atStart, everything()), stubCalls: stubCallsIn(files) }
      : expectedWrites(expected)),
  };
  if (records.asMeant && meansToBlock({ ...replied, effect })) effect.decision = 'block';
  const accident =
    expected?.decision && expected.exit_code === undefined && !served
      ? badEnding({ ...replied, effect })
      : undefined;
  if (accident) failures.unshift({ check: 'exit_code', ...accident });
  // Files that are not as the case expects them count as not written.
  if (failures.some(({ check }) => check === 'files' || check === 'expect_file')) effect.writes = [];
  const written = records.texts ? shortTextsIn(files, effect.writes ?? []) : undefined;
  return {
    result: { ...replied, effect, written },
    status: failures.length === 0 ? 'pass' : 'fail',
    failures,
  };
}

async function start(workspace: Workspace, planned: PlannedCall, timeoutMs: number): Promise<Exit> {
  const { agent, launch, stdin: input, nth, onSockets, caches } = planned;
  // The agent starts a handler through its shell, which may stay as the handler's parent.
  const needsShell = nth !== undefined && launch.inline === undefined && !launch.registration?.args;
  const argv = needsShell ? [agent.shell, '-c', '"$@"', agent.shell, ...launch.argv] : launch.argv;
  const stdio = onSockets ? 'socket' : 'pipe';
  const exit = await workspace.run({ argv, env: launch.env, cwd: launch.cwd, nth, input, timeoutMs, stdio });
  return caches.length > 0 ? { ...exit, stderr: withoutNoise(exit.stderr) } : exit;
}

function cutShort(
  ended: PlannedCall & Pick<Result, 'stdout' | 'stderr' | 'elapsedMs'>,
  how: Exclude<Exit['kind'], 'exited'>,
  timeoutMs: number,
): Result {
  if (how !== 'timeout')
    return { ...ended, kind: how === 'over-limit' ? how : 'no-sandbox', code: null, effect: UNKNOWN };
  const { agent, registration } = ended;
  if (!registration || (agentLimitMs(agent, registration) ?? Infinity) > timeoutMs)
    return { ...ended, kind: how, code: null, limit: 'hookgold', effect: UNKNOWN };
  const outcome = outcomeOf(ended, { code: null, stdout: '', stderr: '', timedOut: true });
  return {
    ...ended,
    kind: how,
    code: null,
    limit: 'agent',
    effect: { decision: outcome?.decision ?? 'none', writes: [] },
  };
}

function effectOf(call: Omit<Replied, 'effect'>): Effect {
  const { agent, event = '', code, stdout, stderr, outcome, crash, async } = call;
  const json = tryJson(stdout.trim());
  const text = isFields(json)
    ? textOf(json.systemMessage)
    : stdout.trim() + (code === 0 || crash ? '' : stderr.trim());
  // Where the agent's part was not measured, any reply may count.
  if (!outcome) return { ...NOTHING, prints: text !== '' || code === 2 || stringsIn(json).length > 0 };
  const exitsInVain = code !== 0 && !crash && !async && outcome.decision === 'none' && agent.canBlock(event);
  return {
    ...effectOfOutcome(outcome),
    prints: text !== '',
    triesInVain: exitsInVain || isUnheeded(call) || discardedIn(call) !== undefined,
  };
}

function expectedWrites(expected: ExpectedFile | undefined): Pick<Effect, 'writes'> {
  const { expect_file, files = {} } = expected ?? {};
  const writes = [expect_file || [], Object.keys(files).filter((path) => files[path])].flat();
  return writes.length > 0 ? { writes } : {};
}

/** What the agent makes of a reply, given how the hook is registered. Undefined without a known and measured event. */
export function outcomeOf(planned: PlannedCall, reply: Reply): Outcome | undefined {
  const { agent, event = '', ownEvent, input, registration } = planned;
  const outcome = agent.judge(event, {
    ownEvent,
    tool: textOf(input?.tool_name),
    blocksOnFailure: registration?.blocksOnFailure,
    inBackground: isInBackground(planned),
    options: registration?.fields,
    ...reply,
  });
  if (planned.isDisguised && outcome && (outcome.decision === 'allow' || outcome.updatedInput)) {
    const discarded = `a hook that is shown ${textOf(input?.tool_name)} as another tool cannot approve or rewrite it`;
    return { ...noVerdict('', discarded), modelSees: outcome.modelSees };
  }
  if (registration?.served && outcome?.decision === 'none' && reply.code !== 0)
    return { ...outcome, why: `${reply.stderr.trim()}, which is an error that does not block` };
  if (!outcome?.updatedInput) return outcome;
  const { tool_input } = inCommonNames(agent, {
    tool_name: input?.tool_name,
    tool_input: outcome.updatedInput,
  });
  return { ...outcome, updatedInput: fieldsOf(tool_input) };
}

function isInBackground({ async, registration, agent }: PlannedCall): boolean {
  return async && registration?.source.agent === agent.name;
}

export function unfinished(exit: Exclude<Exit, { kind: 'exited' }>, timeoutMs: number): Failure {
  if (exit.kind === 'timeout') return { check: 'timeout', message: `still running after ${timeoutMs} ms` };
  if (exit.kind === 'over-limit') return { check: 'output', message: exit.limit };
  return { check: 'case', message: `its sandbox did not start: ${exit.cause}` };
}
