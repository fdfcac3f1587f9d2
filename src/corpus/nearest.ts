import { closest } from 'fastest-levenshtein';

/** "Did you mean …?" for a name that is not among the known ones. */
export function didYouMean(name: string, known: string[]): string | undefined {
  if (known.length === 0) return undefined;
  const longer = known.find((candidate) => name.length > 2 && candidate.startsWith(name));
  return `Did you mean "${longer ?? closest(name.slice(0, 100), known)}"?`;
}
