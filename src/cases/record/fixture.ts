// The folder that `new --fixture` copies into a case, where its files are committed.
import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { git, ignoredPaths, isInGit } from '../../base/git.js';
import { isWithin, realPath } from '../../base/paths.js';
import { UserError } from '../../base/user-error.js';
import { GOLDEN } from '../../corpus/layout.js';
import { findSecrets } from '../../sandbox/secrets.js';

export interface Fixture {
  /** Real paths. */
  folder: string;
  leftOut: string[];
  /** What the user must be told about files that git ignores. */
  notes: string[];
}

const LISTED = 10;

/** What git ignores in the folder is left out. If it ignores the folder itself, only the secret files are. */
export function readFixture(root: string, given: string): Fixture {
  const folder = realPath(given);
  const location = { file: given };
  if (folder === undefined || !statSync(folder).isDirectory())
    throw new UserError('is not a folder', { location });
  if (isWithin(join(root, GOLDEN), folder))
    throw new UserError('holds the cases themselves, and cannot be a fixture', { location });
  if (!isInGit(folder)) return { folder, leftOut: [], notes: [] };

  const top = git(folder, ['rev-parse', '--show-toplevel']).replace(/\n$/, '');
  const inTop = (paths: string[]): string[] => paths.map((path) => join(top, path));
  const ignored = inTop(ignoredPaths(top));
  const isIgnored = ignored.some((path) => isWithin(folder, path));
  const secrets = inTop(findSecrets(top));
  if (secrets.some((path) => isWithin(folder, path)))
    throw new UserError('is ignored by git and holds secrets, so it cannot be a fixture', { location });
  const leftOut = (isIgnored ? secrets : ignored).filter((path) => isWithin(path, folder));
  const names = leftOut.slice(0, LISTED).map((path) => join(given, relative(folder, path)));
  const more = leftOut.length > LISTED ? ` and ${leftOut.length - LISTED} more` : '';
  return {
    folder,
    leftOut,
    notes: [
      ...(isIgnored
        ? [`git ignores ${given}, but not its copy in the case. Read that before you commit it.`]
        : []),
      ...(leftOut.length > 0 ? [`The fixture leaves out what git ignores: ${names.join(', ')}${more}`] : []),
    ],
  };
}
