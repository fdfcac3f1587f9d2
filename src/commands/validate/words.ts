// Tries the words of the edited lines: each by itself, in every form that its pattern has, and beside the hook's blocks.
import { posix } from 'node:path';
import { fieldsOf, mapStrings, textOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { escapeRegex } from '../../base/regex.js';
import { allExamplesOf } from '../../events/from-source/examples.js';
import { inputOf, kindOf as roomIn, plainTries, withPath, withText } from '../../events/from-source/tries.js';
import { isLong } from '../../events/from-source/words.js';
import { commandOf, makeEvent, withToolInput } from '../../events/make.js';
import type { OwnWord } from '../../explore/source.js';
import { withTexts } from '../../play/changes/text.js';
import { endingIn, playOfEvent, type Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { PLACES } from '../../sandbox/spec.js';
import { textsIn, type Compared, type Comparer, type Witness } from './comparer.js';
import { otherThan, SIDES, type SideLine, type Side } from './revision.js';
import { withWrites, asSeed, kindOf, seedsIn } from './witnesses.js';

export interface EditedWord extends OwnWord {
  on: SideLine;
  /** The other side has its pattern too. */
  isKept: boolean;
}

/** The most words that the edited lines may have. */
export const MOST_WORDS = 600;
const MOST = { forms: 60, single: 8, leaders: 20 };
const IS_REGEX = /\\[\w.(]|[|[]|\.[*+]|[\w)][?+]/;

/** Those that the other side lacks come first. */
export function editedWords({ revision }: Comparer): EditedWord[] {
  const all = revision.edits.flatMap((on) =>
    on.words.map((word) => ({
      ...word,
      on,
      isKept: spells(revision[otherThan(on.side)].text, word.pattern ?? word.text),
    })),
  );
  return firstOfEach(all, ({ on, text }) => `${on.side} ${text}`).toSorted(
    (a, b) => Number(b.on.isOwn) - Number(a.on.isOwn) || Number(a.isKept) - Number(b.isKept),
  );
}

// Such a word is tried only together with the others.
function isMessage({ text, pattern, on }: EditedWord): boolean {
  return (
    pattern === undefined &&
    /^[a-z]+(?: [a-z]+)+$/i.test(text) &&
    on.words.some((each) => each.pattern !== undefined)
  );
}

// `db1` is not kept by `db10`.
function spells(code: string, pattern: string): boolean {
  return code.includes(pattern) && new RegExp(`(?<![\\w.-])${escapeRegex(pattern)}(?![\\w.-])`).test(code);
}

/** Each word in the place of a like one in a call on which the hook acts, or else in a plain call. */
export function wordsAlone(comparer: Comparer, words: EditedWord[]): Witness[] {
  const hostOf = hostsIn(comparer);
  const kinds = firstOfEach(comparer.compared, ({ plan }) => {
    const { event, input } = lastEventOf(plan);
    return `${event} ${roomIn(event, textOf(input.tool_name) || undefined)}`;
  });
  return words
    .filter((word) => !isMessage(word))
    .flatMap((word) => {
      const { text, pattern = text, on } = word;
      const hasForms = IS_REGEX.test(pattern) && !word.isKept;
      const examples = on.words.filter((each) => each.pattern === word.pattern).map((each) => each.text);
      // What looks like a regex may be compared as it stands, as a pipe is.
      const literal = /[\\[(]/.test(pattern) ? [] : [pattern];
      const forms = (hasForms ? [...literal, ...allExamplesOf(pattern).slice(0, MOST.forms)] : []).filter(
        (form) => form.trim() !== '' && !examples.includes(form) && likest(examples, form) === text,
      );
      const host = hostOf(word);
      return [text, ...forms].flatMap((each) =>
        [
          ...(host ? [replacing(host.plan, host.like, each)] : []),
          ...(host?.like === text ? [] : kinds.flatMap(({ plan }) => plainly(plan, each))),
        ].map((plan) => ({
          plan: each === text && on.side === 'candidate' ? withWrites(plan) : plan,
          isForm: each !== text,
        })),
      );
    });
}

/** The example that shares the longest start and end with a form of the same pattern. */
function likest(examples: string[], form: string): string | undefined {
  const shared = (a: string[], b: string[]): number =>
    [...a, ''].findIndex((each, at) => each !== b[at] || each === '');
  const likeness = (example: string): number => {
    const [a, b] = [example.split(''), form.split('')];
    return shared(a, b) + shared(a.toReversed(), b.toReversed());
  };
  return examples.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

/** Gives a witness to each of the base's other entries and alternatives that lacks one, where the one beside it has one. */
export function wordsKept(comparer: Comparer): Witness[] {
  const hostOf = hostsIn(comparer);
  const words = comparer.revision.kept.flatMap((on) =>
    on.words.map((word) => ({ ...word, on, isKept: true })),
  );
  return firstOfEach(words, ({ text }) => text)
    .flatMap((word) => {
      const host = word.pattern === undefined ? undefined : hostOf(word);
      const isAlike = host?.like !== word.text && (host?.line === word.line || word.isListed);
      return host && isAlike ? { plan: replacing(host.plan, host.like, word.text) } : [];
    })
    .slice(0, MOST_WORDS);
}

interface Host {
  plan: Play;
  /** The word in its text that another can stand in for, and that word's line. */
  like: string;
  line: number;
}

// A rule may act only in some state, or beside other words, and a call that sets off its neighbour has those.
function hostsIn(comparer: Comparer): (word: EditedWord) => Host | undefined {
  const acting = seedsIn(comparer).all.map((seed) => ({ seed, text: textsIn(seed.plan) }));
  return (word) => {
    const near = word.on.neighbours.filter(({ pattern }) => pattern !== undefined);
    for (const { text, line } of [word, ...near.filter((each) => each.pattern === word.pattern), ...near]) {
      const found = acting.find((each) => each.text.includes(text));
      if (found) return { plan: asSeed(found.seed), like: text, line };
    }
    return undefined;
  };
}

function replacing(plan: Play, like: string, word: string): Play {
  const isPlace = (key: string): boolean =>
    /^(?:cwd|transcript_path|hook_event_name|tool_name|permission_mode)$/.test(key);
  return endingIn(
    plan,
    mapStrings(lastEventOf(plan).input, (text, key) =>
      isPlace(key) ? text : text.replace(like, () => word),
    ),
  );
}

function plainly(like: Play, word: string): Play[] {
  const { event, input } = lastEventOf(like);
  const tool = textOf(input.tool_name) || undefined;
  const [room, [plain = { parts: [] }]] = [roomIn(event, tool), plainTries({ event }, tool)];
  // After a tool a hook may change the file, and without a sandbox an absolute one would be the machine's own.
  const paths = withPath(room, plain, word).filter(
    ({ file = '' }) => event === 'PreToolUse' || !file.startsWith('/'),
  );
  return [...paths.slice(0, 1), ...withText(room, plain, word)].map((each) =>
    playOfEvent(like.hook, like.agent, makeEvent(like.agent, event, inputOf(event, each))),
  );
}

/** Puts each word that is not blocked by itself into calls on which the hook acts, since it may exempt them. */
export function wordsBeside(comparer: Comparer, words: EditedWord[]): Witness[] {
  const { all, leaders } = seedsIn(comparer);
  const texts = new Map(comparer.compared.map((each) => [each, textsIn(each.plan)]));
  const isRule = ({ text, on }: EditedWord): boolean => {
    const holding = comparer.compared.filter((each) => texts.get(each)?.includes(text));
    const blocked = holding.filter((each) => each[on.side].effect.decision === 'block');
    // It may be blocked only in a path, and exempt a text.
    return (
      blocked.length > 0 &&
      (comparer.revision[otherThan(on.side)].text.includes(text) || blocked.length === holding.length)
    );
  };
  return SIDES.flatMap((suspect: Side) => {
    const own = words.filter((word) => word.on.side === suspect && !isLong(word.text) && !isRule(word));
    const beside = (seed: Compared, text: string, added: string): Witness[] =>
      withWord(asSeed(seed), text).map((plan) => ({ plan, seed, suspect, added }));
    const deepest = firstOfEach(
      leaders.toSorted((a, b) => b[suspect].marks.length - a[suspect].marks.length),
      ({ plan, base }) => `${kindOf(plan).replace('Edit', 'Write')} ${base.effect.decision}`,
    );
    const singly = own
      .filter((word) => !isMessage(word))
      .slice(0, MOST.single)
      .flatMap(({ text, on }) => {
        const near = all.find((seed) =>
          on.neighbours.some(
            (other) => other.text !== text && other.pattern && texts.get(seed)?.includes(other.text),
          ),
        );
        return [...new Set([near ?? [], deepest].flat())].flatMap((seed) => beside(seed, text, text));
      });
    const joined = own.map(({ text }) => text).join(' ');
    const together = own.length > 0 ? leaders.slice(0, MOST.leaders) : [];
    return [...singly, ...together.flatMap((seed) => beside(seed, joined, own[0]?.text ?? ''))];
  });
}

/** The same call with a word before or after its text, or in its path. */
export function withWord(plan: Play, word: string): Play[] {
  const { input } = lastEventOf(plan);
  const path = textOf(fieldsOf(input.tool_input).file_path);
  const part = word
    .replaceAll(/[\s/]+/g, '/')
    .replaceAll(/(?:^|\/)\.*(?=\/|$)/g, '')
    .replace(/^\//, '');
  const { dir, base, name, ext } = posix.parse(path);
  const paths =
    path.startsWith(`${PLACES.project}/`) && part !== '' && part.length < 200
      ? [
          path.replace(PLACES.project, () => `${PLACES.project}/${part}`),
          `${dir}/${/^[._-]/.test(part) ? base + part : `${part}${ext || `/${name}`}`}`,
        ]
      : [];
  const joints = commandOf(input) === '' ? ['\n'] : [' && ', ' '];
  return [
    ...paths.map((file_path) => withToolInput(input, { file_path })),
    withTexts(input, (text) => `${text} ${word}`),
    ...joints.map((joint) => withTexts(input, (text) => word + joint + text)),
  ].map((event) => endingIn(plan, event));
}
