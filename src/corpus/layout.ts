import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isRepositoryTop } from '../base/git.js';
import { foldersUpFrom, isWithin, realPath } from '../base/paths.js';
import { UserError } from '../base/user-error.js';

export const EVALS = '.harness-evals';
export const GOLDEN = `${EVALS}/golden`;
export const STATES = `${EVALS}/states`;
export const CASE_TABLE = 'cases.yaml';
export const CASE_LINES = 'cases.jsonl';
export const RESULTS = `${EVALS}/results`;
export const CONFIG = `${EVALS}/config.json`;
export const HANDLERS = 'hooks/handlers';

/** The repository: `given`, or else the nearest folder that looks like one. It is never the user's whole HOME. */
export function findRoot(given?: string): string {
  const root = findFolder(given);
  if (!holdsHome(root)) return root;
  throw new UserError(`${root} cannot be the root, since hooks would see all of your home folder`, {
    hint: 'For your own hooks and installed plugins, add --user to check, explain, inspect or replay. For a project, go into its folder.',
  });
}

/** The real path of `given`, else of the nearest folder at or above this one that holds .harness-evals, else of the git repository, else of this folder. */
export function findFolder(given?: string): string {
  if (given !== undefined) {
    if (!existsSync(given) || !statSync(given).isDirectory())
      throw new UserError(`the root ${given} is not a folder`);
    return realpathSync(given);
  }
  const folders = foldersUpFrom(process.cwd()).filter((folder) => !holdsHome(folder));
  return (
    folders.find((folder) => existsSync(join(folder, EVALS))) ??
    folders.find(isRepositoryTop) ??
    process.cwd()
  );
}

/** Whether a real path is HOME, or a folder such as /home. A CI job may well keep its HOME inside its checkout. */
export function holdsHome(folder: string): boolean {
  const home = realPath(homedir());
  return (
    home !== undefined &&
    (folder === home || folder === '/' || (/^\/(?:home|Users)$/.test(folder) && isWithin(home, folder)))
  );
}

/** Orders names the same way in every locale. */
export function byName(a: { name: string }, b: { name: string }): number {
  return Number(a.name > b.name) - Number(a.name < b.name);
}
