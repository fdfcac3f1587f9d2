import { createReadStream } from 'node:fs';
import { homedir } from 'node:os';
import glob from 'fast-glob';
import type { Agent } from '../agents/agent.js';
import { EVENTS } from '../agents/events.js';
import { commonEvent, AGENTS } from '../agents/lookup.js';
import type { PastLine } from '../agents/transcript.js';
import { inCommonNames } from '../agents/translation.js';
import { mapStrings, type Fields, fieldsOf, tryJson, textOf } from '../base/fields.js';
import { isWithin, realPath } from '../base/paths.js';
import { pathMap, mapText } from '../sandbox/path-map.js';
import { PLACES } from '../sandbox/spec.js';

// Reads history as a stream of events.

export interface PastEvent {
  /** Whose history it is; undefined for a hook's input. */
  agent?: Agent;
  /** With the project at /project, and HOME at the sandbox's. */
  input: Fields;
}

/** This repository's sessions, in the agents' folders. Under the root `/` that is all of them. */
export async function ownSessions(root: string, agents: Agent[]): Promise<string[]> {
  const patterns = agents.flatMap(({ transcript }) => transcript.history?.places(root) ?? []);
  const files: string[] = [];
  for (const file of glob
    .sync(patterns, { cwd: homedir(), absolute: true, suppressErrors: true })
    .toSorted()) {
    for await (const line of linesOf(file)) {
      if (line?.cwd === undefined) continue;
      if (root === '/' || isWithin(realPath(line.cwd) ?? line.cwd, root)) files.push(file);
      break;
    }
  }
  return files;
}

/** Gives the events of these names. It counts the `lines` that it knows and does not. */
export async function* eventsIn(
  file: string,
  root: string,
  {
    events,
    since = -Infinity,
    lines,
    onFailure,
  }: {
    events: string[];
    since?: number;
    lines: { known: number; unknown: number };
    onFailure?: (failure: NonNullable<PastLine['failure']>, time: number) => void;
  },
): AsyncGenerator<PastEvent> {
  let [cwd, project]: (string | undefined)[] = [];
  let moved = (text: string): string => text;
  for await (const line of linesOf(file)) {
    lines[line ? 'known' : 'unknown']++;
    cwd = line?.cwd ?? cwd;
    // A session from another machine began at the top of its project.
    if (cwd !== undefined && (project === undefined || !isWithin(cwd, project))) {
      project = isWithin(cwd, root) ? root : cwd;
      const map = pathMap(
        [
          [homedir(), PLACES.home],
          ...(project.length > 1 ? [[project, PLACES.project] as [string, string]] : []),
        ].filter((pair): pair is [string, string] => (pair[0] ?? '').length > 1),
      );
      moved = (text) => mapText(map, text);
    }
    if (!line || line.time < since) continue;
    if (line.failure) onFailure?.(line.failure, line.time);
    for (const input of line.inputs.filter((each) => events.includes(textOf(each.hook_event_name))))
      yield { agent: line.agent, input: mapStrings({ ...input, cwd: cwd ?? PLACES.project }, moved) };
  }
}

async function* linesOf(
  file: string,
): AsyncGenerator<(PastLine & { agent?: Agent; time: number }) | undefined> {
  const readers = AGENTS.map((agent) => ({ agent, read: agent.transcript.history?.reader() }));
  const stream = createReadStream(file, 'utf8');
  try {
    for await (const text of splitLines(stream)) {
      if (text.trim() === '') continue;
      const line = fieldsOf(tryJson(text.trim()));
      const time = Date.parse(textOf(line.timestamp));
      let known: (PastLine & { agent?: Agent }) | undefined =
        (line.hook_event_name ?? line.tool_input) === undefined ? undefined : asHookInput(line);
      for (const { agent, read } of readers) {
        const past = known ? undefined : read?.(line);
        if (past) known = { ...past, agent };
      }
      known ??= asHookInput(line);
      yield known && { ...known, time };
    }
  } finally {
    stream.destroy();
  }
}

// It may be in the format of any agent.
function asHookInput(line: Fields): (PastLine & { agent?: Agent }) | undefined {
  const isCommon = EVENTS.includes(textOf(line.hook_event_name));
  const agent = isCommon ? undefined : AGENTS.find(({ translation }) => translation.ownEventOf(line));
  const input = agent ? inCommonNames(agent, line) : line;
  const own = agent?.translation.ownEventOf(line) ?? textOf(line.hook_event_name);
  const event = commonEvent(own) || (input.tool_input === undefined ? '' : 'PreToolUse');
  return event === ''
    ? undefined
    : { agent, cwd: textOf(input.cwd) || undefined, inputs: [{ ...input, hook_event_name: event }] };
}

// readline reads ahead of a slow reader, by a thousand lines of any size.
async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of chunks) {
    const [first = '', ...lines] = chunk.split('\n');
    rest += first;
    for (const line of lines) {
      yield rest;
      rest = line;
    }
  }
  yield rest;
}
