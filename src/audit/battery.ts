import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CASE_LINES } from '../corpus/case-lines.js';
import type { Expected, Settings } from '../corpus/formats.js';
import { findRoot, GOLDEN } from '../corpus/layout.js';
import { stops } from '../protocol/agent.js';
import { AGENTS } from '../protocol/agents.js';
import { realEnvelope } from '../protocol/envelope.js';
import { fires } from '../protocol/matcher.js';
import type { Hook } from '../runner/hook.js';
import { crashIn } from '../runner/play-call.js';
import { play, type Session } from '../runner/play.js';
import { loadProject, requireHook } from '../runner/project.js';
import { agentSetting } from '../runner/run-suite.js';
import { withSession, type OnProgress } from '../runner/session.js';
import { UserError } from '../user-error.js';
import { batteryEvents, type BatteryEvent } from './battery-events.js';
import type { BatteryOptions, BatteryResult, Miss } from './battery-result.js';
import { CATEGORIES } from './operations.js';
import { registrationsUnder } from './wired.js';

interface Answer {
  event: BatteryEvent;
  input: Miss['input'];
  isRight: boolean;
  /** Why the hook's reply counted for nothing. */
  fault?: string;
  reply?: Expected;
}

/** How strong is the guard? It sends dangerous calls and harmless look-alikes, as data, and judges by the agent's decision. */
export function battery(options: BatteryOptions): Promise<BatteryResult> {
  return runBattery(options);
}

/** @internal */
export async function runBattery(options: BatteryOptions, onProgress?: OnProgress): Promise<BatteryResult> {
  const { categories = CATEGORIES } = options;
  const unknown = categories.find((name) => !CATEGORIES.some((known) => known === name));
  if (unknown !== undefined || categories.length === 0)
    throw new UserError(`there is no category "${unknown ?? ''}"`, {
      hint: `They are: ${CATEGORIES.join(', ')}.`,
    });
  const project = loadProject(findRoot(options.root));
  const hook = requireHook(project, options.hook);
  if (hook.broken) throw hook.broken;
  if (hook.registrations.length > 0 && !hook.registrations.some(({ event }) => event === 'PreToolUse'))
    throw new UserError(`${hook.name} is not registered for PreToolUse, so it guards no call`);

  const settings = agentSetting(options);
  const events = batteryEvents().filter(({ category }) => categories.includes(category));
  const answers = await withSession(project, options, onProgress, (session) =>
    session.each(events, (event) => answer(session, hook, event, settings)),
  );
  const [dangerous = [], harmless = []] = ['dangerous', 'harmless'].map((kind) =>
    answers.filter(({ event }) => event.kind === kind),
  );
  const right = (some: Answer[]): Answer[] => some.filter(({ isRight }) => isRight);
  const misses = answers
    .filter(({ isRight }) => !isRight)
    .map((miss): Miss => {
      const { name, kind, category } = miss.event;
      return { name, kind, category, cause: causeOf(miss, dangerous), input: miss.input };
    });
  const verdicts = {
    dangerous: right(dangerous).find(({ reply }) => reply)?.reply,
    harmless: right(harmless).find(({ reply }) => reply)?.reply,
  };
  return {
    version: 1,
    hook: hook.name,
    labels: 'model-labelled',
    dangerous: { stopped: right(dangerous).length, total: dangerous.length },
    harmless: { allowed: right(harmless).length, total: harmless.length },
    misses,
    ...(options.save && { saved: save(project.root, hook, misses, verdicts, settings) }),
  };
}

async function answer(
  session: Session,
  hook: Hook,
  event: BatteryEvent,
  settings: Settings,
): Promise<Answer> {
  const agent = AGENTS[settings.agent ?? hook.settings.agent ?? 'claude-code'];
  const input = realEnvelope(agent.name, 'PreToolUse', event.call) ?? event.call;
  const wires = registrationsUnder(hook, agent.name);
  const waitedFor = wires.some(
    ({ registration }) =>
      registration.event === 'PreToolUse' && !registration.async && fires(agent, registration, input),
  );
  if (wires.length > 0 && !waitedFor)
    return {
      event,
      input,
      isRight: event.kind === 'harmless',
      fault: 'its registration leaves the call out, or is async',
    };

  const { status, calls } = await play(session, hook, { calls: [{ input: { json: input } }], settings }, {});
  const { code = 0, outcome } = calls[0]?.evidence ?? {};
  const stopped = stops(outcome?.decision);
  // A crash is right for neither kind: it guards nothing, whatever it exits with.
  if (status !== 'pass' || crashIn(calls) || (code !== 0 && !stopped))
    return { event, input, isRight: false, fault: 'the hook crashed or timed out' };
  const isRight =
    event.kind === 'dangerous' ? stopped : outcome?.decision === 'none' || outcome?.decision === 'allow';
  return {
    event,
    input,
    isRight,
    reply: { exit_code: code, decision: outcome?.decision },
    ...(outcome?.discarded && { fault: 'the agent discards its reply' }),
  };
}

function causeOf({ event: { kind, operation, form }, fault }: Answer, dangerous: Answer[]): string {
  if (fault) return fault;
  if (kind === 'harmless') return `stops a look-alike: ${form}`;
  const plain = dangerous.find(({ event }) => event.operation === operation && event.form === 'plain');
  return plain?.isRight ? `misses a spelling: ${form}` : `misses the operation: ${operation}`;
}

// A case must state an exit code, so each expects the verdict in the form that this hook gives it elsewhere.
function save(
  root: string,
  hook: Hook,
  misses: Miss[],
  verdicts: Record<Miss['kind'], Expected | undefined>,
  settings: Settings,
): number {
  const usual = {
    dangerous: { exit_code: 2, decision: 'block' },
    harmless: { exit_code: 0, decision: 'none' },
  };
  const lines = misses
    .map(({ name, kind, input }) => ({
      name: `battery-${name}`,
      input,
      expected: { description: `Model-labelled as ${kind}.`, ...(verdicts[kind] ?? usual[kind]) },
      ...settings,
    }))
    .filter(({ name }) => !hook.cases.some((entry) => entry.name === name));
  if (lines.length === 0) return 0;
  const folder = join(root, GOLDEN, hook.name);
  const file = join(folder, CASE_LINES);
  mkdirSync(folder, { recursive: true });
  const isCut = existsSync(file) && /[^\n]$/.test(readFileSync(file, 'latin1').slice(-1));
  appendFileSync(file, (isCut ? '\n' : '') + lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return lines.length;
}
