import { nearestWithin } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import { UnmatchedFilter } from '../corpus/select.js';

/** `run` is the default, so a misspelt command arrives as the name of a hook that does not exist. */
export function explained(error: unknown, word: string, commands: string[]): unknown {
  if (!(error instanceof UnmatchedFilter) || error.filter !== word) return error;
  const meant = nearestWithin(Math.min(2, word.length / 2), word, commands);
  if (meant === undefined) return error;
  return new UserError(`"${word}" is neither a command nor a hook with cases`, {
    hint: `Did you mean \`hookgold ${meant}\`?`,
  });
}
