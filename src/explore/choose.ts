// Picks the plays that a maintainer would keep, and names them.
import { ZERO_ID } from '../agents/events.js';
import { fieldsOf, isFields, lookUp } from '../base/fields.js';
import { isLong } from '../events/from-source/words.js';
import { isVerdict, weightOf } from './deeds.js';
import { leavesEarly, type Sighting } from './leads.js';
import { isAllIn, isSameReply } from './replies.js';
import type { Search } from './search.js';

// Of a guard, each word is a rule. Another hook may react to hundreds.
const MOST_OTHER_WORDS = 10;
const SIGNS = { '/': 'slash', '~': 'tilde', '*': 'star', '.': 'dot' };
const NAME = { words: 6, ofState: 5 };

/** The fewest plays that show each statement, each distinct reply and each word that has an effect, in their order. */
export function chosenFrom({ sightings, known }: Pick<Search, 'sightings' | 'known'>): Sighting[] {
  const sound = sightings.filter(({ seen }) => seen.deed !== undefined);
  const isGuard = sound.some(({ seen }) => isVerdict(seen.deed));
  let words = 0;
  const marksOf = (sighting: Sighting): string[] => {
    const { seen, word, from, scope, attempt, variant } = sighting;
    // A word for which a guard leaves early is a rule too.
    const isExempt = isGuard && leavesEarly(sighting);
    const isRule = word && (isExempt || sighting.changesReply);
    const isStored = known.some(
      (each) => word && each.text.includes(word.text) && isSameReply(each.seen.reply, seen.reply),
    );
    return [
      ...seen.reached,
      ...(isRule && !isStored && (isVerdict(seen.deed) || isGuard || words++ < MOST_OTHER_WORDS)
        ? [`word ${word.group} ${word.text}`]
        : []),
      ...(known.length === 0 && !from
        ? [`plain ${scope.trigger.event} ${attempt.tool?.startsWith('mcp__') ? attempt.tool : ''}`]
        : []),
      // Where a command's failure is shown, so is its success.
      ...(known.length === 0 &&
      sound.some(
        (each) =>
          each.variant?.failing &&
          !variant?.failing &&
          each.from?.seen.reached.join() === seen.reached.join() &&
          each.seen.deed !== seen.deed,
      )
        ? [`passes ${seen.deed}`]
        : []),
      ...(known.length === 0 && isVerdict(seen.deed) && seen.deed !== 'approves'
        ? [`tool ${scope.trigger.event} ${attempt.tool}`]
        : []),
    ];
  };
  const kept = new Map(sound.map((each) => [each, marksOf(each)]));
  const counts = new Map(known.flatMap(({ seen }) => seen.reached).map((each) => [each, Infinity]));
  const count = (marks: string[], by: number): void => {
    for (const each of marks) counts.set(each, (counts.get(each) ?? 0) + by);
  };
  for (const marks of kept.values()) count(marks, 1);
  for (const [sighting, marks] of [...kept].toReversed().toSorted(([a], [b]) => bulkOf(b) - bulkOf(a))) {
    if (marks.some((each) => counts.get(each) === 1)) continue;
    const others = [...known, ...kept.keys()].flatMap((each) => (each === sighting ? [] : each.seen.reply));
    if (!isAllIn(others, sighting.seen.reply)) continue;
    kept.delete(sighting);
    count(marks, -1);
  }
  return [...kept.keys()];
}

// Of two plays that show the same, the one with less to it is kept. A guess weighs more than what another hook wrote,
// and an exemption that lifts nothing more than one that does.
function bulkOf({ attempt, variant, from, seen, lifts }: Sighting): number {
  if (lifts) return 0.5;
  const state = variant ? 2 + 2 * Object.keys(variant.files ?? {}).length : 0;
  const input =
    attempt.parts.length + Number(attempt.file !== undefined) + Object.keys(attempt.fields ?? {}).length;
  return Number(from !== undefined) + state + input - weightOf(seen.deed) / 100;
}

/** Such as `blocks-git-push`: what the hook does, on what, and in which state. It is none of the names that are `taken`. */
export function nameOf({ scope, attempt, seen }: Sighting, state: string, taken: string[]): string {
  const { tool, file, parts, fields = {} } = attempt;
  const valuesIn = (given: unknown): string[] =>
    Object.entries(fieldsOf(given)).flatMap(([key, value]) =>
      isFields(value) ? valuesIn(value) : typeof value === 'string' ? value : key,
    );
  const texts = parts.map((part) =>
    isLong(part) || /(?:xx){20}/.test(part)
      ? 'long text'
      : part
          .split(' ')
          .slice(0, parts.length > 1 ? 2 : undefined)
          .join(' '),
  );
  const subject =
    tool === 'Bash' && parts.length > 0 ? '' : (tool ?? (parts.length > 0 ? '' : scope.trigger.event));
  const about = [
    subject,
    file
      ?.replace(/^shop\/|\bitems\b|\.dat$/g, '')
      .split('/')
      .slice(-2)
      .join(' '),
    ...texts,
    ...valuesIn(fields),
  ];
  const name = [
    seen.deed === 'nothing' ? 'ignores' : seen.deed,
    ...wordsIn(/[a-z\d]/i.test(about.join('')) ? about.join(' ') : 'signs', NAME.words),
    ...wordsIn(state, NAME.ofState),
  ].join('-');
  const numbered = (nth: number): string => (nth === 1 ? name : `${name}-${nth}`);
  let nth = 1;
  while (taken.includes(numbered(nth))) nth++;
  return numbered(nth);
}

// The filling of an example of a regex says nothing.
function wordsIn(text: string, most: number): string[] {
  const words = text
    .replaceAll(ZERO_ID, ' session ')
    .replace('https://', '')
    .replaceAll(/(?<= )[/~*.]+(?= |$)/g, (signs) =>
      signs.replaceAll(/./g, (sign) => ` ${lookUp(SIGNS, sign)} `),
    )
    .replaceAll(/(\w)\1{3,}/g, ' ')
    .replaceAll(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return (words ?? []).slice(0, most).map((word) => word.slice(0, 20));
}
