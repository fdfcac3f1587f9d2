import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestry, isWithin, realPath } from '../base/paths.js';
import { UserError } from '../base/user-error.js';
import type { Host, SandboxSpec } from './spec.js';

/**
 * Where the shown paths go in the working directory. A folder that is there already is merged entry by entry,
 * so that both sets of files show. The repository wins a clash: a fixture cannot replace the hook.
 */
export function mountPoints(
  { repo, hidden, secrets }: Host,
  project: string,
  { shown = [], included = [], stateFolders = [] }: SandboxSpec,
): string[] {
  const place = (path: string): string[] => {
    const source = realPath(join(repo, path));
    if (source === undefined || !isWithin(source, repo) || hidden.some((other) => isWithin(source, other)))
      return [];
    if (secrets.some((other) => other !== source && isWithin(source, other))) return [];
    if (included.some((other) => other === '.' || isWithin(path, other))) return [];
    checkMountPoints(project, [dirname(path)]);
    const target = join(project, path);
    const existing = lstatSync(target, { throwIfNoEntry: false });
    const merges = existing ? existing.isDirectory() : path === '.' || stateFolders.includes(path);
    if (merges && statSync(source).isDirectory())
      return readdirSync(source).flatMap((name) => place(join(path, name)));
    if (existing) rmSync(target, { recursive: true });
    return [path];
  };
  const paths = [...new Set(shown)];
  return paths
    .filter((path) => !paths.some((other) => other !== path && (other === '.' || isWithin(path, other))))
    .flatMap(place);
}

/** Made ahead of bubblewrap, which cannot make one in a read-only folder, and whose doing so would count as the hook's write. */
export function makeMountPoint(source: string, target: string): void {
  if (existsSync(target)) return;
  const isFolder = statSync(source).isDirectory();
  mkdirSync(isFolder ? target : dirname(target), { recursive: true });
  if (!isFolder) writeFileSync(target, '');
}

/** Mounts are made from outside the sandbox, where a symlink on the way would lead into the host. */
export function checkMountPoints(project: string, paths: string[]): void {
  for (const path of paths) {
    for (const part of ancestry(path)) {
      if (lstatSync(join(project, part), { throwIfNoEntry: false })?.isSymbolicLink()) {
        throw new UserError(
          `${part} in the working directory is a symlink, where the repository's own belongs`,
        );
      }
    }
  }
}
