// Holds the files that a hook leaves in the real agent against those that it leaves under `run`.
import { dirname, extname } from 'node:path';
import { fieldsOf, merged, only, textOf, type Fields } from '../../base/fields.js';
import { quoted } from '../../base/quoting.js';
import type { FileView } from '../../match/files.js';
import { compileExpectations, type Observed } from '../../play/expectations.js';
import type { Comparing } from './causes.js';
import type { Observation } from './observe.js';
import type { PredictedCall } from './prediction.js';

const IDS = ['transcript_path', 'session_id', 'tool_use_id', 'prompt_id', 'turn_id', 'agent_id'];
const WORD = /(?<![\p{L}\d_-])\p{L}{2,}(?![\p{L}\d_-])/gu;

/** Says how they differ, if they do. */
export async function fileDifference(
  comparing: Comparing,
  call: PredictedCall,
  seen: Observation,
): Promise<string | undefined> {
  const { workspace, agent } = comparing;
  const { expectation } = call.finished.call;
  const received = seen.starts[0]?.input ?? {};
  const places = counterparts(call, seen);
  const lost = [...call.written.keys()].find((path) => !places.has(path) && !seen.isOfCall(path));
  if (lost !== undefined) return `the hook did not write ${lost}`;

  const names = new Map([...places].map(([path, place]) => [place, path]));
  const files: FileView = {
    stat: (path) => workspace.files.stat(places.get(path) ?? path),
    read: (path) => withIdsOf(call.stated, received, workspace.files.read(places.get(path) ?? path)),
    list: () => workspace.files.list().map((place) => names.get(place) ?? place),
  };
  // Before a tool runs, the case says nothing of what the tool then does to its file.
  const isJudged = (path: string): boolean => call.event.startsWith('Post') || !seen.isOfCall(path);
  if (expectation) {
    const { files: wanted = {}, expect_file, writes_only } = expectation.expected;
    const expected = {
      exit_code: 0,
      files: only(wanted, Object.keys(wanted).filter(isJudged)) as typeof wanted,
      expect_file,
      writes_only,
    };
    const own = seen.changed.filter(
      (place) => names.has(place) || !(isOfAgent(place) || seen.isOfCall(place)),
    );
    const fingerprints = (): Map<string, string> =>
      new Map(own.map((place) => [names.get(place) ?? place, '']));
    const observed = { code: 0, before: new Map(), files: { ...files, fingerprints } } as Observed;
    for (const check of await compileExpectations({ ...expectation, expected }, agent, call.event)) {
      const [failure] = await check(observed);
      if (failure) return `the hook's files are not as the case expects: ${failure.message}`;
    }
  }
  return lostContent(comparing, call, received, files, [...places.keys()].filter(isJudged));
}

// Where each file that the hook wrote under `run` is. A name may hold an id, a time or chance.
function counterparts({ written }: PredictedCall, { changed }: Observation): Map<string, string> {
  const places = new Map(
    [...written.keys()].flatMap((path) => (changed.includes(path) ? [[path, path]] : [])),
  );
  for (const path of written.keys()) {
    const free = changed.filter((place) => ![...places.values()].includes(place));
    const place = places.get(path) ?? free.find((other) => isSameButForIds(path, other));
    if (place !== undefined) places.set(path, place);
  }
  return places;
}

function isSameButForIds(path: string, place: string): boolean {
  const [parts, others] = [path.split('/'), place.split('/')];
  const isMadeUp = (name: string): boolean => /\d.*\d|[a-z][A-Z].*[A-Z\d]|^tmp\./.test(name);
  // An agent names a plugin's folder after the plugin and where it came from.
  const isOfPlugin = (name: string, other: string): boolean =>
    isOfAgent(dirname(path)) && other.startsWith(`${name}-`);
  return (
    parts.length === others.length &&
    (extname(path) === extname(place) || isMadeUp(extname(place))) &&
    parts.every(
      (name, index, _, other = others[index] ?? '') =>
        name === other || isMadeUp(other) || isOfPlugin(name, other),
    )
  );
}

function isOfAgent(path: string): boolean {
  return path.startsWith('~/.');
}

function withIdsOf(stated: Fields, received: Fields, content: Buffer): Buffer {
  const pairs = IDS.map((key) => [textOf(received[key]), textOf(stated[key])] as const);
  const text = pairs.reduce(
    (each, [real, own]) => (real && own ? each.replaceAll(real, () => own) : each),
    content.toString('latin1'),
  );
  return Buffer.from(text, 'latin1');
}

// A word that a file holds under `run` must be there too, unless it came of chance or of a field that the agent fills in itself.
async function lostContent(
  { codes, writtenOn }: Comparing,
  call: PredictedCall,
  received: Fields,
  files: FileView,
  paths: string[],
): Promise<string | undefined> {
  // Under `run` there is no transcript.
  if (codes.some((code) => code.mentions(/transcript_?path/i))) return undefined;
  const wordsOf = (text = ''): Set<string> => new Set(text.match(WORD));
  let again: Map<string, string> | undefined;
  for (const path of paths.filter((each) => files.stat(each)?.kind === 'file')) {
    const there = files.read(path).toString();
    const words = wordsOf(there);
    const lacking = [...wordsOf(call.written.get(path))].filter((word) => !words.has(word));
    if (lacking.length === 0) continue;
    again ??= await writtenOn(call, fieldsOf(merged(call.stated, received)));
    const steady = wordsOf([...again.values()].join('\n'));
    const word = lacking.find((each) => steady.has(each));
    if (word)
      return `the hook wrote ${quoted(there)} to ${path}, without the ${quoted(word)} that it has under run`;
  }
  return undefined;
}
