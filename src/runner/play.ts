import { readdirSync } from 'node:fs';
import { posix } from 'node:path';
import { ZERO_ID } from '../agents/events.js';
import { transcriptText } from '../agents/transcript.js';
import { textOf } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { asUserError, UserError } from '../base/user-error.js';
import type { Settings } from '../corpus/formats.js';
import type { Case } from '../corpus/load-case.js';
import { mergeSettings } from '../corpus/settings.js';
import { cachesFor } from '../languages/lookup.js';
import type { Failure } from '../match/failure.js';
import { STATE_FOLDERS } from '../project/folders.js';
import { agentFor } from '../project/hook-agent.js';
import { hookCode } from '../project/hook-code.js';
import type { Hook } from '../project/hook.js';
import { launchOf } from '../project/launch.js';
import { DEFAULT_TIMEOUT_MS, type Variation } from '../project/variation.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { probesOf, type SandboxSpec, PLACES } from '../sandbox/spec.js';
import type { Workspace } from '../sandbox/workspace.js';
import { readInput, ownEventOf, stdinOf } from './call-input.js';
import { compileExpectations, statedKeys } from './expectations.js';
import { playCall, unfinished, type Observer, type PlannedCall, type PlayedCall } from './play-call.js';
import type { CaseResult } from './result.js';
import { reportingStubs } from './writes.js';

/** Where cases are played. */
export interface Session {
  root: string;
  sandbox: Sandbox;
}

export interface PlayOptions extends Variation {
  /** Is shown each call that ends, while its files are still there. */
  observe?: Observer;
  /** Is given the names that probes have left, once the calls are over. */
  onProbes?: (names: string[]) => void;
}

export interface Played {
  status: CaseResult['status'];
  failures: Failure[];
  /** The calls that were made. The first that does not pass is the last. */
  calls: PlayedCall[];
  settings: Settings;
}

/** Plays a case's calls in one workspace. What is wrong with the case or its hook is in the result; only a fault of the machine rejects. */
export async function play(
  session: Session,
  hook: Hook,
  subject: Case,
  variation: PlayOptions = {},
): Promise<Played> {
  const settings = mergeSettings(mergeSettings(hook.settings, subject.settings), variation.settings ?? {});
  const played: Played = { status: 'pass', failures: [], calls: [], settings };
  let check = 'case';
  try {
    if (hook.broken) throw hook.broken;
    const agent = agentFor(hook, settings);
    const author = agentFor(hook, mergeSettings(hook.settings, subject.settings));
    const planned: PlannedCall[] = [];
    for (const call of subject.calls) {
      const context = {
        agent,
        settings,
        through: variation.through,
        ...readInput(call, hook, settings, agent, author),
      };
      context.ownEvent ??= variation.ownEvent;
      const checks = call.expectation
        ? await compileExpectations(call.expectation, agent, context.event)
        : [];
      check = 'handler';
      const launch = launchOf(
        session.root,
        variation.bare ? { ...hook, handlers: [hook.script ?? []].flat() } : hook,
        context,
      );
      check = 'case';
      if (variation.wholeRepository) launch.shown = ['.'];
      const code = hookCode(session.root, launch, settings.include);
      launch.argv = [...(variation.wrapper ?? []), ...(variation.argv ?? launch.argv)];
      const nth = subject.calls.length > 1 ? planned.length : undefined;
      context.ownEvent = ownEventOf(context, launch);
      planned.push({
        ...context,
        stdin: stdinOf(call, context, author, variation),
        call,
        checks,
        launch,
        nth,
        code,
        caches: cachesFor(code),
      });
    }
    await session.sandbox.withWorkspace(
      sandboxSpecOf(subject, settings, planned, variation),
      async (workspace) => {
        if (subject.setup !== undefined) Object.assign(played, await setUp(workspace, planned, settings));
        for (const [path, text] of Object.entries({ ...transcriptsOf(subject, planned), ...variation.files }))
          workspace.put(path, text);
        for (const next of planned) {
          if (played.status !== 'pass') break;
          const { status, failures, ...call } = await playCall(workspace, next, variation);
          played.calls.push(call);
          played.status = status;
          played.failures = failures.map((failure) => ({
            ...failure,
            ...(next.call.step && { step: next.call.step }),
          }));
        }
        variation.onProbes?.(readdirSync(probesOf(workspace.folders)));
      },
    );
  } catch (error) {
    Object.assign(played, broken(check, asUserError(error)));
  }
  if (played.calls.at(-1)?.exit.kind === 'not-started' || played.failures[0]?.check === 'setup')
    await session.sandbox.probe();
  return played;
}

function transcriptsOf({ conversation }: Case, planned: PlannedCall[]): Record<string, string> {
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

/** The sandbox of a case. */
export function sandboxSpecOf(
  { fixture, home, stubs, setup, linked, conversation }: Case,
  settings: Settings,
  planned: PlannedCall[],
  { spaced, observe, replaced, installed, watched, files, onProbes }: PlayOptions,
): SandboxSpec {
  const launches = planned.map(({ launch }) => launch);
  return {
    fixture,
    home,
    stubs: watched && stubs ? reportingStubs(stubs) : stubs,
    setup,
    spaced,
    installed,
    hasProbes: onProbes !== undefined,
    replaced,
    disposable:
      planned.length === 1 &&
      !(observe ?? watched ?? files ?? conversation) &&
      !planned.some(({ call }) => statedKeys(call.expectation?.expected, 'file').length > 0),
    caches: firstOfEach(
      planned.flatMap(({ caches }) => caches),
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

/** Runs a case's setup.sh. */
export async function setUp(
  workspace: Workspace,
  [first]: PlannedCall[],
  settings: Settings,
): Promise<Pick<Played, 'status' | 'failures'>> {
  const timeoutMs = Math.max(settings.timeout_ms ?? 0, DEFAULT_TIMEOUT_MS);
  const exit = await workspace.setUp({ env: first?.launch.env ?? {}, timeoutMs });
  if (exit.kind === 'exited' && exit.code === 0) return { status: 'pass', failures: [] };
  const said = exit.stderr.toString().trim().slice(-1000);
  const what =
    exit.kind === 'exited' ? `exited ${exit.code}` : `failed: ${unfinished(exit, timeoutMs).message}`;
  return broken('setup', new UserError(`setup.sh ${what}${said && `: ${said}`}`));
}
