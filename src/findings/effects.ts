import { stops } from '../agents/reply.js';
import { isFields, stringsIn, textOf, tryJson } from '../base/fields.js';
import { capped } from '../base/quoting.js';
import type { Variation } from '../project/variation.js';
import { goalOf } from './example-replies.js';
import type { Attempt, CaseCall, FinishedCall } from './subjects.js';

// What a hook does in a call, and whether it still does that in a replay.

type Answered = Pick<CaseCall, 'outcome'>;

export function decides({ outcome }: Answered): boolean {
  return outcome?.decision === 'allow' || outcome?.updatedInput !== undefined;
}

function informs({ outcome }: Answered): boolean {
  return Boolean(outcome?.modelSees.length);
}

function replies(call: Answered): boolean {
  return stops(call.outcome?.decision) || decides(call) || informs(call);
}

export function isActing(call: CaseCall): boolean {
  const { expect_file, files = {} } = call.expected ?? {};
  return replies(call) || Boolean(expect_file) || Object.values(files).some(Boolean);
}

/** Where all that the hook does is write, a replay has to watch its files. */
export function watchedFor(call: CaseCall): Variation {
  return replies(call) ? {} : { watched: true };
}

/** The same, and its files must also be as the case expects them. */
export function withFilesOf(call: CaseCall): Variation {
  return replies(call) || !isActing(call) ? {} : { watched: true, expectsFiles: true };
}

export function keeps(call: CaseCall, { last, holds, status }: Attempt): boolean {
  if (stops(call.outcome?.decision)) return holds;
  if (!replies(call)) return last !== undefined && last.writes?.paths.length !== 0 && status !== 'fail';
  return last !== undefined && (!decides(call) || decides(last)) && (!informs(call) || informs(last));
}

/** For a message: what is lost, and why. */
export function loss(call: CaseCall, { why, last, unstarted }: Attempt): string {
  const what = stops(call.outcome?.decision)
    ? 'block'
    : decides(call)
      ? 'decision'
      : informs(call)
        ? 'text for the model'
        : 'file';
  const said = unstarted ? undefined : (last?.crash?.said ?? last?.stderr.trim().split('\n')[0]);
  return `its ${what} goes away: ${why}${said ? ` (${capped(said, 200)})` : ''}`;
}

/** Why the agent throws away JSON that was meant as a reply, if it does. */
export function discardedIn({
  agent,
  event = '',
  ownEvent,
  outcome,
  stderr,
}: FinishedCall): string | undefined {
  if (outcome?.discarded) return outcome.discarded;
  if (outcome?.decision !== 'none' || !stderr.startsWith('{') || outcome.modelSees.length > 0)
    return undefined;
  const meant = agent.judge(event, { code: 0, stdout: stderr, stderr: '', ownEvent });
  return stops(meant?.decision) || (meant?.discarded && goalOf(stderr) === 'block')
    ? 'it is on stderr, and only stdout is read'
    : undefined;
}

/** Whether an async hook gives a verdict or a rewrite, which counts for nothing there. */
export function isUnheeded({ outcome, awaited }: Pick<FinishedCall, 'outcome' | 'awaited'>): boolean {
  return outcome?.decision === 'none' && (stops(awaited?.decision) || decides({ outcome: awaited }));
}

/** Whether a hook tries to act in a way that the agent does not honour. */
export function misfires(call: FinishedCall): boolean {
  const { agent, event = '', code, outcome, crash, async } = call;
  const exitsInVain = code !== 0 && !crash && !async && outcome?.decision === 'none' && agent.canBlock(event);
  return discardedIn(call) !== undefined || isUnheeded(call) || exitsInVain;
}

/** Whether a watched call decides, sends text, writes a file or calls a stub, or tries to. */
export function doesAnything(call: FinishedCall): boolean {
  const { code, stdout, stderr, outcome, writes } = call;
  const json = tryJson(stdout.trim());
  const text = isFields(json)
    ? textOf(json.systemMessage)
    : stdout.trim() + (code === 0 || call.crash ? '' : stderr.trim());
  // Where the agent's part was not measured, any reply may count.
  const isReply = outcome
    ? outcome.decision !== 'none' || replies(call)
    : code === 2 || stringsIn(json).length > 0;
  return (
    isReply || misfires(call) || text !== '' || writes?.calledStub === true || Boolean(writes?.paths.length)
  );
}
