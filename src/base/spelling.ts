import { closest, distance } from 'fastest-levenshtein';

/** "Did you mean …?" for a name that is not among the known ones. */
export function didYouMean(name: string, known: string[]): string | undefined {
  if (known.length === 0) return undefined;
  const longer = known.find((candidate) => name.length > 2 && candidate.startsWith(name));
  const nearest = longer ?? closest(name.slice(0, 100), known);
  const sharesNothing = distance(name.slice(0, 100), nearest) >= Math.max(name.length, nearest.length);
  return sharesNothing ? undefined : `Did you mean "${nearest}"?`;
}

/** The same for a key, where one that is not even half alike would only mislead. */
export function didYouMeanKey(name: string, known: string[]): string | undefined {
  const near = known.filter(
    (key) =>
      key.startsWith(name) ||
      name.includes(key) ||
      distance(name.slice(0, 100), key) * 2 <= Math.max(key.length, name.length),
  );
  return didYouMean(name, near);
}

/** The nearest of the known names, if it is no more than this many edits away. */
export function nearestWithin(edits: number, name: string, known: string[]): string | undefined {
  const nearest = closest(name, known);
  return distance(name, nearest) <= edits ? nearest : undefined;
}

/** The known name that this one differs from only in case and separators. */
export function respelt(name: unknown, known: readonly string[]): string | undefined {
  const letters = (text: string): string => text.toLowerCase().replaceAll(/[_ -]/g, '');
  return typeof name === 'string' && !known.includes(name)
    ? known.find((other) => letters(other) === letters(name))
    : undefined;
}
