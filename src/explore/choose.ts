// Picks the plays that a maintainer would keep, and names them.
import { fieldsOf, isFields } from '../base/fields.js';
import { isLong } from '../events/from-source/words.js';
import { isVerdict, weightOf } from './deeds.js';
import type { Search, Sighting } from './search.js';
import { isSameReply, type Seen } from './watcher.js';

const NAME = { words: 6, ofState: 4 };

/** The fewest plays that show each statement, each distinct reply and each word that has an effect, in their order. */
export function chosenFrom({ sightings, known }: Pick<Search, 'sightings' | 'known'>): Sighting[] {
  const sound = sightings.filter(({ seen }) => seen.deed !== undefined);
  const isGuard = sound.some(({ seen }) => isVerdict(seen.deed));
  const shownBy = (sighting: Sighting): string[] => {
    const { seen, word, from, scope, attempt } = sighting;
    // A word that a guard lets pass is a rule too, but one that only leads it on to its rules is none.
    const isRule =
      word &&
      ((from && !isSameReply(seen, from.seen)) ||
        (isGuard && !sound.some((each) => each.from === sighting && each.word)));
    const isStored = known.some(
      (each) => word && each.text.includes(word.text) && isSameReply(each.seen, seen),
    );
    return [
      ...shownIn(seen),
      ...(isRule && !isStored ? [`word ${word.group} ${word.text}`] : []),
      ...(known.length === 0 ? [`event ${scope.trigger.event}`] : []),
      ...(known.length === 0 && isVerdict(seen.deed) ? [`tool ${scope.trigger.event} ${attempt.tool}`] : []),
    ];
  };
  const counts = new Map(known.flatMap(({ seen }) => shownIn(seen)).map((each) => [each, Infinity]));
  const all = sound.map((sighting) => ({ sighting, shown: shownBy(sighting) }));
  const count = (shown: string[], by: number): void => {
    for (const each of shown) counts.set(each, (counts.get(each) ?? 0) + by);
  };
  for (const { shown } of all) count(shown, 1);
  const dropped = new Set<Sighting>();
  for (const { sighting, shown } of all
    .toReversed()
    .toSorted((a, b) => bulkOf(b.sighting) - bulkOf(a.sighting))) {
    if (shown.some((each) => counts.get(each) === 1)) continue;
    dropped.add(sighting);
    count(shown, -1);
  }
  return sound.filter((each) => !dropped.has(each));
}

function shownIn({ reached, reply }: Seen): string[] {
  return [...reached, ...reply];
}

// Of two plays that show the same, the one with less to it is kept. A guess weighs more than what another hook wrote.
function bulkOf({ attempt, variant, from, seen }: Sighting): number {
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
  const texts = parts.map((part) => (isLong(part) || /(?:xx){20}/.test(part) ? 'long text' : part));
  const subject =
    tool === 'Bash' && parts.length > 0 ? '' : (tool ?? (parts.length > 0 ? '' : scope.trigger.event));
  const about = [
    subject,
    file
      ?.split('/')
      .slice(-2)
      .join(' ')
      .replace(/^src file\b/, ''),
    ...texts,
    ...valuesIn(fields),
  ];
  const name = [
    seen.deed === 'nothing' ? 'ignores' : seen.deed,
    ...wordsIn(about.join(' '), NAME.words),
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
    .replaceAll(/(\w)\1{3,}/g, ' ')
    .replaceAll(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return (words ?? []).slice(0, most).map((word) => word.slice(0, 20));
}
