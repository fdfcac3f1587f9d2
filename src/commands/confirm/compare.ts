// Holds what the agent did against what `run` saw. The reply rules serve only to name a likely cause.
import { isDeepStrictEqual } from 'node:util';
import { isStopEvent, isToolEvent } from '../../agents/events.js';
import type { Decision, Outcome } from '../../agents/reply.js';
import { fieldsOf, stringsIn, tryJson } from '../../base/fields.js';
import { capped, quoted } from '../../base/quoting.js';
import { explainStartError } from '../../languages/explain.js';
import { healthOf, isOfSandbox, type StartError } from '../../languages/health.js';
import type { Ended } from '../../languages/language.js';
import { outcomeOf } from '../../play/call.js';
import { compileExpectations, type Observed } from '../../play/expectations.js';
import { likelyCause, whyUncalled, type Comparing } from './causes.js';
import { fileDifference } from './compare-files.js';
import type { Observation } from './observe.js';
import { isMissable, describeRun, skipped, type CaseVerdict, type PredictedCall } from './prediction.js';

const ENDS_RUN: Decision[] = ['halt', 'defer'];
// Shorter text could stand in a request by chance.
const TELLING_LENGTH = 12;
// So much of a text arrives even where the agent cuts it.
const START = 1000;
const WORD = /(?<!\S)\p{L}+(?=\p{P}*(?!\S))/gu;

export async function compareCall(
  comparing: Comparing,
  call: PredictedCall,
  seen: Observation,
): Promise<CaseVerdict> {
  const { agent } = comparing;
  const { event, finished } = call;
  const differs = (inAgent: string, cause: string): CaseVerdict => ({
    kind: 'differs',
    underRun: describeRun(call),
    inAgent,
    cause,
    step: finished.call.step,
  });
  if (!seen.raised && !seen.areHooksOff)
    return {
      kind: 'skipped',
      reason: `${agent.title} did not raise ${event} for this input${seen.said && `; it said: ${capped(seen.said, 200)}`}`,
      wasTried: true,
    };
  const subject = agent.matcherSubject(event);
  const field = subject?.kind === 'field' ? subject.field : '';
  if (seen.raised && call.stated[field] !== undefined && seen.raised[field] !== call.input[field])
    return skipped(`${agent.title} cannot be made to send ${JSON.stringify(call.stated[field])} as ${field}`);

  if (seen.starts.length === 0)
    return isMissable(call)
      ? differs('it never called the hook', whyUncalled(comparing, call, seen))
      : { kind: 'confirmed' };
  const cause = likelyCause(comparing, call, seen);
  const replies = seen.starts.flatMap(({ ended }) => ended ?? []);
  const unstarted = startErrorIn(comparing, replies);
  if (unstarted) {
    const { message } = explainStartError(unstarted);
    return isOfSandbox(unstarted) ? skipped(message) : differs(`the hook never ran: ${message}`, cause);
  }
  if (!finished.outcome && (finished.code !== 0 || finished.stdout.trim().length > 2))
    return skipped(
      `it called the hook, but \`run\` does not know what ${agent.title} does with a reply to ${event}`,
    );
  const fate = fateOf(call, seen);
  if (fate === 'unclear')
    return skipped(`a permission rule ${seen.ranWith ? 'approves' : 'stops'} this call before the hook can`);
  if (fate) return differs(fate, cause);
  if (replies.length === 0 && isMissable(call))
    return differs('it ended the hook before the hook had finished', cause);
  const [failed] = replies.every(({ code }) => code !== 0 && code !== finished.code) ? replies : [];
  if (failed) return differs(`the hook exited ${failed.code}`, cause);
  const files = await fileDifference(comparing, call, seen);
  if (files) return differs(files, cause);
  if (finished.async && finished.outcome?.modelSees.length && seen.followedBy.length === 0)
    return skipped("a headless run ends before this async hook's text can reach the model");
  const text = await textDifference(comparing, call, seen, replies);
  return text ? differs(text, cause) : { kind: 'confirmed' };
}

function startErrorIn({ codes }: Comparing, replies: Ended[]): StartError | undefined {
  return replies
    .flatMap((reply) => codes.map((code) => healthOf(reply, code)))
    .find((health) => health.kind === 'never-ran')?.error;
}

// What became of the action, if that is not what the decision stands for.
function fateOf(
  { event, finished: { outcome }, stated }: PredictedCall,
  { raised, ranWith, decidedBy, followedBy, starts }: Observation,
): string | undefined {
  const decision = outcome?.decision ?? 'none';
  const goesOn = followedBy.includes(
    stated.agent_id !== undefined && event !== 'SubagentStart' ? 'subagent' : 'main',
  );
  if (event === 'PreToolUse' || event === 'PermissionRequest') {
    const shouldRun =
      decision === 'allow' || (event === 'PreToolUse' && (decision === 'none' || decision === 'halt'));
    if (!shouldRun && ranWith) return 'it called the hook, and the call went ahead';
    if (shouldRun && !ranWith && (decision === 'allow' || decidedBy !== 'rule'))
      return `it called the hook, and the call was ${decision === 'allow' ? 'not approved' : 'stopped'}`;
    if (decision === 'block' && decidedBy === 'rule') return 'unclear';
    if (decision === 'block' && decidedBy === 'other') return 'the call was stopped, but not by the hook';
    if (event === 'PermissionRequest' && decision === 'none' && decidedBy === 'hook')
      return 'the hook refused the call';
    const changes = Object.entries(outcome?.updatedInput ?? {}).some(
      ([key, value]) => !isDeepStrictEqual(value, fieldsOf(raised?.tool_input)[key]),
    );
    if (changes && ranWith && isDeepStrictEqual(ranWith, raised?.tool_input))
      return 'the call went ahead with its input unchanged';
  } else if (isStopEvent(event)) {
    const isKeptGoing = followedBy.includes(event === 'Stop' ? 'main' : 'subagent');
    return isKeptGoing === (decision === 'block')
      ? undefined
      : `it called the hook, and ${isKeptGoing ? 'was made to go on' : 'stopped'}`;
  } else if (event === 'PreCompact') {
    const compacted = followedBy.includes('compaction');
    return compacted === (decision === 'none')
      ? undefined
      : `it called the hook, and ${compacted ? 'compacted' : 'did not compact'}`;
  } else if (event.startsWith('UserPrompt')) {
    return goesOn === (decision === 'none')
      ? undefined
      : `it called the hook, and the prompt ${goesOn ? 'went to the model' : 'was stopped'}`;
  }
  if (ENDS_RUN.includes(decision) && followedBy.length > 0) return 'it called the hook, and the run went on';
  // A tool may end the run by itself.
  const isMidTurn =
    (isToolEvent(event) || event === 'SessionStart') && starts.some(({ ended }) => ended?.stdout);
  return isMidTurn && decision === 'none' && followedBy.length === 0
    ? 'it called the hook, and the run ended'
    : undefined;
}

async function textDifference(
  { agent, prediction }: Comparing,
  call: PredictedCall,
  { told, raised }: Observation,
  replies: Ended[],
): Promise<string | undefined> {
  // The model is shown the command line too, which may hold the very text.
  const sent = squeezed(
    prediction.registrations.reduce((text, { command }) => text.replaceAll(command, ''), told),
  );
  // An agent may drop a last full stop. Where `run` knows that it cuts a text, it puts words of its own between the lines.
  const holds = (text: string): boolean => sent.includes(squeezed(text).replace(/(?<=\w)\.$/, ''));
  const arrives = (text: string): boolean => holds(text) || text.split('\n').every(holds);
  const textsOf = ({ stdout, stderr }: Ended): string[] =>
    [...stringsIn(tryJson(stdout.trim()) ?? stdout), stderr].filter((text) => text.trim() !== '');
  const expected = call.finished.outcome?.modelSees ?? [];
  if (expected.length === 0) {
    if (!call.finished.outcome) return undefined;
    const known = squeezed(stringsIn([raised, agent.events]).join(' '));
    const extra = replies
      .flatMap(textsOf)
      .find(
        (text) =>
          text.trim().length >= TELLING_LENGTH &&
          !known.includes(squeezed(text)) &&
          holds(text.slice(0, START)),
      );
    return extra && `the model was told ${quoted(extra)}`;
  }
  if (expected.every(arrives)) return undefined;
  // The text may hold a time or an id. Then the hook's text of this run must arrive, and meet the case.
  for (const reply of replies) {
    const own = outcomeOf(call.finished, reply);
    if (!own?.modelSees.length || !own.modelSees.every(arrives)) continue;
    // A usage error exits 2 as well.
    if (reply.code !== 0 && isUnrelated(expected, own.modelSees))
      return `the model was told ${quoted(own.modelSees.join(' '))}`;
    if (await meetsCase(call, reply, own)) return undefined;
  }
  return expected.every((text) => holds(text.trim().slice(0, START)))
    ? 'it called the hook, and cut that text, so that only a part reached the model'
    : 'it called the hook, and that text did not reach the model';
}

/** Whether the first text has words, and the second has none of them. A number, an id or a path is no word. */
function isUnrelated(first: string[], second: string[]): boolean {
  const wordsOf = (texts: string[]): string[] => texts.join(' ').match(WORD) ?? [];
  const words = new Set(wordsOf(first));
  return words.size > 0 && !wordsOf(second).some((word) => words.has(word));
}

async function meetsCase(
  { finished: { call, agent, event } }: PredictedCall,
  reply: Ended,
  outcome: Outcome,
): Promise<boolean> {
  if (!call.expectation) return true;
  const { expect_file: _, files: __, writes_only: ___, ...expected } = call.expectation.expected;
  const observed = {
    code: reply.code,
    stdout: Buffer.from(reply.stdout),
    stderr: Buffer.from(reply.stderr),
    outcome,
  } as Observed;
  for (const check of await compileExpectations({ ...call.expectation, expected }, agent, event))
    if ((await check(observed)).length > 0) return false;
  return true;
}

function squeezed(text: string): string {
  return text.trim().replaceAll(/\s+/g, ' ');
}
