import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { AGENTS } from '../../agents/lookup.js';
import { textOf, fieldsOf } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import { TEXTS, TEXT, FLAG } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import { ownSessions, eventsIn } from '../../events/history.js';
import { makeEvent } from '../../events/make.js';
import { unreadSettings } from '../../findings/unjudged.js';
import { requireOptions, CHECK_OPTIONS } from '../../play/option-shapes.js';
import { chosenAgent } from '../../play/options.js';
import { withSides, type Sides, withSession, type OnProgress } from '../../play/session.js';
import { commonAgent } from '../../project/hook-agent.js';
import { withProject } from '../../project/personal.js';
import { everyHook, type Project, requireHook } from '../../project/project.js';
import { withSnapshots } from '../../project/snapshots.js';
import { Tallies, type Sent, answersTo, calledIn } from './answers.js';
import { PastFailures } from './failures.js';
import type { ReplayOptions, Replayed } from './result.js';
import { Specimens } from './specimens.js';

// So many events, or so much of their text, are held at once.
const BATCH = { events: 200, characters: 8 * 2 ** 20 };
const VARYING = [
  'session_id',
  'transcript_path',
  'tool_use_id',
  'prompt_id',
  'turn_id',
  'agent_id',
  'agent_transcript_path',
  'duration_ms',
  'timestamp',
];

/** Sends real history, as data, to the hooks that are registered for it. */
export async function replay(options: ReplayOptions = {}): Promise<Replayed> {
  requireOptions('replay', options, {
    ...CHECK_OPTIONS,
    files: TEXTS,
    hook: TEXT,
    since: TEXT,
    base: TEXT,
    save: FLAG,
    user: FLAG,
  });
  return replayHistory(options);
}

export async function replayHistory(given: ReplayOptions, onProgress?: OnProgress): Promise<Replayed> {
  // History is private, so only an explicit choice hands it to unconfined hooks.
  const options = { ...given, sandbox: given.sandbox ?? true };
  const { base, since } = options;
  if (since !== undefined && (!/^\d{4}-\d\d-\d\d/.test(since) || Number.isNaN(Date.parse(since))))
    throw new UserError(`--since takes a date such as 2026-01-15, got ${quoted(since)}`);
  if (options.user && (base !== undefined || options.save))
    throw new UserError(
      '--user cannot go with --base or --save, since your own hooks have no commits and no cases',
    );
  return withProject(options, (load) =>
    replayIn(load({ chosen: [chosenAgent(options)] }), options, onProgress),
  );
}

async function replayIn(
  project: Project,
  options: ReplayOptions & { sandbox: boolean },
  onProgress?: OnProgress,
): Promise<Replayed> {
  const { base, hook, sandbox: confined, signal } = options;
  if (hook !== undefined) requireHook(project, hook);
  const files = await filesFor(project.isEmpty ? '/' : project.root, options);
  if (base === undefined)
    return withSession(project, options, onProgress, (session) =>
      replayOn(files, { candidate: session }, options),
    );
  return withSnapshots(project.root, { confined, base, signal }, async (snapshots) =>
    withSides(
      { base: snapshots.load(await snapshots.commit(base)), candidate: project },
      options,
      onProgress,
      (sides) => replayOn(files, sides, options),
    ),
  );
}

async function filesFor(root: string, options: ReplayOptions): Promise<string[]> {
  const { files = [] } = options;
  const absent = files.find((file) => statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false);
  if (absent !== undefined) throw new UserError('is not a file', { location: { file: absent } });
  const chosen = chosenAgent(options);
  const found = files.length > 0 ? files : await ownSessions(root, chosen ? [chosen] : AGENTS);
  if (found.length > 0) return found;
  const titles = AGENTS.flatMap(({ title, transcript }) => (transcript.history ? title : []));
  throw new UserError(`there is no session${root === '/' ? '' : ` of ${root}`} in ${homedir()}`, {
    hint: `hookgold reads the histories of ${titles.join(' and ')}. For any other, name a file of hook inputs, one a line.`,
  });
}

async function replayOn(
  files: string[],
  sides: Pick<Sides, 'candidate'> & Partial<Sides>,
  options: ReplayOptions,
): Promise<Replayed> {
  const { candidate: session, base: before } = sides;
  const { project } = session;
  const tally = new Tallies(before !== undefined);
  const specimens = options.save ? new Specimens() : undefined;
  const chosen = chosenAgent(options);
  const usual = chosen ?? commonAgent(everyHook(project));
  const failures = new PastFailures(everyHook(project));
  const seen = new Set<string>();
  const lines = { known: 0, unknown: 0 };
  let [batch, characters, events]: [Sent[], number, number] = [[], 0, 0];
  const flush = async (): Promise<void> => {
    const answered = await session.each(
      batch,
      (sent) => answersTo(sent, sides, { tally, specimens }),
      `events, of ${events} read so far`,
    );
    for (const answer of answered.flat()) tally.add(answer);
    [batch, characters] = [[], 0];
  };
  const projects = before ? [project, before.project] : [project];
  const registered = projects.flatMap(({ registry }) => registry.registrations);

  for (const file of files) {
    for await (const past of eventsIn(file, project.root, {
      events: registered.map((each) => each.event),
      lines,
      onFailure: (failure, time) => failures.add(failure, time),
      since: options.since === undefined ? undefined : Date.parse(options.since),
    })) {
      options.signal?.throwIfAborted();
      const event = textOf(past.input.hook_event_name);
      if (chosen && (past.agent ?? chosen) !== chosen) continue;
      // A project with no hooks for the history's own agent gets its events all the same.
      const agent =
        past.agent && registered.some(({ source }) => source.agent === past.agent?.name) ? past.agent : usual;
      const stated = Object.fromEntries(Object.entries(past.input).filter(([key]) => !VARYING.includes(key)));
      const input = makeEvent(agent, event, stated);
      const text = JSON.stringify({
        ...input,
        tool_input: { ...fieldsOf(input.tool_input), description: undefined },
      });
      const key = createHash('sha256').update(text).digest('base64').slice(0, 16);
      if (seen.has(key)) continue;
      const called = new Set(projects.flatMap((each) => calledIn(each, agent, input)));
      const hooks = [...called].filter((name) => name === (options.hook ?? name));
      if (hooks.length === 0) continue;
      seen.add(key);
      events++;
      characters += text.length;
      if (batch.push({ agent, input, hooks }) >= BATCH.events || characters > BATCH.characters) await flush();
    }
  }
  await flush();
  if (lines.known === 0)
    throw new UserError(
      `no line of ${files.length === 1 ? files[0] : `the ${files.length} files`} could be read`,
      {
        hint: 'Name a transcript, or a file with one hook input on each line. `jq -c` writes JSON so.',
      },
    );
  if (before && events === 0)
    throw new UserError('no hook is registered for any of these events, so nothing was compared', {
      hint: unreadSettings(project)[0]?.reason,
    });
  return {
    version: 1,
    files,
    events,
    unknown_lines: lines.unknown,
    ...(await tally.result()),
    failures: (await failures.result()).filter(({ hook }) => hook === (options.hook ?? hook)),
    ...(specimens && { saved: await specimens.save(session) }),
  };
}
