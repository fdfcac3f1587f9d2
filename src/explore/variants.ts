// The ways in which the world could be otherwise for a play, going by what the hook looked for in it.
import { basename, dirname } from 'node:path';
import { ZERO_ID } from '../agents/events.js';
import { isWithin } from '../base/paths.js';
import { TEXTS, withPath } from '../events/from-source/tries.js';
import { isLong } from '../events/from-source/words.js';
import { languageOfName } from '../languages/lookup.js';
import type { Trace } from '../play/trace.js';
import { CACHES } from '../play/writes.js';
import { PLACES } from '../sandbox/spec.js';
import { testedOn, type Line } from './source.js';
import {
  CLEAN,
  GIT,
  guessesFor,
  isOfGit,
  isTranscript,
  spelledPartsOf,
  stagedOnBranch,
  type Variant,
} from './states.js';
import type { Seen } from './watcher.js';

interface Watched {
  seen: Seen;
  trace: Trace;
  variant?: Variant;
  /** The file that its tool call is about, as an absolute path. */
  target?: string;
}

type Guess = [path: string, text: string, name: string];

const MOST = { guessed: 20, apart: 2, together: 12, words: 24, branches: 3 };
const OF_A_TOOL =
  /\/(?:HEAD|origin|objects|refs|\.git|\.gitconfig|git\/\w+|\.jq)$|node_modules|__pycache__|venv|\.(?:python|ruby)-version|[*?]/;
// The hook would look for another tomorrow.
const DATED = /(?<![\da-f])(?:20\d\d(?:-?\d\d)*|\d{10,13})(?![\da-f])/;
const IN_PROGRESS = /\/\.git\/(?:(?:MERGE|CHERRY_PICK|REVERT)_HEAD|rebase-(?:merge|apply))$/;
const ASKS_FOR_CHANGES = /--cached|--staged|\b(?:status|diff|ls-files)\b/;
const BRANCH = /^(?:master|develop|trunk|prod\w*|staging|(?:release|hotfix)[\w/-]*)$/;

/** Each is on top of the variant that the play had. `stubs` are those that it used, and `lines` those that it newly ran. */
export function variantsOf(
  play: Watched,
  source: string,
  stubs: string[],
  lines: Line[],
): { likely: Variant[]; others: Variant[]; withWord: (word: string) => Variant[] } {
  const { trace, variant: current, target } = play;
  const tested = testedOn(lines);
  const words = [...new Set(tested.map(({ text }) => text))]
    .filter((word) => !isLong(word))
    .slice(0, MOST.words);
  const guessed = guessedFiles(play, source).map(([path, text, name]) => withFile(current, path, text, name));
  // A hook that looks for many files gets further with all of them, unless one switches it off.
  const together = guessed
    .slice(0, MOST.together)
    .filter(
      ({ about }, index) =>
        !/disable|skip|pause|off\b/.test(about) &&
        guessed.findIndex((each) => each.about === about) === index,
    );
  const isMany = together.length > MOST.apart;
  const all = {
    about: `${together[0]?.about} and more`,
    files: Object.fromEntries(together.flatMap(({ files = {} }) => Object.entries(files))),
  };
  const read = Object.keys(current?.files ?? {}).findLast((path) => trace.found.includes(path));
  const likely = [
    ...(target && !current?.hasTarget && [target, dirname(target)].some((path) => trace.lacked.includes(path))
      ? [{ about: 'existing', hasTarget: true }]
      : []),
    ...(isMany ? [all] : guessed),
    ...(trace.found.some(isOfGit) ? gitVariants(source, words, lines, current) : []),
    ...(stubs[0] === undefined || current?.failing
      ? []
      : [{ about: `${basename(stubs[0])} fails`, failing: stubs }]),
  ];
  // What it compares after reading a file, a conversation or the index may be what it looks for there.
  const withWord = (word: string): Variant[] => [
    ...(read ? [withFile(current, read, `${word}\n`, `${basename(read)} ${word}`)] : []),
    ...(trace.found.some(isTranscript) ? [{ about: `said ${word}`, said: word }] : []),
    ...((trace.found.some(isOfGit) && lines.some(({ text }) => ASKS_FOR_CHANGES.test(text))) ||
    current?.about.startsWith('staged')
      ? [staged(word)]
      : []),
  ];
  const onTop = (variant: Variant): Variant => ({ ...current, ...variant });
  return {
    likely: likely.map(onTop),
    others: isMany ? guessed.map(onTop) : [],
    withWord: (word) => withWord(word).map(onTop),
  };
}

/** The files that a hook names itself and did not find, without those that git or an interpreter looks for. */
export function stateLackedIn({ lacked, started }: Trace, source: string): string[] {
  const own = lacked.filter((path) => isState(path, source) && !started.includes(path));
  return own.filter((path) => !own.some((other) => other !== path && isWithin(other, path)));
}

function isState(path: string, source: string): boolean {
  return (
    [PLACES.project, PLACES.home, PLACES.tmp].some((place) => path.startsWith(`${place}/`)) &&
    ![
      isOfGit(path) && !IN_PROGRESS.test(path),
      isTranscript(path),
      OF_A_TOOL.test(path),
      CACHES.test(path),
      languageOfName(path),
    ].some(Boolean) &&
    !DATED.test(path.replace(ZERO_ID, '')) &&
    spelledPartsOf(path).some((part) => source.includes(part))
  );
}

function withFile(current: Variant | undefined, path: string, text: string, name: string): Variant {
  return { about: `with ${name}`, files: { ...current?.files, [path]: text } };
}

function guessedFiles({ seen: { texts, writes }, trace, variant }: Watched, source: string): Guess[] {
  const there = Object.keys(variant?.files ?? {});
  const isEmpty = (path: string): boolean => !there.some((file) => isWithin(file, path));
  const lacked = stateLackedIn(trace, source).filter(isEmpty).slice(0, MOST.guessed);
  const [ending = '.md'] = /(?<=\*)\.\w{1,5}\b/.exec(source) ?? [];
  const asFolder = (path: string): Guess[] => [[`${path}/one${ending}`, 'notes\n', basename(path)]];
  const asFile = (path: string): Guess[] =>
    guessesFor(path, texts.get(path)).map((text) => [path, text, basename(path)]);
  const asksForFolders = /-d +["$\w.]|is_?dir|exists/i.test(source);
  return [
    ...lacked.flatMap((path) => {
      const name = basename(path);
      if (writes.includes(path) || /.\.\w+$|^\.env|(?:rc|file|HEAD)$/.test(name)) return asFile(path);
      if (source.includes(`${name}/`)) return asFolder(path);
      // A name without an ending could be either.
      return asksForFolders ? [...asFolder(path), ...asFile(path)] : asFile(path);
    }),
    ...trace.listed.filter((path) => isState(path, source) && isEmpty(path)).flatMap(asFolder),
  ];
}

// A word is staged as the path of a file if it looks like a part of one, and otherwise as its text.
function staged(word: string): Variant {
  const [{ file = 'src/new.ts' } = {}] = /^\w+$/.test(word)
    ? []
    : withPath('file', { file: 'app/src/items.dat', parts: [] }, word);
  return {
    about: `staged ${word}`,
    git: stagedOnBranch(file, [word, ...(file === 'src/new.ts' ? [] : TEXTS)].join('\n')),
  };
}

// Staged changes, a clean tree, and the branches that the hook names.
function gitVariants(
  source: string,
  words: string[],
  lines: Line[],
  current: Variant | undefined,
): Variant[] {
  const asksForChanges = ASKS_FOR_CHANGES.test(source);
  const asksForBranch = /branch|abbrev-ref|symbolic-ref|\bHEAD\b/.test(source);
  const named = testedOn(lines.filter(({ text }) => /branch/i.test(text) && !/\bgit\b/.test(text))).flatMap(
    ({ text }) => (/^(?!main$|origin)[a-z]+(?:[/-]\w*)?$/.test(text) ? text : []),
  );
  const branches = [
    ...(asksForBranch && !asksForChanges && !current?.git ? ['feature/basket'] : []),
    ...[...new Set([...named, ...words.filter((word) => BRANCH.test(word))])].slice(0, MOST.branches),
  ];
  return [
    ...(asksForChanges && !current?.git
      ? [
          { about: 'staged', git: stagedOnBranch('src/new.ts', TEXTS.join('\n')) },
          { about: 'clean', git: CLEAN },
        ]
      : []),
    ...branches.map((name) => ({
      about: `on ${name}`,
      git: `${GIT}git checkout -q -B ${name.replace(/[/-]$/, '$&one')}\n`,
    })),
  ];
}
