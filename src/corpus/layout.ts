import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRepositoryTop } from '../base/git.js';
import { foldersUpFrom } from '../base/paths.js';
import { UserError } from '../base/user-error.js';

export const EVALS = '.harness-evals';
export const GOLDEN = `${EVALS}/golden`;
export const STATES = `${EVALS}/states`;
export const CASE_TABLE = 'cases.yaml';
export const CASE_LINES = 'cases.jsonl';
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
  const folders = foldersUpFrom(process.cwd());
  return (
    folders.find((folder) => existsSync(join(folder, EVALS))) ??
    folders.find(isRepositoryTop) ??
    process.cwd()
  );
}

/** Orders names the same way in every locale. */
export function byName(a: { name: string }, b: { name: string }): number {
  return Number(a.name > b.name) - Number(a.name < b.name);
}
