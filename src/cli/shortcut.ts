import { isStagedRelevant } from '../commands/run/relevance.js';
import { findRoot } from '../corpus/layout.js';

export const NOTHING_STAGED = 'Nothing staged can affect a case.';

/** Whether this is a pre-commit hook's call, on a commit that cannot affect a hook. It is answered without the rest of the program. */
export function hasNothingToDo(args: string[], folders: string[]): boolean {
  const [match, root] = /^(?:run\0)?--staged(?:\0--root\0([^\0]+))?$/.exec(args.join('\0')) ?? [];
  try {
    return match !== undefined && !isStagedRelevant(findRoot(root), folders);
  } catch {
    // The command meets the same error, and explains it.
    return false;
  }
}
