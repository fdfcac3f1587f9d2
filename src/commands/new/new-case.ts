import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { guessEvent } from '../../agents/events.js';
import { commonEvent } from '../../agents/lookup.js';
import { textOf, fieldsOf } from '../../base/fields.js';
import { TEXT, oneOf } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import {
  withPlayOf,
  recordDraft,
  saveDraft,
  type Draft,
  settingsFor,
  statedBy,
} from '../../cases/record/draft.js';
import { readFixture, type Fixture } from '../../cases/record/fixture.js';
import { withIncludes } from '../../cases/record/needs.js';
import type { Expected, InputChoice } from '../../corpus/formats.js';
import { findRoot } from '../../corpus/layout.js';
import { readConversation, withState } from '../../corpus/state.js';
import { filesOfCall, inputFor, INPUT_CHOICE, withRealFields, readNamed } from '../../events/from-flags.js';
import type { Finding } from '../../findings/finding.js';
import { playAsAgent } from '../../play/as-agent.js';
import type { Effect } from '../../play/effect.js';
import { requireOptions, SESSION_OPTIONS } from '../../play/option-shapes.js';
import type { SessionOptions } from '../../play/options.js';
import { selecting } from '../../play/route.js';
import { type Session, withSession } from '../../play/session.js';
import { registrationsFor } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { loadProject, requireHook } from '../../project/project.js';
import { textOfHook } from '../../project/users.js';

export interface NewCaseOptions extends SessionOptions, InputChoice {
  hook: string;
  name: string;
  /** A folder whose contents become the case's fixture. */
  fixture?: string;
  /** The name of a folder in .harness-evals/states. */
  state?: string;
  /** A file that becomes the case's conversation.json. */
  conversation?: string;
  /** The decision that the hook should give. The case is written with it, whatever the hook does. */
  expect?: Expected['decision'];
}

/** What `hookgold new --json` prints. */
export interface NewCase {
  version: 1;
  /** The case's folder, from the root. */
  path: string;
  expected: Expected;
  findings: Finding[];
  /** Present if the hook does not give the decision that was asked for, so that the case fails. */
  failure?: string;
  /** Present if git ignores some of the fixture, or if the agent would get another decision than the case does. */
  notes?: string[];
}

const DECISIONS = ['block', 'deny', 'ask', 'allow', 'defer', 'halt', 'none'];

/** Writes a realistic input, runs the hook on it, and records what it did as the expectation. */
export async function newCase(options: NewCaseOptions): Promise<NewCase> {
  const own = {
    hook: TEXT,
    name: TEXT,
    fixture: TEXT,
    state: TEXT,
    conversation: TEXT,
    expect: oneOf(...DECISIONS),
  };
  requireOptions('newCase', options, { ...SESSION_OPTIONS, ...INPUT_CHOICE, ...own }, ['hook', 'name']);
  const { name } = options;
  for (const text of [options.hook, name]) {
    if (!/^[^./\\\p{Cc}][^/\\\p{Cc}]{0,200}$/u.test(text) || /\.(?:jsonl?|ya?ml)$/.test(text))
      throw new UserError(`${JSON.stringify(text)} cannot be the name of a folder here`);
  }
  const project = loadProject(findRoot(options.root));
  const hook = requireHook(project, options.hook);
  if (hook.cases.some((entry) => entry.name === name))
    throw new UserError(`the case ${hook.name}/${name} exists already`, {
      hint: 'Choose another name, or record it again with `hookgold run --update`.',
    });
  const fixture = options.fixture === undefined ? undefined : readFixture(project.root, options.fixture);
  const draft = { ...draftOf(hook, options, fixture), state: withState(project.root, options.state, {}) };
  const [recorded, inAgent] = await withSession(
    project,
    options,
    undefined,
    async (session) =>
      [
        await recordDraft(session, hook, name, await withIncludes(session, hook, draft)),
        await agentDecision(session, hook, draft),
      ] as const,
  );
  const wanted = options.expect === 'deny' ? 'block' : options.expect;
  const { decision = 'none' } = recorded.expected;
  const isOther = wanted !== undefined && wanted !== null && wanted !== decision;
  const expected = isOther
    ? expecting(project.root, hook, wanted)
    : { ...recorded.expected, ...(wanted && { decision: wanted }) };
  const path = saveDraft(project.root, `${hook.name}/${name}`, { ...recorded, expected });
  const failure = isOther
    ? `${hook.name} exits ${recorded.expected.exit_code}, and its decision is ${decision}`
    : undefined;
  const notes = [...(fixture?.notes ?? [])];
  if (inAgent !== 'unknown' && inAgent !== decision)
    notes.push(
      `In this case the hook's decision is ${decision}. Through its registrations, ${hook.agent.title} gets ${inAgent}. \`hookgold explain\` says why.`,
    );
  return {
    version: 1,
    path,
    expected,
    findings: recorded.findings,
    ...(failure && { failure }),
    ...(notes.length > 0 && { notes }),
  };
}

// A case starts a hook in one way, and in a narrow view. The agent may start it in several, or not at all.
async function agentDecision(session: Session, hook: Hook, draft: Draft): Promise<Effect['decision']> {
  if (hook.registrations.length === 0) return 'unknown';
  const played = await withPlayOf(hook, draft, (plan) => playAsAgent(session, plan, { invoked: true }));
  return played?.effect.decision ?? 'none';
}

function draftOf(hook: Hook, options: NewCaseOptions, fixture: Fixture | undefined): Draft {
  const { agent, name } = hook;
  const registrations = registrationsFor(hook, agent);
  const named = options.event ?? hook.settings.event;
  const common = inputFor(hook, agent, hook.settings, options);
  const input = options.from === undefined ? withRealFields(agent, common) : common;
  const isUnnamed = options.event !== undefined && input.hook_event_name === undefined;
  const event =
    textOf(input.hook_event_name) ||
    ((named && commonEvent(named)) ??
      guessEvent(
        input,
        registrations.map((each) => each.event),
      ) ??
      '');
  const [registration] = selecting(agent, hook.registrations, event, input);
  if (!registration && registrations.length > 0) {
    const triggers = registrations.map((each) =>
      [each.event, each.matcher, each.if].filter(Boolean).join(' '),
    );
    throw new UserError(
      `${agent.title} would not call ${name} for this ${[event, textOf(input.tool_name)].join(' ').trim()} input`,
      {
        hint: `It is registered for: ${[...new Set(triggers)].join('; ')}`,
      },
    );
  }
  const isGiven = (path: string): boolean =>
    options.content === undefined && fixture !== undefined && existsSync(join(fixture.folder, path));
  const files = options.from === undefined ? filesOfCall(event, common, options.content) : {};
  return {
    input: options.from === undefined ? input : fieldsOf(readNamed(options.from).value),
    settings: {
      ...settingsFor(hook, registration?.source.agent === agent.name ? registration : undefined),
      ...(isUnnamed && { event }),
    },
    fixture,
    files: Object.fromEntries(Object.entries(files).filter(([path]) => !isGiven(path))),
    conversation:
      options.conversation === undefined ? undefined : readConversation(readNamed(options.conversation)),
  };
}

// The exit code is the one with which this hook gives that decision elsewhere, or seems to.
function expecting(root: string, hook: Hook, decision: Expected['decision']): Expected {
  const repliesInJson = /permissionDecision|["']decision["']|\bdecision:/.test(textOfHook(root, hook));
  const { exit_code = decision === 'block' && !repliesInJson ? 2 : 0 } =
    statedBy(root, hook).find((each) => each.decision === decision) ?? {};
  return { exit_code, decision };
}
