// A sandbox in which files of the repository have other contents. The repository itself is never written to.
import {
  chmodSync,
  readFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../base/paths.js';
import { checkMountPoints } from './shown.js';
import type { Folders, Replacement } from './spec.js';

/** The host folder that holds a sandbox's replaced files. */
export function replacementsOf({ root }: Folders): string {
  return `${root}.replaced`;
}

/** Writes the new contents to `file`, with the original's mode. */
export function writeReplacement(
  repo: string,
  { path, text, isExecutable }: Replacement,
  file: string,
): string {
  const mode = statSync(join(repo, path)).mode | (isExecutable ? 0o755 : 0o200);
  writeFileSync(file, text ?? readFileSync(join(repo, path)), { mode });
  if (isExecutable) chmodSync(file, mode);
  return file;
}

/** Where the working directory has a copy of the file, replaces that too. */
export function replaceCopy(repo: string, replacement: Replacement, project: string): void {
  checkMountPoints(project, [replacement.path]);
  const copy = join(project, replacement.path);
  if (lstatSync(copy, { throwIfNoEntry: false })?.isFile()) writeReplacement(repo, replacement, copy);
}

/** Without mounts: real folders down to each file, and links to everything beside them. */
export function mirrorWith(repo: string, replacements: Replacement[], mirror: string): void {
  const place = (path: string): void => {
    const [source, target] = [join(repo, path), join(mirror, path)];
    const isOnTheWay =
      path === '' ||
      replacements.some(({ path: file, via = file }) => isWithin(file, path) || isWithin(via, path));
    const replacement = replacements.find((each) => each.path === path);
    if (replacement) writeReplacement(repo, replacement, target);
    else if (!isOnTheWay) symlinkSync(source, target);
    else if (lstatSync(source).isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else {
      mkdirSync(target);
      // Python would cache a replaced module in the repository itself.
      for (const name of readdirSync(source)) if (name !== '__pycache__') place(join(path, name));
    }
  };
  place('');
}
