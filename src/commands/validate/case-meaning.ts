// Whether one case asks at least as much as another, however each is written.
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, isFields, tryJson, type Fields } from '../../base/fields.js';
import type { Layer } from '../../base/layers.js';
import { ancestry } from '../../base/paths.js';
import type { Config, ExpectedFile, HookSettings } from '../../corpus/formats.js';
import { type Play, DEFAULT_TIMEOUT_MS } from '../../play/plan.js';

/** Says whether a path is in the candidate. */
export type Exists = (path: string) => boolean;

/** A file's bytes, or its value if it is JSON. */
export function contentOf(file: string, bytes: Buffer = readFileSync(file)): unknown {
  return (file.endsWith('.json') ? tryJson(new TextDecoder().decode(bytes)) : undefined) ?? bytes;
}

function filesIn(layers: Layer[] = []): Fields {
  const ofFolder = (folder: string): [string, unknown][] =>
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const content = entry.isFile()
        ? [statSync(path).mode & 0o100, contentOf(path)]
        : entry.isSymbolicLink() && readlinkSync(path);
      return [relative(folder, path), content];
    });
  const ofTexts = (texts: Record<string, string>): [string, unknown][] =>
    Object.entries(texts).flatMap(([path, text]) =>
      ancestry(path).map((part): [string, unknown] => [
        part,
        part === path && [0, contentOf(path, Buffer.from(text))],
      ]),
    );
  return Object.fromEntries(
    layers.flatMap((layer) => (typeof layer === 'string' ? ofFolder(layer) : ofTexts(layer))),
  );
}

/** What of a play a case decides. */
export type Meaning = Pick<Play, 'steps' | 'state' | 'settings'>;

/** Whether `now` plays the same in the same state, and expects no less. Settings are not compared. */
export function asksAsMuch(old: Meaning, now: Meaning): boolean {
  const played = ({ steps, state: { stubs, setup, conversation, files, assumed } }: Meaning): unknown => [
    steps.map(({ input }) => input),
    [stubs, setup, conversation, files, assumed],
  ];
  return (
    isDeepStrictEqual(played(old), played(now)) &&
    old.steps.every(({ expectation }, at) =>
      expectsAsMuch(expectation?.expected, now.steps[at]?.expectation?.expected),
    ) &&
    (['fixture', 'home'] as const).every((part) =>
      isDeepStrictEqual(filesIn(old.state[part]), filesIn(now.state[part])),
    )
  );
}

export function expectsAsMuch(old: Partial<ExpectedFile> = {}, now: Partial<ExpectedFile> = {}): boolean {
  const {
    $schema: _,
    description: _text,
    decision,
    exit_code,
    writes_only,
    stdout_json,
    files = {},
    ...rest
  } = old;
  const isAmong = (some: unknown, all: unknown): boolean =>
    [some ?? []].flat().every((each) => [all].flat().includes(each));
  const named = (word: ExpectedFile['decision']): unknown => (word === 'deny' ? 'block' : word);
  return (
    (!decision || named(decision) === named(now.decision)) &&
    (!writes_only || now.writes_only?.every((glob) => writes_only.includes(glob)) === true) &&
    (stdout_json === undefined || isPartOf(stdout_json, now.stdout_json)) &&
    // Without an exit code, a case refuses a crash. The one that a decision is usually given with asks no less.
    (exit_code === undefined
      ? [undefined, 0, ...(decision === 'none' ? [] : [2])].includes(now.exit_code)
      : exit_code === now.exit_code || isImplied(old, now)) &&
    Object.entries(files).every(([path, wanted]) => isAmong(wanted, now.files?.[path])) &&
    Object.entries(rest).every(([key, value]) => isAmong(value, fieldsOf(now)[key]))
  );
}

// A stated decision says what the agent does, which is all that the usual exit codes stand for.
function isImplied(old: ExpectedFile, { exit_code, decision }: ExpectedFile): boolean {
  if (exit_code !== undefined) return false;
  const stops = decision === 'block' || decision === 'deny';
  return old.exit_code === 2 ? stops : old.exit_code === 0 && (Boolean(old.decision) || decision === 'none');
}

function isPartOf(part: unknown, whole: unknown): boolean {
  if (Array.isArray(part))
    return (
      Array.isArray(whole) &&
      part.length === whole.length &&
      part.every((item, at) => isPartOf(item, whole[at]))
    );
  if (!isFields(part)) return part === whole;
  return isFields(whole) && Object.entries(part).every(([key, value]) => isPartOf(value, whole[key]));
}

/**
 * Whether settings make a case no easier to pass. More of the repository may be included, since the hook has all of it
 * in the agent, and a path may go or change with its file.
 */
export function isAsStrict(old: HookSettings & Config, now: HookSettings & Config, exists: Exists): boolean {
  const isAmong = (some: string[] = [], all: string[] = []): boolean =>
    some.every((each) => all.includes(each));
  const fixed = ({
    env = {},
    agent,
    event,
    plugin_root,
    hide = [],
    clock,
    stdio,
    url,
    all_hooks = false,
  }: HookSettings): unknown => [
    { ...env },
    [agent, event, clock, stdio, url, all_hooks],
    exists(old.plugin_root ?? '.') && plugin_root,
    hide.toSorted(),
  ];
  const [before = [], after = []] = [old, now].map(({ command, serve }) => (command ?? serve)?.split(' '));
  const isGone = (word: string): boolean => {
    const path = word.replaceAll(/["']|\$\{?\w+\}?\/|^\/(?:repo|project)\//g, '');
    return /^[\w.-]+(?:\/[\w.-]+)+$/.test(path) && !exists(path);
  };
  return (
    isDeepStrictEqual(fixed(old), fixed(now)) &&
    (now.timeout_ms ?? DEFAULT_TIMEOUT_MS) <= (old.timeout_ms ?? DEFAULT_TIMEOUT_MS) &&
    isAmong(now.ignore_findings, old.ignore_findings) &&
    isAmong(now.mounts, old.mounts) &&
    isAmong(old.include?.filter(exists), now.include) &&
    before.length === after.length &&
    before.every(
      (word, at) =>
        word === after[at] ||
        (isGone(word) && !isGone(after[at] ?? '') && /^[\w"'${}./-]+$/.test(after[at] ?? '')),
    )
  );
}
