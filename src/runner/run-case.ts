import type { CaseEntry } from '../corpus/discover.js';
import { loadCase, type Call } from '../corpus/load-case.js';
import type { Failure } from '../match/failure.js';
import { STREAM_LIMIT, type Exit } from '../sandbox/process.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { Workspace } from '../sandbox/workspace.js';
import { asUserError, UserError } from '../user-error.js';
import { toCaseResult, type Verdict } from './case-result.js';
import { compileExpectations, type Check } from './expectations.js';
import type { Handler } from './handler.js';
import { launchError } from './launch-error.js';
import type { CaseResult } from './result.js';

const TIMEOUT_MS = 10_000;

/** Runs one case. Whatever is wrong with the case or its hook becomes its result; only a fault of the machine rejects. */
export async function runCase(
  root: string,
  sandbox: Sandbox,
  handler: Handler | UserError,
  entry: CaseEntry,
): Promise<CaseResult> {
  const started = performance.now();
  let verdict: Verdict;
  let call: Call | undefined;
  try {
    const loaded = loadCase(root, entry);
    call = loaded.call;
    const checks = await compileExpectations(call);
    if (handler instanceof UserError) verdict = broken('handler', handler);
    else {
      const world = { fixture: loaded.fixture, shown: handler.shown, hidden: loaded.linked };
      verdict = await sandbox.withWorkspace(world, (workspace) =>
        runCall(workspace, handler, loaded.call, checks),
      );
    }
  } catch (error) {
    verdict = broken('case', asUserError(error));
  }
  if (verdict.exit?.kind === 'not-started') await sandbox.probe();
  return toCaseResult(entry.name, { ...verdict, expected: call?.expected }, performance.now() - started);
}

function broken(check: string, { message, hint }: UserError): Verdict {
  return { status: 'error', failures: [{ check, message, ...(hint && { hint }) }] };
}

async function runCall(
  workspace: Workspace,
  handler: Handler,
  call: Call,
  checks: Check[],
): Promise<Verdict> {
  const input = 'raw' in call.input ? call.input.raw : Buffer.from(`${JSON.stringify(call.input.json)}\n`);
  const exit = await workspace.run({ argv: handler.argv, env: handler.env, input, timeoutMs: TIMEOUT_MS });
  if (exit.kind !== 'exited')
    return { status: exit.kind === 'timeout' ? 'timeout' : 'error', failures: [unfinished(exit)], exit };
  const notRun = launchError(exit.code, exit.stderr, handler.shown);
  if (notRun) return { status: 'error', failures: [notRun], exit };
  const failures: Failure[] = [];
  for (const check of checks) failures.push(...(await check({ ...exit, files: workspace.files })));
  return { status: failures.length === 0 ? 'pass' : 'fail', failures, exit };
}

function unfinished(exit: Exclude<Exit, { kind: 'exited' }>): Failure {
  if (exit.kind === 'timeout') return { check: 'timeout', message: `still running after ${TIMEOUT_MS} ms` };
  if (exit.kind === 'flooded')
    return { check: 'output', message: `${exit.stream} is over the limit of ${STREAM_LIMIT / 2 ** 20} MiB` };
  return { check: 'case', message: `its sandbox did not start: ${exit.cause}` };
}
