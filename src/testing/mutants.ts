import { mutantsOf } from '../commands/mutate/mutants.js';
import type { Syntax } from '../languages/language.js';

/** The lines of each of a script's mutants, as they are after the fault. */
export function faultsIn(syntax: Syntax, source: string, path: string): string[] {
  const tree = syntax.read(source, path);
  if (!tree) throw new Error(`${path} does not parse`);
  return mutantsOf({ path, via: path, source, id: 0, lines: [], parsed: { syntax, tree, probed: '' } }).map(
    ({ after }) => after,
  );
}
