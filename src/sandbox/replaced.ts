// A world in which one file of the repository has other contents. The repository itself is never written to.
import { lstatSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkMountPoints } from './shown.js';
import type { Replacement } from './world.js';

/** Writes the new contents to `file`, with the original's mode. */
export function writeReplacement(repo: string, { path, text }: Replacement, file: string): string {
  writeFileSync(file, text, { mode: statSync(join(repo, path)).mode | 0o200 });
  return file;
}

/** Where the working directory has a copy of the file, replaces that too. */
export function replaceCopy(repo: string, replacement: Replacement, project: string): void {
  checkMountPoints(project, [replacement.path]);
  const copy = join(project, replacement.path);
  if (lstatSync(copy, { throwIfNoEntry: false })?.isFile()) writeReplacement(repo, replacement, copy);
}

/** Without mounts: real folders down to the file, and links to everything beside them. */
export function mirrorWith(repo: string, replacement: Replacement, mirror: string): void {
  let folder = '';
  for (const part of replacement.path.split('/')) {
    mkdirSync(join(mirror, folder));
    for (const name of readdirSync(join(repo, folder)))
      if (name !== part) symlinkSync(join(repo, folder, name), join(mirror, folder, name));
    folder = join(folder, part);
  }
  writeReplacement(repo, replacement, join(mirror, folder));
}
