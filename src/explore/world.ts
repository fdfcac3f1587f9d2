// What a hook is given to work with. It starts with nothing, and grows by what the hook is seen to look for.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { cached } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import type { Draft } from '../cases/record/draft.js';
import { committedIn, lookedFor, mentionedFiles } from '../cases/record/needs.js';
import { languageOfName } from '../languages/lookup.js';
import type { Trace } from '../play/trace.js';
import { isGuest, type Hook } from '../project/hook.js';
import type { Project } from '../project/project.js';
import { PLACES } from '../sandbox/spec.js';
import { CALLS, FAILURE } from './deeds.js';
import type { Source } from './source.js';
import {
  CLEAN,
  EMPTY,
  ORIGIN,
  CONVERSATION,
  GIT,
  writing,
  isOfGit,
  isTranscript,
  stateFor,
  type Variant,
} from './states.js';

export type Supplied = Pick<Draft, 'files' | 'setup' | 'stubs' | 'conversation'> & { include: string[] };

// What these do depends on the project's packages or on the network, which no case has.
const RUNNERS =
  /^(?:npm|pnpm|yarn|make|just|cargo|go|mvn|gradle|pytest|tsc|eslint|prettier|ruff|black|mypy|gh|curl|wget|docker)$/;
// A hook cannot do its work without the first three, and the others would make it think that it runs on Windows.
const NEVER_STUBBED = /^(?:jq|node|python[\d.]*|cygpath|wslpath)$/;
const ASKS_FOR_HISTORY =
  /\b(?:status|diff|log|branch|HEAD|ls-files|stash|show(?!-)|describe|blame|commit|origin)\b/;
const ASKS_FOR_FOLDER = /-[de] |exists|is_?dir/i;
const MOST_INCLUDED = 40;

const listings = new WeakMap<Project, string[]>();

export class World {
  /** The repository's own files that the hook has looked for. */
  readonly include: string[] = [];
  /** Commands, and programs of the project by their absolute paths. */
  private readonly stubbed: string[] = [];
  /** The statements that ran while it lacked one of those. */
  readonly ranWithout = new Set<string>();
  private readonly listed = new Map<number, string[]>();
  /** The repository's folders that are too large or too private to include. They are there, and empty. */
  private readonly folders: string[] = [];
  private usesGit = false;
  private readsTranscript = false;
  private readonly committed: string[];

  /** Where the hook cannot be watched, it gets from the start what its source shows an interest in. */
  constructor(
    private readonly project: Project,
    private readonly hook: Hook,
    private readonly source: Source,
    readonly isWatched: boolean,
  ) {
    const { root } = project;
    this.committed = cached(listings, project, () => committedIn(root));
    if (!isWatched) this.include.push(...mentionedFiles(root, hook));
  }

  private get isPlugin(): boolean {
    return isGuest(this.hook);
  }

  /** The included files, with those in an included folder. */
  get given(): string[] {
    const all = [...(this.hook.settings.include ?? []), ...this.include];
    return cached(this.listed, all.length, () =>
      this.committed.filter((file) => all.some((path) => isWithin(file, path))),
    );
  }

  /** Whether the setup script of this state leaves nothing outside the project. */
  isAllInProject({ files = {}, earlier }: Partial<Variant> = {}): boolean {
    // A stub in the place of one of the hook's own files would be replaced by that file with its probes.
    return (
      earlier === undefined &&
      !this.stubbed.some((name) => name.includes('/')) &&
      Object.keys(files).every((path) => isWithin(path, PLACES.project))
    );
  }

  /** The parts of a case for this world. With a trace, only those that the hook touched. */
  supplied(event: string, variant: Variant | undefined, used?: Trace): Supplied {
    const {
      include,
      source: { text },
    } = this;
    if (!this.isWatched) return { include, ...(variant?.isLivedIn && stateFor(text, event)) };
    const needs = (test: (path: string) => boolean): boolean => used?.found.some(test) ?? true;
    const stubbed = used ? this.stubsIn(used) : this.stubbed;
    const stub = (name: string): string => stubOf(name, variant?.failing?.includes(name) ?? false);
    const git =
      (variant?.git ?? (ASKS_FOR_HISTORY.test(text) ? GIT : EMPTY)) + (/\borigin\b/.test(text) ? ORIGIN : '');
    const files = Object.entries(variant?.files ?? {});
    const inProject = files.filter(([path]) => isWithin(path, PLACES.project) && !isOfGit(path));
    const setup = [
      ...(this.usesGit && needs(isOfGit) && !variant?.earlier?.includes(CLEAN) ? [git] : []),
      ...this.folders
        .filter((folder) => needs((path) => path === folder))
        .map((folder) => `mkdir -p ${shellQuoted(folder)}\n`),
      ...stubbed
        .filter((name) => name.includes('/'))
        .map((path) => `${writing(path, stub(path))}chmod +x ${shellQuoted(path)}\n`),
      ...files.filter((file) => !inProject.includes(file)).map(([path, text]) => writing(path, text)),
      variant?.earlier ?? '',
    ].join('');
    const commands = stubbed.filter((name) => !name.includes('/'));
    return {
      include,
      files: Object.fromEntries(inProject.map(([path, text]) => [relative(PLACES.project, path), text])),
      ...(setup !== '' && { setup }),
      ...(commands.length > 0 && { stubs: Object.fromEntries(commands.map((name) => [name, stub(name)])) }),
      ...(this.readsTranscript &&
        needs(isTranscript) && {
          conversation: [
            ...CONVERSATION,
            ...(variant?.said === undefined ? [] : [{ assistant: variant.said }]),
          ],
        }),
    };
  }

  /** Takes in what a real project would have had. It says whether there was any, so that the play does not count. */
  supply(trace: Trace): boolean {
    const { lacked, found, started } = trace;
    const size = (): string =>
      [
        this.include.length,
        this.stubbed.length,
        this.folders.length,
        this.usesGit,
        this.readsTranscript,
      ].join();
    const before = size();
    const isNamed = (name: string): boolean => this.source.names(name);
    const there = new Set(found.map((path) => basename(path)));
    const launchers = this.hook.registrations.map(({ command }) => command.split(' ')[0]);
    const commands = [
      ...lacked
        .filter((path) => /\/s?bin$/.test(dirname(path)) && !isWithin(path, PLACES.project))
        .map((path) => basename(path))
        .filter((name) => !there.has(name)),
      ...started.map((path) => basename(path)).filter((name) => RUNNERS.test(name)),
    ].filter(
      (name) =>
        isNamed(name) &&
        !launchers.includes(name) &&
        languageOfName(name) === undefined &&
        !NEVER_STUBBED.test(name) &&
        !isSlip(name) &&
        !(
          /^(?:uv|bun|deno|tsx)$/.test(name) &&
          new RegExp(`\\b${name} (?:run )?\\S+\\.[a-z]{2,3}\\b`).test(this.source.text)
        ),
    );
    const programs = started.filter(
      (path) =>
        lacked.includes(path) &&
        isWithin(path, PLACES.project) &&
        !languageOfName(path) &&
        // One that the repository lacks too is a fault of the hook.
        (this.isPlugin
          ? /^[\w./-]+$/.test(path) && !/node_modules|venv/.test(path)
          : this.committed.includes(relative(PLACES.project, path))),
    );
    this.stubbed.push(
      ...[...new Set([...commands, ...programs])].filter((name) => !this.stubbed.includes(name)),
    );
    this.usesGit ||= lacked.some(isOfGit) && (isNamed('git') || isNamed('.git'));
    this.readsTranscript ||= lacked.some(isTranscript);
    const files = lookedFor(
      this.project.root,
      this.hook,
      { ...trace, lacked: lacked.filter((path) => !this.stubbed.includes(path)) },
      this.committed,
      isNamed,
    );
    const more = files.filter((path) => !this.include.some((other) => isWithin(path, other)));
    this.include.push(...more.slice(0, Math.max(0, MOST_INCLUDED - this.include.length)));
    const isRealFolder = (path: string): boolean => {
      const inRoot = relative(PLACES.project, path);
      const isOwn = !this.isPlugin && /^[\w-]+$/.test(inRoot) && this.source.text.includes(inRoot);
      return (
        isOwn &&
        !this.include.includes(inRoot) &&
        existsSync(`${join(this.project.root, inRoot)}/`) &&
        this.source.lines().some(({ text }) => text.includes(inRoot) && ASKS_FOR_FOLDER.test(text))
      );
    };
    this.folders.push(...lacked.filter((path) => !this.folders.includes(path) && isRealFolder(path)));
    return size() !== before;
  }

  /** Gives the hook its own folder as a copy that it can write to. It says whether that is new. */
  makeWritable(): boolean {
    const { script } = this.hook;
    if (script === undefined || this.isPlugin || this.include.includes(dirname(script))) return false;
    return this.include.push(dirname(script)) > 0;
  }

  /** The stubs that a play used. */
  stubsIn({ found, started }: Trace): string[] {
    return this.stubbed.filter((name) =>
      [...found, ...started].some((path) => path === name || basename(path) === name),
    );
  }
}

// A function that was never defined, or a common word with its letters in another order.
function isSlip(name: string): boolean {
  const letters = (word: string): string => word.split('').toSorted().join('');
  return (
    name.includes('_') ||
    ['echo', 'exit', 'grep', 'printf', 'source', 'local'].some((word) => letters(word) === letters(name))
  );
}

// It logs its arguments, so that a case can expect them.
function stubOf(path: string, fails: boolean): string {
  const name = basename(path);
  const failure = `echo ${shellQuoted(name + FAILURE)}\nexit 1\n`;
  return `#!/bin/sh\necho "$*" >>~/${shellQuoted(name + CALLS)}\n${fails ? failure : ''}`;
}
