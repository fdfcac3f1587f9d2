// What a hook is given to work with. It starts with nothing, and grows by what the hook is seen to look for.
import { basename, dirname, relative } from 'node:path';
import { gitNames, isInGit } from '../base/git.js';
import { isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import type { Draft } from '../cases/record/draft.js';
import { mentionedFiles } from '../cases/record/needs.js';
import { EVALS } from '../corpus/layout.js';
import { TEXTS } from '../events/from-source/tries.js';
import { harmlessInput } from '../events/make.js';
import { languageOfName } from '../languages/lookup.js';
import type { Trace } from '../play/trace.js';
import { foldersOf, STATE_FOLDERS } from '../project/folders.js';
import { registrationsFor } from '../project/hook-agent.js';
import { canRead, filesOf, repositoryFiles } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import { allHooks, type Project } from '../project/project.js';
import { namesIn, textOfHook } from '../project/users.js';
import { PLACES } from '../sandbox/spec.js';
import { CONVERSATION, GIT, guessesFor, stagedOnBranch, stateFor } from './states.js';
import type { Seen } from './watcher.js';

/** One way in which the world could be otherwise. */
export interface Variant {
  /** For a case's name. */
  about: string;
  /** The commands and the project's programs that fail. */
  failing?: string[];
  /** By their absolute paths. */
  files?: Record<string, string>;
  git?: string;
  /** A call of another hook that comes first, as a line of a setup script. */
  earlier?: string;
}

export type Supplied = Pick<Draft, 'files' | 'setup' | 'stubs' | 'conversation'> & { include: string[] };

// What these do depends on the project's packages or on the network, which no case has.
const RUNNERS =
  /^(?:npm|pnpm|yarn|make|just|cargo|go|mvn|gradle|pytest|tsc|eslint|prettier|ruff|black|mypy|gh|curl|wget|docker)$/;
const MOST = { inFolder: 40, included: 40, guessed: 4, writers: 2, words: 40 };

export class World {
  /** The repository's own files that the hook has looked for. */
  readonly include: string[] = [];
  /** Commands, and programs of the project by their absolute paths. */
  readonly stubbed: string[] = [];
  private usesGit = false;
  private readsTranscript = false;
  private readonly committed: string[];

  /** Where the hook cannot be watched, it gets from the start what its source shows an interest in. */
  constructor(
    private readonly project: Project,
    private readonly hook: Hook,
    private readonly source: () => string,
    private readonly isWatched: boolean,
  ) {
    const { root } = project;
    const isPlugin = hook.registrations.some(({ source }) => source.plugin);
    const listed = (): string[] =>
      isInGit(root)
        ? gitNames(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
        : repositoryFiles(root);
    this.committed = isPlugin || !isWatched ? [] : listed().filter((path) => !isWithin(path, EVALS));
    if (!isWatched) this.include.push(...mentionedFiles(root, hook));
  }

  /** The parts of a case for this world. With a trace, only those that the hook touched. */
  supplied(event: string, variant: Variant | undefined, used?: Trace): Supplied {
    const { include } = this;
    if (!this.isWatched) return { include, ...(variant && stateFor(this.source(), event)) };
    const touched = used && [...used.found, ...used.started];
    const needs = (test: (path: string) => boolean): boolean => touched?.some(test) ?? true;
    const stubbed = this.stubbed.filter((name) => needs((path) => path === name || basename(path) === name));
    const stub = (name: string): string =>
      variant?.failing?.includes(name)
        ? `#!/bin/sh\necho '${basename(name)}: 1 problem'\nexit 1\n`
        : '#!/bin/sh\n';
    const files = Object.entries(variant?.files ?? {}).filter(([file]) => needs((path) => path === file));
    const inProject = files.filter(([path]) => isWithin(path, PLACES.project));
    const setup = [
      ...(this.usesGit && needs(isOfGit) ? [variant?.git ?? GIT] : []),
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
      ...(this.readsTranscript && needs(isTranscript) && { conversation: CONVERSATION }),
    };
  }

  /** Takes in what a real project would have had. It says whether there was any, so that the play does not count. */
  supply({ lacked, found, started }: Trace): boolean {
    const size = (): string =>
      [this.include.length, this.stubbed.length, this.usesGit, this.readsTranscript].join();
    const before = size();
    const isNamed = namesIn(this.source());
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
        !/^(?:uv|bun|deno|tsx|jq|node|python[\d.]*)$/.test(name),
    );
    const programs = started.filter(
      (path) =>
        lacked.includes(path) &&
        isWithin(path, PLACES.project) &&
        !languageOfName(path) &&
        !/node_modules|venv/.test(path),
    );
    this.stubbed.push(
      ...[...new Set([...commands, ...programs])].filter((name) => !this.stubbed.includes(name)),
    );
    this.usesGit ||= lacked.some(isOfGit) && (isNamed('git') || isNamed('.git'));
    this.readsTranscript ||= lacked.some(isTranscript);
    for (const path of lacked.filter((each) => !this.stubbed.includes(each)))
      this.includeIfCommitted(relative(PLACES.project, path));
    return size() !== before;
  }

  /** Gives the hook its own folder as a copy that it can write to. It says whether that is new. */
  makeWritable(): boolean {
    const { script, registrations } = this.hook;
    if (
      script === undefined ||
      registrations.some(({ source }) => source.plugin) ||
      this.include.includes(dirname(script))
    )
      return false;
    return this.include.push(dirname(script)) > 0;
  }

  /** How things could be otherwise for a play with this trace, each on top of the variant that it had. */
  variantsFor(
    { trace, recording }: Pick<Seen, 'trace' | 'recording'>,
    current: Variant | undefined,
    paths: string[],
    texts: string[],
  ): Variant[] {
    if (!trace) return current ? [] : [{ about: 'in-a-project' }];
    const touched = [...trace.found, ...trace.started];
    const failing = this.stubbed.filter((name) =>
      touched.some((path) => path === name || basename(path) === name),
    );
    const isNamed = namesIn(this.source());
    const isState = (path: string): boolean =>
      [PLACES.project, PLACES.home, PLACES.tmp].some((place) => path.startsWith(`${place}/`)) &&
      !isOfGit(path) &&
      !/\/(?:HEAD|objects|refs|\.gitconfig|git\/\w+)$/.test(path) &&
      !languageOfName(path) &&
      !/node_modules|__pycache__|venv|\.python-version/.test(path) &&
      basename(path)
        .split(/[-_.]?[\da-f-]{8,}[-_.]?/)
        .some((part) => part !== '' && (isNamed(part) || this.source().includes(part)));
    const wanted = trace.lacked.filter((path) => isState(path) && !current?.files?.[path]);
    const guessed = wanted
      .filter((path) => !wanted.some((other) => other !== path && isWithin(other, path)))
      .slice(0, MOST.guessed);
    return [
      ...(touched.some(isOfGit) && !current?.git
        ? [{ ...current, about: 'staged', git: stagedOnBranch(paths, texts) }]
        : []),
      ...(failing.length > 0 && !current?.failing
        ? [{ ...current, about: `${basename(failing[0] ?? '')}-fails`, failing }]
        : []),
      ...this.entriesFor([
        ...trace.listed.filter(isState),
        ...guessed.filter((path) => !basename(path).includes('.')),
      ])
        .filter((path) => !current?.files?.[path])
        .flatMap((path) =>
          ['notes', texts.slice(TEXTS.length, MOST.words).join('\n')].map((text) => ({
            ...current,
            about: `with-${basename(dirname(path))}`,
            files: { ...current?.files, [path]: `${text}\n` },
          })),
        ),
      ...(current?.earlier ? [] : this.writersOf(guessed).map((writer) => ({ ...current, ...writer }))),
      ...guessed.flatMap((path) =>
        guessesFor(path, recording?.written.get(asRecorded(path))?.toString()).map((text) => ({
          ...current,
          about: `with-${basename(path)}`,
          files: { ...current?.files, [path]: text },
        })),
      ),
    ];
  }

  // A file for each of these folders, with an ending that the hook globs for.
  private entriesFor(folders: string[]): string[] {
    const [ending] = /(?<=\*)\.\w{1,5}\b/.exec(this.source()) ?? [];
    return ending === undefined
      ? []
      : folders.slice(0, MOST.guessed).map((folder) => `${folder}/one${ending}`);
  }

  // The hooks beside this one that name a file which it lacks. A step cannot call another hook, so the setup script does.
  private writersOf(paths: string[]): Variant[] {
    const { project, hook } = this;
    const beside = allHooks(project).filter(
      ({ name, script }) =>
        name !== hook.name && script !== undefined && dirname(script) === dirname(hook.script ?? ''),
    );
    return beside
      .flatMap((other) => {
        const [registration] = registrationsFor(other, hook.agent);
        const isNamed = paths.length > 0 && namesIn(textOfHook(project.root, other));
        if (!registration || !isNamed || !paths.some((path) => isNamed(basename(path)))) return [];
        const input = shellQuoted(JSON.stringify(harmlessInput(hook.agent, registration)));
        const earlier = `echo ${input} | sh -c ${shellQuoted(registration.command)} >/dev/null 2>&1 || true\n`;
        return { about: `after-${other.name}`, earlier };
      })
      .slice(0, MOST.writers);
  }

  private includeIfCommitted(path: string): void {
    const {
      project: { root },
      hook,
      include,
    } = this;
    const shown = foldersOf(filesOf(root, hook).started);
    if (
      path === '' ||
      include.length >= MOST.included ||
      [...include, ...shown].some((other) => isWithin(path, other))
    )
      return;
    const files = this.committed.filter((file) => isWithin(file, path));
    // An interpreter or git looks for files of its own, too.
    const isMeant =
      path
        .split('/')
        .filter((part) => !STATE_FOLDERS.includes(part))
        .some(namesIn(this.source(), { modules: true })) ||
      (path.startsWith('.') && !path.startsWith('.git'));
    if (
      isMeant &&
      files.length > 0 &&
      files.length <= MOST.inFolder &&
      files.every((file) => canRead(root, hook, file))
    )
      include.push(path);
  }
}

function asRecorded(path: string): string {
  return isWithin(path, PLACES.home) ? `~/${relative(PLACES.home, path)}` : relative(PLACES.project, path);
}

function isOfGit(path: string): boolean {
  return isWithin(path, `${PLACES.project}/.git`);
}

function isTranscript(path: string): boolean {
  return (
    path.startsWith(`${PLACES.home}/`) &&
    path.endsWith('.jsonl') &&
    /\/(?:projects|sessions|chats|session-state)\//.test(path)
  );
}

function writing(path: string, text: string): string {
  return `mkdir -p ${shellQuoted(dirname(path))}\nprintf %s ${shellQuoted(text)} >${shellQuoted(path)}\n`;
}
