import type { Agent } from '../agents/agent.js';
import { EVENTS, guessEvent } from '../agents/events.js';
import type { Registration } from '../agents/hook-entries.js';
import { AGENTS } from '../agents/lookup.js';
import { isFields, textOf, tryJson } from '../base/fields.js';
import { didYouMean } from '../base/spelling.js';
import { asUserError, UserError } from '../base/user-error.js';
import type { Expected, Settings } from '../corpus/formats.js';
import type { Call, Case } from '../corpus/load-case.js';
import { mergeSettings } from '../corpus/settings.js';
import type { Failure } from '../match/failure.js';
import type { Hook } from '../project/hook.js';
import { startOf } from '../project/launch.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { SandboxSpec } from '../sandbox/spec.js';
import type { Workspace } from '../sandbox/workspace.js';
import { compileExpectations } from './expectations.js';
import {
  DEFAULT_TIMEOUT_MS,
  playCall,
  unfinished,
  type Observer,
  type PlannedCall,
  type PlayedCall,
} from './play-call.js';
import type { CaseResult } from './result.js';

/** Where cases are played. */
export interface Session {
  root: string;
  sandbox: Sandbox;
}

/** How a play departs from what the case says. */
export interface Variation {
  /** These outrank the case's own. */
  settings?: Settings;
  /** Start the hook as the agent does, by this registration. */
  through?: Registration;
  /** Show the whole repository in the working directory. */
  wholeRepository?: boolean;
  /** Put a space in the project's path. */
  spaced?: boolean;
  /** Give one file of the repository other contents. */
  replaced?: SandboxSpec['replaced'];
  /** Start this in place of the hook. */
  argv?: string[];
  /** Is shown each call that ends, while its files are still there. */
  observe?: Observer;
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
  variation: Variation = {},
): Promise<Played> {
  const settings = mergeSettings(mergeSettings(hook.settings, subject.settings), variation.settings ?? {});
  const played: Played = { status: 'pass', failures: [], calls: [], settings };
  let check = 'case';
  try {
    if (hook.broken) throw hook.broken;
    const agent = AGENTS[settings.agent ?? 'claude-code'];
    const planned: PlannedCall[] = [];
    for (const call of subject.calls) {
      const occasion = {
        agent,
        settings,
        through: variation.through,
        ...readInput(call, hook, settings, agent),
      };
      const checks = call.expectation
        ? await compileExpectations(call.expectation, agent, occasion.event)
        : [];
      check = 'handler';
      const start = startOf(session.root, hook, occasion);
      check = 'case';
      if (variation.wholeRepository) start.shown = ['.'];
      start.argv = variation.argv ?? start.argv;
      planned.push({ ...occasion, call, checks, start });
    }
    await session.sandbox.withWorkspace(
      sandboxSpecOf(subject, settings, planned, variation),
      async (workspace) => {
        if (subject.setup !== undefined) Object.assign(played, await setUp(workspace, planned, settings));
        for (const next of planned) {
          if (played.status !== 'pass') return;
          const { status, failures, ...call } = await playCall(
            session.root,
            workspace,
            next,
            variation.observe,
          );
          played.calls.push(call);
          played.status = status;
          played.failures = failures.map((failure) => ({
            ...failure,
            ...(next.call.step && { step: next.call.step }),
          }));
        }
      },
    );
  } catch (error) {
    Object.assign(played, broken(check, asUserError(error)));
  }
  if (played.calls.at(-1)?.exit.kind === 'not-started' || played.failures[0]?.check === 'setup')
    await session.sandbox.probe();
  return played;
}

export function broken(check: string, { message, hint }: UserError): Pick<Played, 'status' | 'failures'> {
  return { status: 'error', failures: [{ check, message, ...(hint && { hint }) }] };
}

function readInput(
  call: Call,
  hook: Hook,
  settings: Settings,
  agent: Agent,
): Pick<PlannedCall, 'event' | 'input'> {
  const value = 'json' in call.input ? call.input.json : tryJson(call.input.raw.toString());
  const input = isFields(value) ? value : undefined;
  if (settings.event !== undefined && !EVENTS.includes(settings.event)) {
    throw new UserError(`the setting "event" names no event: ${settings.event}`, {
      hint: didYouMean(settings.event, EVENTS),
    });
  }
  const own = hook.registrations.filter(({ source }) => source.agent === agent.name);
  const registered = (own.length > 0 ? own : hook.registrations).map(({ event }) => event);
  return {
    input,
    event: textOf(input?.hook_event_name) || (settings.event ?? guessEvent(input, registered)),
  };
}

function sandboxSpecOf(
  { fixture, home, stubs, setup, linked }: Case,
  settings: Settings,
  planned: PlannedCall[],
  { spaced, observe, replaced }: Variation,
): SandboxSpec {
  const starts = planned.map(({ start }) => start);
  return {
    fixture,
    home,
    stubs,
    setup,
    spaced,
    replaced,
    disposable:
      planned.length === 1 && !observe && !planned.some(({ call }) => readsFiles(call.expectation?.expected)),
    hidden: linked,
    included: settings.include,
    withheld: settings.hide,
    clock: settings.clock === undefined ? undefined : new Date(settings.clock),
    shown: starts.flatMap(({ shown }) => shown),
    folders: starts.flatMap(({ folders }) => folders),
    packages: starts.some(({ fromProject }) => fromProject),
  };
}

function readsFiles(expected: Expected | undefined): boolean {
  return Boolean(expected?.expect_file ?? expected?.files ?? expected?.writes_only);
}

async function setUp(
  workspace: Workspace,
  [first]: PlannedCall[],
  settings: Settings,
): Promise<Pick<Played, 'status' | 'failures'>> {
  const timeoutMs = Math.max(settings.timeout_ms ?? 0, DEFAULT_TIMEOUT_MS);
  const exit = await workspace.setUp({ env: first?.start.env ?? {}, timeoutMs });
  if (exit.kind === 'exited' && exit.code === 0) return { status: 'pass', failures: [] };
  const said = exit.stderr.toString().trim().slice(-1000);
  const what =
    exit.kind === 'exited' ? `exited ${exit.code}` : `failed: ${unfinished(exit, timeoutMs).message}`;
  return broken('setup', new UserError(`setup.sh ${what}${said && `: ${said}`}`));
}
