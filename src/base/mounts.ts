// The host paths that the user lets hooks see. They come from the environment, because a repository may be a stranger's.
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { realPath } from './paths.js';
import { UserError } from './user-error.js';

export const MOUNTS_VARIABLE = 'HOOKGOLD_MOUNTS';

/** The paths that the variable grants, as absolute ones. */
export function grantedMounts(): string[] {
  const entries = (process.env[MOUNTS_VARIABLE] ?? '').split(':').filter(Boolean);
  return entries.map((entry) => {
    const path = withHome(entry);
    // A relative path would start in the repository, whose links may lead anywhere.
    const fault = isAbsolute(path) ? mountFault(resolve(path)) : 'must be an absolute path';
    if (fault) throw new UserError(`${MOUNTS_VARIABLE}: the mount ${entry} ${fault}`);
    return resolve(path);
  });
}

export function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}

/** Says why an absolute path cannot be shown to hooks, if so. */
export function mountFault(path: string): string | undefined {
  const real = realPath(path);
  if (real === undefined) return 'does not exist';
  return coversTooMuch(path) || coversTooMuch(real)
    ? "would show your whole HOME or replace the sandbox's own folders; name a folder inside it"
    : undefined;
}

function coversTooMuch(path: string): boolean {
  return (
    /^\/(?:$|(?:tmp|etc|run|home|home\/user|project|repo)$|(?:proc|dev)(?:\/|$))/.test(path) ||
    [homedir(), realPath(homedir())].some((home) => `${home}/`.startsWith(`${path}/`))
  );
}
