// What a case gives under `run`, which the agent is then held against.
import { noWay } from '../../agents/confirming.js';
import type { Registration } from '../../agents/registration.js';
import type { Fields } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { asUserError } from '../../base/user-error.js';
import type { CaseEntry } from '../../corpus/entries.js';
import { loadCase, type Case } from '../../corpus/load-case.js';
import { withSubject, makeEvent, isCaptured } from '../../events/make.js';
import { unregisteredHook } from '../../findings/rules/unregistered-hook.js';
import { needsWhatSandboxLacks } from '../../findings/start-trouble.js';
import { acts, effectOfOutcome } from '../../play/effect.js';
import { describeCheck } from '../../play/expectations.js';
import { addressOf } from '../../play/http.js';
import { type Play, playOfCase } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { isUnheeded, type Played, type Replied, repliesIn } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import { writesBetween } from '../../play/writes.js';
import type { Hook } from '../../project/hook.js';
import type { Judge } from './agent-workspace.js';

/** One call of a case, as it went under `run`. */
export interface PredictedCall {
  event: string;
  /** As the case states it, and whole, as the agent would send it. */
  stated: Fields;
  input: Fields;
  finished: Replied;
  /** The files that the hook made or changed, with the start of their text. */
  written: Map<string, string>;
}

export interface Prediction {
  kind: 'predicted';
  plan: Play;
  /** The agent's own registrations of the hook. */
  registrations: Registration[];
  calls: PredictedCall[];
  /** It has no state, and leaves none. */
  canShare: boolean;
}

export type CaseVerdict =
  | { kind: 'confirmed' }
  | {
      kind: 'skipped';
      reason: string;
      /** The agent was tried, and may have been kept from it. */ wasTried?: true;
    }
  | { kind: 'differs'; underRun: string; inAgent?: string; cause: string; step?: string };

const UNREGISTERED = 'nothing registers this hook';
const KEPT_BYTES = 65_536;

export function skipped(reason: string): CaseVerdict {
  return { kind: 'skipped', reason };
}

export async function predict(
  { session, agent }: Judge,
  hook: Hook,
  entry: CaseEntry,
): Promise<Prediction | CaseVerdict> {
  const registrations = hook.registrations.filter(
    ({ source }) => source.agent === agent.name && !source.isPorted,
  );
  if (hook.isAll) return skipped('the agent is held to one hook at a time');
  if (registrations.some((each) => each.served && !addressOf(each).isLocal))
    return skipped('its URL is not a port of this machine, so the agent cannot reach the server of the case');
  const [other] = hook.registrations;
  if (other && registrations.length === 0)
    return skipped(
      `it is registered only for another agent: register it for ${agent.title} too, or use --agent ${other.source.agent}`,
    );
  // A repository that registers no hook only ships them.
  if (
    !other &&
    (session.project.registry.registrations.length === 0 ||
      hook.settings.ignore_findings?.includes(unregisteredHook.id))
  )
    return skipped(UNREGISTERED);
  if (
    other &&
    registrations.every((registration) => needsWhatSandboxLacks({ root: session.root, registration }))
  )
    return skipped('its registered command needs a file that is not in the repository');
  if (!agent.confirming.rewritten && registrations.some(({ args, dropsArgs }) => args && !dropsArgs))
    return skipped(`hookgold cannot watch a hook that ${agent.title} starts without a shell`);
  let loaded: Case;
  let plan: Play;
  try {
    loaded = loadCase(session.root, entry);
    plan = playOfCase(hook, loaded, { agent: agent.name });
  } catch (error) {
    return notGreen(asUserError(error).message);
  }
  if (loaded.conversation)
    return skipped("the agent writes its own transcript, and not the case's conversation");
  const { agent: own } = loaded.settings;
  if (
    own !== undefined &&
    own !== agent.name &&
    hook.registrations.some(({ source }) => source.agent === own)
  )
    return skipped(`the case is for another agent: use --agent ${own}`);

  const { played, written, leavesTemporaryFiles } = await playWatching(session, plan);
  const [failure] = played.failures;
  const last = played.results.at(-1);
  if (
    last?.event !== undefined &&
    !agent.events.includes(last.event) &&
    !hook.registrations.some(({ event }) => event === last.event)
  )
    return skipped(`${agent.title} has no ${last.event} event`);
  if (failure) return notGreen(`${describeCheck(failure.check).label}: ${failure.message}`);
  const calls: PredictedCall[] = [];
  for (const [index, finished] of repliesIn(played).entries()) {
    const { event, input: stated, awaited } = finished;
    if (!stated) return skipped('no agent sends anything but a JSON object');
    if (event === undefined) return skipped(other ? 'the case names no event' : UNREGISTERED);
    if (!isCaptured(event)) return skipped(noWay(event));
    const input = makeEvent(agent, event, withSubject(agent, registrations, event, stated));
    // The agent is held to what an async hook means to do, unless the case says that it is not to.
    const isMeant = awaited && isUnheeded(finished) && finished.expected?.decision !== 'none';
    calls.push({
      event,
      stated,
      input,
      finished: isMeant ? { ...finished, outcome: awaited, effect: effectOfOutcome(awaited) } : finished,
      written: written[index] ?? new Map(),
    });
  }
  if (!other) {
    const acting = calls.find(isMissable);
    const cause = 'Nothing registers this hook.';
    return acting
      ? { kind: 'differs', underRun: describeRun(acting), inAgent: 'it never calls the hook', cause }
      : skipped(UNREGISTERED);
  }
  const { fixture, home, stubs, setup } = plan.state;
  const canShare =
    calls.length === 1 &&
    !registrations.some(({ served }) => served) &&
    written.every(({ size }) => size === 0) &&
    !leavesTemporaryFiles &&
    ![fixture, home, stubs, setup].some(Boolean);
  return {
    kind: 'predicted',
    plan,
    registrations,
    calls,
    canShare,
  };
}

function notGreen(why: string): CaseVerdict {
  return {
    kind: 'differs',
    underRun: `it does not pass: ${why}`,
    cause: 'There is no green result to confirm. `hookgold run` says more.',
  };
}

export function describeRun({ finished: { outcome, code }, written }: PredictedCall): string {
  const [[text], [path]] = [outcome?.modelSees ?? [], written.keys()];
  return [
    `exit ${code}`,
    outcome && `decision ${outcome.decision}`,
    text && `the model is told ${quoted(text)}`,
    path && `it writes ${path}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Plays a case, and notes what each of its calls writes. */
export async function playWatching(
  session: Session,
  plan: Play,
): Promise<{ played: Played; written: PredictedCall['written'][]; leavesTemporaryFiles: boolean }> {
  const written: PredictedCall['written'][] = [];
  let leavesTemporaryFiles = false;
  const played = await play(session, plan, ({ files, before }) => {
    const textOf = (path: string): string =>
      files.stat(path)?.kind === 'file' ? files.read(path).toString('utf8', 0, KEPT_BYTES) : '';
    const paths = writesBetween(before, files.fingerprints());
    written.push(new Map(paths.filter((path) => files.stat(path)).map((path) => [path, textOf(path)])));
    leavesTemporaryFiles ||= files.hasTemporary();
  });
  return { played, written, leavesTemporaryFiles };
}

/** Whether the hook does anything that would be missed if the agent did not call it. */
export function isMissable({ finished: { outcome, effect }, written }: PredictedCall): boolean {
  return written.size > 0 || acts(outcome ? effectOfOutcome(outcome) : effect);
}
