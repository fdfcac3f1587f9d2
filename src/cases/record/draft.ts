import { mkdtempSync, cpSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { agentNamed } from '../../agents/lookup.js';
import type { Registration } from '../../agents/registration.js';
import { fieldsOf, type Fields, tryJson } from '../../base/fields.js';
import { UserError } from '../../base/user-error.js';
import type { Settings, Conversation, Expected, ExpectedFile } from '../../corpus/formats.js';
import { tryLoadCase } from '../../corpus/load-case.js';
import { layered, type Prepared } from '../../corpus/state.js';
import { writeCase } from '../../corpus/write-case.js';
import { placeIn, findingsOfCalls } from '../../findings/apply.js';
import { distinct, type Finding } from '../../findings/finding.js';
import type { Explanation } from '../../languages/explain.js';
import { type Play, altered, playOfCase, DEFAULT_TIMEOUT_MS } from '../../play/plan.js';
import { play } from '../../play/play.js';
import { type Played, repliesIn } from '../../play/result.js';
import { timeoutOf } from '../../play/route.js';
import type { Session } from '../../play/session.js';
import { agentOfNewCase } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { roomyMemory } from '../../sandbox/memory-folder.js';
import { writeAll } from '../../sandbox/write-files.js';
import { accidentIn } from './accidents.js';
import type { Fixture } from './fixture.js';
import { record, type Recording, expectationOf } from './record.js';

// A case that is not yet written.

export interface Draft {
  input: Fields;
  settings: Settings;
  /** The fixture: a host folder, and more files by their paths in it. */
  fixture?: Pick<Fixture, 'folder' | 'leftOut'>;
  files?: Record<string, string>;
  setup?: string;
  /** The text of each stub, by its name. */
  stubs?: Record<string, string>;
  conversation?: Conversation;
  /** A named state, which lies under all those. */
  state?: Prepared;
}

/** Lends `use` the play of the case that a draft would become. */
export async function withPlayOf<T>(hook: Hook, draft: Draft, use: (plan: Play) => Promise<T>): Promise<T> {
  let fixture: string | undefined;
  try {
    return await use(playOfDraft(hook, draft, () => (fixture = draftFolder())));
  } finally {
    if (fixture) await rm(fixture, { recursive: true, force: true });
  }
}

/** The same play, for as long as the folder lasts that `newFolder` gives for its files. */
export function playOfDraft(hook: Hook, draft: Draft, newFolder: () => string): Play {
  const { input, settings, files = {}, setup, conversation } = draft;
  const stubs =
    draft.stubs && new Map(Object.entries(draft.stubs).map(([name, text]) => [name, Buffer.from(text)]));
  const own = Object.keys(files).length > 0 || draft.fixture?.leftOut.length ? newFolder() : undefined;
  if (own) fillFixture(draft, own);
  const fixture = own ?? draft.fixture?.folder;
  return playOfCase(hook, {
    calls: [{ input: { json: input } }],
    settings,
    ...layered(draft.state ?? {}, {
      fixture: fixture === undefined ? undefined : [fixture],
      setup,
      stubs,
      conversation,
    }),
  });
}

export function draftFolder(): string {
  return mkdtempSync(join(roomyMemory() ?? tmpdir(), 'hookgold-draft-'));
}

export function fillFixture({ fixture, files = {} }: Pick<Draft, 'fixture' | 'files'>, folder: string): void {
  const filter = (path: string): boolean => !fixture?.leftOut.includes(path);
  if (fixture) cpSync(fixture.folder, folder, { recursive: true, verbatimSymlinks: true, filter });
  writeAll(folder, Object.entries(files));
}

/** The settings of a new case: its agent, and as much time as its registration gives. */
export function settingsFor(hook: Hook, registration: Registration | undefined): Settings {
  const agent =
    registration && hook.settings.agent === undefined ? agentNamed(registration.source.agent) : hook.agent;
  const hasOwnLimit = hook.settings.timeout_ms === undefined && registration?.timeoutMs !== undefined;
  return {
    ...agentOfNewCase(hook, agent),
    ...(hasOwnLimit && { timeout_ms: timeoutOf(agent, registration, {}) }),
  };
}

export interface Recorded {
  draft: Draft;
  expected: Expected;
  findings: Finding[];
}

/** Settings under which it is another day, and another minute. */
export function elsewhen({ settings }: Hook): Settings {
  const TZ = settings.env?.TZ ?? (new Date().getUTCHours() < 11 ? 'Etc/GMT+12' : 'Pacific/Chatham');
  return settings.clock === undefined ? { env: { TZ } } : {};
}

/** Runs a draft twice, once `elsewhen`, and keeps what stays the same. `earlier` stands for that run. */
export async function recordDraft(
  session: Session,
  hook: Hook,
  name: string,
  draft: Draft,
  { limits = {}, earlier }: { limits?: Settings; earlier?: Recording } = {},
): Promise<Recorded> {
  const once = (settings: Settings): Promise<{ played: Played; recording?: Recording }> =>
    withPlayOf(hook, draft, async (plan) => {
      let recording: Recording | undefined;
      const played = await play(
        session,
        altered(plan, { settings: { ...settings, ...limits } }),
        (observed, planned) => {
          recording = record(observed, planned);
        },
      );
      return { played, recording };
    });
  const [first, second] = await Promise.all([
    once({}),
    earlier ? { recording: earlier } : once(elsewhen(hook)),
  ]);
  const accident = accidentIn(first.played) ?? ('played' in second ? accidentIn(second.played) : undefined);
  if (accident || !first.recording || !second.recording) throw new NotRecorded(hook, accident);
  if (
    first.recording.code !== second.recording.code ||
    first.recording.decision !== second.recording.decision
  )
    throw new NotRecorded(hook, {
      message: 'two runs gave different verdicts',
      hint: 'If it depends on the time, set "clock" in hook.json.',
    });
  const { timeout_ms = 0, ...others } = draft.settings;
  const place = placeIn(session.root, hook, name, first.played.plan.settings);
  return {
    // It is stored as the hook got it.
    draft: {
      ...draft,
      input: fieldsOf(tryJson(first.played.last?.stdin.toString() ?? '')),
      settings: timeout_ms > DEFAULT_TIMEOUT_MS ? draft.settings : others,
    },
    expected: expectationOf(first.recording, second.recording),
    findings: distinct(await findingsOfCalls(repliesIn(first.played), place)),
  };
}

export class NotRecorded extends UserError {
  constructor(hook: Hook, why: Explanation | undefined) {
    super(`${hook.name} was not recorded: ${why?.message}`, { hint: why?.hint });
  }
}

/** Gives the case's folder, from the root. */
export function saveDraft(root: string, id: string, { draft, expected }: Omit<Recorded, 'findings'>): string {
  const { input, setup, conversation, fixture, files = {}, state: { named } = {} } = draft;
  const settings = { ...draft.settings, ...(named !== undefined && { state: named }) };
  const hasFixture = fixture !== undefined || Object.keys(files).length > 0;
  const contents = {
    'input.json': input,
    'expected.json': expected,
    ...(Object.keys(settings).length > 0 && { 'case.json': settings }),
    ...(setup !== undefined && { 'setup.sh': setup }),
    ...Object.fromEntries(Object.entries(draft.stubs ?? {}).map(([name, text]) => [`bin/${name}`, text])),
    ...(conversation && { 'conversation.json': conversation }),
  };
  return writeCase(root, id, contents, (folder) => hasFixture && fillFixture(draft, join(folder, 'fixture')));
}

/** The exit code and the decision of each of a hook's cases. */
export function statedBy(root: string, { cases }: Hook): ExpectedFile[] {
  return cases.flatMap((entry) => {
    const expected = tryLoadCase(root, entry)?.calls.at(-1)?.expectation?.expected;
    return expected ? { exit_code: expected.exit_code, decision: expected.decision } : [];
  });
}
