import { lstatSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../user-error.js';
import { isWithin, realPath } from './paths.js';

/**
 * Where repository paths go in the working directory. A folder that the fixture has too is merged entry by
 * entry, so that both sets of files show. The repository wins a clash: a fixture cannot replace the hook.
 */
export function mountPoints(repo: string, project: string, shown: string[]): string[] {
  return shown.flatMap((path) => {
    const source = realPath(join(repo, path));
    if (source === undefined || !isWithin(source, repo)) return [];
    checkMountPoints(project, [dirname(path)]);
    const existing = lstatSync(join(project, path), { throwIfNoEntry: false });
    if (existing?.isDirectory() && statSync(source).isDirectory()) {
      return mountPoints(
        repo,
        project,
        readdirSync(source).map((name) => join(path, name)),
      );
    }
    if (existing) rmSync(join(project, path), { recursive: true });
    return path;
  });
}

/** Mount points are made from outside the sandbox, where a symlink on the way would lead into the host. */
export function checkMountPoints(project: string, paths: string[]): void {
  for (const path of paths) {
    for (let part = path; part !== '.'; part = dirname(part)) {
      if (lstatSync(join(project, part), { throwIfNoEntry: false })?.isSymbolicLink()) {
        throw new UserError(`${part} in the working directory is a symlink, where the hook's folder belongs`);
      }
    }
  }
}
