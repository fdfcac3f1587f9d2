import { closest, distance } from 'fastest-levenshtein';

/** "Did you mean …?" for a name that is not among the known ones. */
export function didYouMean(name: string, known: string[]): string | undefined {
  if (known.length === 0) return undefined;
  const longer = known.find((candidate) => name.length > 2 && candidate.startsWith(name));
  const nearest = longer ?? closest(name.slice(0, 100), known);
  const sharesNothing = distance(name.slice(0, 100), nearest) >= Math.max(name.length, nearest.length);
  return sharesNothing ? undefined : `Did you mean "${nearest}"?`;
}
