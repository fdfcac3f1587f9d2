// Whether one case asks at least as much as another, however each is written.
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isFields, tryJson, type Fields } from '../../base/fields.js';
import type { Config, Expected, HookSettings } from '../../corpus/formats.js';
import type { Case } from '../../corpus/load-case.js';
import { DEFAULT_TIMEOUT_MS } from '../../play/plan.js';

/** Says whether a path is in the candidate. */
export type Exists = (path: string) => boolean;

/** A file's bytes, or its value if it is JSON. */
export function contentOf(file: string): unknown {
  const bytes = readFileSync(file);
  return (file.endsWith('.json') ? tryJson(new TextDecoder().decode(bytes)) : undefined) ?? bytes;
}

function filesIn(folder: string | undefined): Fields {
  const entries = folder === undefined ? [] : readdirSync(folder, { recursive: true, withFileTypes: true });
  return Object.fromEntries(
    entries.map((entry) => {
      const path = join(entry.parentPath, entry.name);
      const content = entry.isFile()
        ? [statSync(path).mode & 0o100, contentOf(path)]
        : entry.isSymbolicLink() && readlinkSync(path);
      return [relative(folder ?? '', path), content];
    }),
  );
}

/** Whether `now` plays the same in the same state, and expects no less. Settings are not compared. */
export function asksAsMuch(old: Case, now: Case): boolean {
  const played = ({ calls, stubs, setup, conversation }: Case): unknown => [
    calls.map(({ input }) => input),
    stubs,
    setup,
    conversation,
  ];
  return (
    isDeepStrictEqual(played(old), played(now)) &&
    old.calls.every(({ expectation }, at) =>
      expectsAsMuch(expectation?.expected, now.calls[at]?.expectation?.expected),
    ) &&
    (['fixture', 'home'] as const).every((part) => isDeepStrictEqual(filesIn(old[part]), filesIn(now[part])))
  );
}

export function expectsAsMuch(old: Partial<Expected> = {}, now: Partial<Expected> = {}): boolean {
  const { $schema: _, description: _text, decision, writes_only, stdout_json, ...rest } = old;
  const named = (word: Expected['decision']): unknown => (word === 'deny' ? 'block' : word);
  return (
    (!decision || named(decision) === named(now.decision)) &&
    (!writes_only || now.writes_only?.every((glob) => writes_only.includes(glob)) === true) &&
    (stdout_json === undefined || isPartOf(stdout_json, now.stdout_json)) &&
    isPartOf(Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null)), now)
  );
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
  const fixed = ({ env = {}, agent, event, plugin_root, hide = [], clock, stdio }: HookSettings): unknown => [
    { ...env },
    [agent, event, clock, stdio],
    exists(old.plugin_root ?? '.') && plugin_root,
    hide.toSorted(),
  ];
  const [before = [], after = []] = [old, now].map(({ command }) => command?.split(' '));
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
