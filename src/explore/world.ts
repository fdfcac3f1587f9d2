// What a hook is given to work with. It starts with nothing, and grows by what the hook is seen to look for.
import { basename, dirname, relative } from 'node:path';
import { cached } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { shellQuoted } from '../base/quoting.js';
import { withoutTimes } from '../cases/record/accidents.js';
import type { Draft } from '../cases/record/draft.js';
import { committedIn, lookedFor, mentionedFiles } from '../cases/record/needs.js';
import { TEXTS, withPath } from '../events/from-source/tries.js';
import { isLong, type Word } from '../events/from-source/words.js';
import { languageOfName } from '../languages/lookup.js';
import type { Trace } from '../play/trace.js';
import type { Hook } from '../project/hook.js';
import type { Project } from '../project/project.js';
import { PLACES } from '../sandbox/spec.js';
import { CALLS } from './deeds.js';
import { spelledPartsOf } from './siblings.js';
import type { Source } from './source.js';
import { CLEAN, EMPTY, CONVERSATION, GIT, writing, guessesFor, stagedOnBranch, stateFor } from './states.js';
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
  /** What the agent has said last. */
  said?: string;
  /** A call of another hook that comes first, as lines of a setup script. */
  earlier?: string;
}

export type Supplied = Pick<Draft, 'files' | 'setup' | 'stubs' | 'conversation'> & { include: string[] };

// What these do depends on the project's packages or on the network, which no case has.
const RUNNERS =
  /^(?:npm|pnpm|yarn|make|just|cargo|go|mvn|gradle|pytest|tsc|eslint|prettier|ruff|black|mypy|gh|curl|wget|docker)$/;
const MOST = { included: 40, guessed: 12, apart: 2, words: 24, paths: 6, branches: 3 };

const listings = new WeakMap<Project, string[]>();

export class World {
  /** The repository's own files that the hook has looked for. */
  readonly include: string[] = [];
  /** Commands, and programs of the project by their absolute paths. */
  private readonly stubbed: string[] = [];
  /** The statements that ran while it lacked one of those. */
  readonly ranWithout = new Set<string>();
  private readonly wanted = new Set<string>();
  private readonly listed = new Map<number, string[]>();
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
    this.committed = isWatched ? cached(listings, project, () => committedIn(root)) : [];
    if (!isWatched) this.include.push(...mentionedFiles(root, hook));
  }

  /** The included files, with those in an included folder. */
  get given(): string[] {
    return this.isWatched
      ? cached(this.listed, this.include.length, () =>
          this.committed.filter((file) => this.include.some((path) => isWithin(file, path))),
        )
      : this.include;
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
    const { include } = this;
    if (!this.isWatched) return { include, ...(variant && stateFor(this.source.text, event)) };
    const touched = used && [...used.found, ...used.started];
    const needs = (test: (path: string) => boolean): boolean => touched?.some(test) ?? true;
    const stubbed = this.stubbed.filter((name) => needs((path) => path === name || basename(path) === name));
    const stub = (name: string): string =>
      `#!/bin/sh\necho "$*" >>~/${shellQuoted(basename(name) + CALLS)}\n${variant?.failing?.includes(name) ? `echo ${shellQuoted(`${basename(name)}: 1 problem`)}\nexit 1\n` : ''}`;
    const files = Object.entries(variant?.files ?? {});
    const inProject = files.filter(([path]) => isWithin(path, PLACES.project));
    const setup = [
      ...(this.usesGit && needs(isOfGit) && !variant?.earlier?.includes(CLEAN)
        ? [
            variant?.git ??
              (/\b(?:status|diff|log|branch|HEAD|ls-files|stash|show(?!-)|describe|blame|commit)\b/.test(
                this.source.text,
              )
                ? GIT
                : EMPTY),
          ]
        : []),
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
      [this.include.length, this.stubbed.length, this.usesGit, this.readsTranscript].join();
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
    const files = lookedFor(
      this.project.root,
      this.hook,
      { ...trace, lacked: lacked.filter((path) => !this.stubbed.includes(path)) },
      this.committed,
      isNamed,
    );
    const more = files.filter((path) => !this.include.some((other) => isWithin(path, other)));
    this.include.push(...more.slice(0, Math.max(0, MOST.included - this.include.length)));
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

  /** How things could be otherwise for a play, each on top of the variant that it had. `tested` is what it has newly compared something with. */
  variantsFor(
    {
      seen: { recording, writes },
      trace,
      variant: current,
    }: { seen: Seen; trace?: Trace; variant?: Variant },
    tested: Word[],
  ): { likely: Variant[]; others: Variant[] } {
    if (!trace) return { likely: current || this.isWatched ? [] : [{ about: 'in-a-project' }], others: [] };
    const touched = [...trace.found, ...trace.started];
    const failing = this.stubbed.filter((name) =>
      touched.some((path) => path === name || basename(path) === name),
    );
    const words = [...new Set(tested.map(({ text }) => text))]
      .filter((word) => !isLong(word))
      .slice(0, MOST.words);
    const files = current?.files ?? {};
    const having = (path: string, text: string, about = basename(path)): Variant => ({
      about: `with-${about}`,
      files: { ...files, [path]: text },
    });
    const lacked = this.stateLackedIn(trace)
      .filter((path) => files[path] === undefined)
      .slice(0, MOST.guessed);
    const folders = lacked.filter((path) => !writes.includes(path) && this.isFolder(path));
    const plain = lacked.filter((path) => !folders.includes(path));
    const [ending = '.md'] = /(?<=\*)\.\w{1,5}\b/.exec(this.source.text) ?? [];
    const empty = trace.listed.filter(
      (path) => this.isState(path) && !Object.keys(files).some((file) => isWithin(file, path)),
    );
    const [read] = Object.keys(files)
      .filter((path) => trace.found.includes(path))
      .slice(-1);
    const guessed = [
      ...[...folders, ...empty].map((folder) =>
        having(`${folder}/one${ending}`, 'notes\n', basename(folder)),
      ),
      ...plain.flatMap((path) =>
        guessesFor(path, recording?.written.get(asRecorded(path))?.toString()).map((text) =>
          having(path, text),
        ),
      ),
    ];
    // A hook that looks for many files gets further with all of them, unless one switches it off.
    const together = guessed.filter(({ about }) => !/disable|skip|pause|off\b/.test(about));
    const isMany = together.length > MOST.apart;
    const likely = [
      ...(isMany
        ? [
            {
              about: `${together[0]?.about} and more`,
              files: Object.fromEntries(together.flatMap((each) => Object.entries(each.files ?? {}))),
            },
          ]
        : guessed),
      ...(touched.some(isOfGit) ? gitVariants(this.source.text, words, current) : []),
      ...(failing.length > 0 && !current?.failing
        ? [{ about: `${basename(failing[0] ?? '')}-fails`, failing }]
        : []),
      // What it compares after reading a file or a conversation may be what it looks for there.
      ...(read === undefined || words.length === 0
        ? []
        : [having(read, `${words.join('\n')}\n`, `${basename(read)} ${words[0]}`)]),
      ...(words.length > 0 && touched.some(isTranscript)
        ? [{ about: `said-${words[0]}`, said: words.join('. ') }]
        : []),
    ];
    const onTop = (variant: Variant): Variant => ({ ...current, ...variant });
    return { likely: likely.map(onTop), others: isMany ? guessed.map(onTop) : [] };
  }

  /** The files that a play lacked and that another hook might have written, unless they were asked for before. */
  newlyWanted(trace: Trace | undefined): string[] {
    return this.stateLackedIn(trace).filter((path) => this.wanted.size < this.wanted.add(path).size);
  }

  private stateLackedIn(trace: Trace | undefined): string[] {
    const lacked = trace?.lacked.filter((path) => this.isState(path)) ?? [];
    return lacked.filter((path) => !lacked.some((other) => other !== path && isWithin(other, path)));
  }

  // A file that the hook itself names, and not one that git or an interpreter looks for.
  private isState(path: string): boolean {
    return (
      [PLACES.project, PLACES.home, PLACES.tmp].some((place) => path.startsWith(`${place}/`)) &&
      !isOfGit(path) &&
      !isTranscript(path) &&
      withoutTimes(path) === path &&
      !/\/(?:HEAD|objects|refs|\.git|\.gitconfig|git\/\w+|\.jq)$|node_modules|__pycache__|venv|\.python-version/.test(
        path,
      ) &&
      !languageOfName(path) &&
      spelledPartsOf(path).some((part) => this.source.text.includes(part))
    );
  }

  private isFolder(path: string): boolean {
    const name = basename(path);
    const isTested =
      /-d +["$\w.]|is_?dir|exists/i.test(this.source.text) &&
      name.startsWith('.') &&
      !/^\.env|rc$|[-_]/.test(name);
    return !/.\.\w+$/.test(name) && (isTested || this.source.text.includes(`${name}/`) || /s$/.test(name));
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

// A branch, a clean tree, and what the hook looks for in a staged file, its path or the name of a branch.
function gitVariants(source: string, words: string[], current: Variant | undefined): Variant[] {
  const texts = [...TEXTS, ...words];
  const paths = words
    .flatMap((word) => withPath('file', { parts: [] }, word).slice(0, /^\w+$/.test(word) ? 0 : 2))
    .flatMap(({ file }) => file?.replace(/^shop\//, 'app/src/') ?? []);
  const staged = {
    about: words.length > 0 && current?.git ? `staged-${words[0]}` : 'staged',
    git: stagedOnBranch(paths.slice(0, MOST.paths), texts),
  };
  const asksForStaged = /--cached|--staged|\bstatus\b|\bdiff\b/.test(source);
  if (current?.git) return words.length > 0 && asksForStaged ? [staged] : [];
  const onBranch = (name: string): Variant => ({
    about: `on-${name}`,
    git: `${GIT}git checkout -q -b ${name}\n`,
  });
  const branches = words.filter((word) =>
    /^(?:master|develop|trunk|prod\w*|staging|(?:release|hotfix)[\w/-]*)$/.test(word),
  );
  return [
    ...(asksForStaged
      ? [staged]
      : /branch|abbrev-ref|symbolic-ref|\bHEAD\b/.test(source)
        ? [onBranch('feature/basket')]
        : []),
    ...(/\b(?:status|diff|ls-files)\b/.test(source) ? [{ about: 'clean', git: CLEAN }] : []),
    ...branches.slice(0, MOST.branches).map((name) => onBranch(name.replace(/\/$/, '/one'))),
  ];
}
