// The one way in which a hook is run.
import { readdirSync, rmSync } from 'node:fs';
import { posix } from 'node:path';
import { ZERO_ID } from '../agents/events.js';
import { transcriptText } from '../agents/transcript.js';
import { textOf } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { limited } from '../base/pool.js';
import { asUserError, UserError } from '../base/user-error.js';
import { STATE_FOLDERS } from '../project/folders.js';
import { type SandboxSpec, probesOf, PLACES } from '../sandbox/spec.js';
import type { Workspace } from '../sandbox/workspace.js';
import { unfinished, type Observer, playCall } from './call.js';
import { UNKNOWN } from './effect.js';
import { compileExpectations, statedKeys, type Check } from './expectations.js';
import { rememberedPlay, rememberingCalls } from './memory.js';
import { DEFAULT_TIMEOUT_MS, type Play, type State } from './plan.js';
import type { Played, Result } from './result.js';
import type { Session } from './session.js';
import { planCalls, HandlerError, type PlannedCall } from './step.js';
import { readTrace, TRACE_FILE } from './trace.js';
import { reportingStubs } from './writes.js';

const oneServer = limited(1);

/** Plays the steps in one workspace. What is wrong with the play or its hook is in the result; only a fault of the machine rejects. */
export function play(session: Session, plan: Play, observe?: Observer): Promise<Played> {
  return session.inTurn(() => playIn(session, plan, observe, (workspace) => workspace));
}

/** The same as `play`, but a session does not repeat a call whose answer it has. */
export function playOnce(session: Session, plan: Play): Promise<Played> {
  return rememberedPlay(session, plan, () =>
    session.inTurn(() =>
      playIn(session, plan, undefined, (workspace, spec) => rememberingCalls(session, workspace, spec)),
    ),
  );
}

async function playIn(
  session: Session,
  plan: Play,
  observe: Observer | undefined,
  forCalls: (workspace: Workspace, spec: SandboxSpec) => Workspace,
): Promise<Played> {
  session.announce(plan.hook.name);
  const results: Result[] = [];
  let verdict: Pick<Played, 'status' | 'failures'> = { status: 'pass', failures: [] };
  let probes: string[] = [];
  let trace: string | undefined;
  try {
    const calls = planCalls(session.root, plan);
    const checks: Check[][] = [];
    for (const { call, agent, event } of calls)
      checks.push(call.expectation ? await compileExpectations(call.expectation, agent, event) : []);
    const spec = sandboxOf(plan, calls, observe !== undefined);
    // Without a sandbox, all servers share the machine's ports.
    const inTurn =
      !session.sandbox.confined && calls[0]?.launch.registration?.served ? oneServer : limited(1);
    await inTurn(() =>
      session.sandbox.withWorkspace(spec, async (workspace) => {
        verdict = await prepareState(workspace, plan, calls);
        // What the setup script runs is not what the play reaches.
        if (plan.records.probes && plan.state.setup !== undefined)
          for (const name of readdirSync(probesOf(workspace.folders)))
            rmSync(posix.join(probesOf(workspace.folders), name), { recursive: true });
        for (const [index, call] of calls.entries()) {
          if (verdict.status !== 'pass') break;
          const watch = { checks: checks[index] ?? [], observe, records: plan.records };
          const { result, status, failures } = await playCall(forCalls(workspace, spec), call, watch);
          const { step } = call.call;
          results.push(result);
          verdict = { status, failures: failures.map((failure) => ({ ...failure, ...(step && { step }) })) };
        }
        if (plan.records.probes) probes = readdirSync(probesOf(workspace.folders));
        if (probes.includes(TRACE_FILE)) trace = readTrace(probesOf(workspace.folders));
      }),
    );
  } catch (error) {
    verdict = broken(error instanceof HandlerError ? 'handler' : 'case', asUserError(error));
  }
  const [final, [failure]] = [results.at(-1), verdict.failures];
  if (final?.kind === 'no-sandbox' || failure?.check === 'setup') await session.sandbox.probe();
  const last = final?.kind === 'replied' && results.length === plan.steps.length ? final : undefined;
  // A hook that cannot start or hangs at one step would at the next too.
  const effect = final && (last || final.kind !== 'replied') ? final.effect : UNKNOWN;
  const why = failure?.message ?? last?.outcome?.why ?? 'what the agent does on this event was not measured';
  return { plan, ...verdict, results, last, effect, why, probes, trace };
}

function transcriptsOf({ conversation }: State, planned: PlannedCall[]): Record<string, string> {
  if (!conversation) return {};
  const files = planned.flatMap(({ agent, input = {} }) =>
    [input.transcript_path, input.agent_transcript_path]
      .map(textOf)
      .filter(Boolean)
      .map((path) => {
        const lines = agent.transcript.write(conversation, {
          id: textOf(input.session_id) || ZERO_ID,
          cwd: textOf(input.cwd) || PLACES.project,
        });
        return [posix.resolve(PLACES.project, path.replace(/^~(?=\/)/, PLACES.home)), transcriptText(lines)];
      }),
  );
  if (files.length > 0) return Object.fromEntries(files);
  throw new UserError('the case has a conversation.json, and its input has no "transcript_path"', {
    hint: `Add "transcript_path": "${PLACES.home}/transcript.jsonl" to the input.`,
  });
}

export function broken(check: string, { message, hint }: UserError): Pick<Played, 'status' | 'failures'> {
  return { status: 'error', failures: [{ check, message, ...(hint && { hint }) }] };
}

/** The sandbox of a play. `keepsFiles` says that somebody will read them. */
export function sandboxOf(plan: Play, calls: PlannedCall[], keepsFiles: boolean): SandboxSpec {
  const { settings, records, sees } = plan;
  const { fixture, home, stubs, setup, linked, conversation, files } = plan.state;
  const launches = calls.map(({ launch }) => launch);
  const expectsFiles = calls.some(({ expected }) => statedKeys(expected, 'file').length > 0);
  return {
    fixture,
    home,
    stubs: records.writes && stubs ? reportingStubs(stubs) : stubs,
    setup,
    personal: plan.hook.personal,
    spaced: sees.spaced,
    installed: sees.installed,
    replaced: replacedIn(plan),
    hasProbes: records.probes,
    disposable:
      calls.length === 1 && ![keepsFiles, expectsFiles, records.writes, files, conversation].some(Boolean),
    caches: firstOfEach(
      calls.flatMap(({ caches }) => caches),
      ({ env }) => JSON.stringify(env),
    ),
    stateFolders: STATE_FOLDERS,
    hidden: linked,
    included: settings.include,
    withheld: settings.hide,
    clock: settings.clock === undefined ? undefined : new Date(settings.clock),
    shown: launches.flatMap(({ shown }) => shown),
    folders: launches.flatMap(({ folders }) => folders),
    packages: launches.some(({ fromProject }) => fromProject),
  };
}

function replacedIn({ hook: { madeExecutable = [] }, sees: { replaced } }: Play): SandboxSpec['replaced'] {
  if (madeExecutable.length === 0) return replaced;
  const all = firstOfEach(
    [...(replaced ?? []), ...madeExecutable.map((path) => ({ path }))],
    ({ path }) => path,
  );
  return all.map((each) => ({ ...each, isExecutable: madeExecutable.includes(each.path) }));
}

/** Runs the state's setup script, and writes its transcript and its files. */
export async function prepareState(
  workspace: Workspace,
  { state, settings }: Play,
  calls: PlannedCall[],
): Promise<Pick<Played, 'status' | 'failures'>> {
  const timeoutMs = Math.max(settings.timeout_ms ?? 0, DEFAULT_TIMEOUT_MS);
  const env = calls[0]?.launch.env ?? {};
  const exit = state.setup === undefined ? undefined : await workspace.setUp({ env, timeoutMs });
  if (exit && (exit.kind !== 'exited' || exit.code !== 0)) {
    const said = exit.stderr.toString().trim().slice(-1000);
    const what =
      exit.kind === 'exited' ? `exited ${exit.code}` : `failed: ${unfinished(exit, timeoutMs).message}`;
    return broken(
      'setup',
      new UserError(
        `setup.sh${state.named === undefined ? '' : ` of the state ${state.named}`} ${what}${said && `: ${said}`}`,
      ),
    );
  }
  if (state.named !== undefined)
    hideFromGit(
      workspace,
      calls.flatMap(({ launch }) => launch.shown),
    );
  for (const [path, text] of Object.entries(state.assumed ?? {}))
    if (!workspace.files.stat(posix.relative(PLACES.project, path))) workspace.put(path, text);
  for (const [path, text] of Object.entries({ ...transcriptsOf(state, calls), ...state.files }))
    workspace.put(path, text);
  return { status: 'pass', failures: [] };
}

// In a real project the hook's own files are committed, so they must not make a state's clean tree dirty.
function hideFromGit({ files, put }: Workspace, shown: string[]): void {
  const list = '.git/info/exclude';
  if (files.stat('.git')?.kind !== 'folder') return;
  const before = files.stat(list)?.kind === 'file' ? files.read(list).toString() : '';
  put(
    `${PLACES.project}/${list}`,
    [before, ...shown.map((path) => `/${path.replaceAll(/[*?[\\]/g, '\\$&')}`), ''].join('\n'),
  );
}
