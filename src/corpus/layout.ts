import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isRepositoryTop } from '../base/git.js';
import { UserError } from '../base/user-error.js';

export const EVALS = '.harness-evals';
export const GOLDEN = `${EVALS}/golden`;
export const RESULTS = `${EVALS}/results`;
export const CONFIG = `${EVALS}/config.json`;
export const HANDLERS = 'hooks/handlers';

/** The real path of `given`, else of the nearest folder at or above this one that holds .harness-evals, else of the git repository, else of this folder. */
export function findRoot(given?: string): string {
  if (given !== undefined) {
    if (!existsSync(given) || !statSync(given).isDirectory())
      throw new UserError(`the root ${given} is not a folder`);
    return realpathSync(given);
  }
  return nearest((folder) => existsSync(join(folder, EVALS))) ?? nearest(isRepositoryTop) ?? process.cwd();
}

function nearest(isRoot: (folder: string) => boolean): string | undefined {
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (isRoot(folder)) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** Orders names the same way in every locale. */
export function byName(a: { name: string }, b: { name: string }): number {
  return Number(a.name > b.name) - Number(a.name < b.name);
}
