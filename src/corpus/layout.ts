import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../base/user-error.js';

export const EVALS = '.harness-evals';
export const GOLDEN = `${EVALS}/golden`;
export const RESULTS = `${EVALS}/results`;
export const CONFIG = `${EVALS}/config.json`;
export const HANDLERS = 'hooks/handlers';

/** The real path of `given`, else of the nearest folder at or above this one that holds .harness-evals or .git, else of this one. */
export function findRoot(given?: string): string {
  if (given !== undefined) {
    if (!existsSync(given) || !statSync(given).isDirectory())
      throw new UserError(`the root ${given} is not a folder`);
    return realpathSync(given);
  }
  return nearestWith(EVALS) ?? nearestWith('.git') ?? process.cwd();
}

function nearestWith(name: string): string | undefined {
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** Orders names the same way in every locale. */
export function byName(a: { name: string }, b: { name: string }): number {
  return Number(a.name > b.name) - Number(a.name < b.name);
}
