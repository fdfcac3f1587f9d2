// Puts the files of a user's own hook at their places in the sandbox's HOME.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../base/paths.js';
import { copyTree } from './copy.js';
import type { Bind } from './loan.js';
import { replacementsOf, writeReplacement } from './replaced.js';
import { checkMountPoints, makeMountPoint } from './shown.js';
import { PLACES, type Folders, type PersonalFiles, type Replacement } from './spec.js';

/** Copies what is to be copied, and gives the mounts for the rest. Without a sandbox, all is copied. */
export function placePersonal(
  { root, copied, mounted }: PersonalFiles,
  replaced: Replacement[],
  folders: Folders,
  confined: boolean,
): Bind[] {
  const binds: Bind[] = [];
  const inHome = (path: string): string => join(folders.home, path.slice(2));
  const bind = (source: string, path: string): number =>
    binds.push({ source, target: join(PLACES.home, path.slice(2)) });
  for (const path of [...copied, ...mounted]) {
    checkMountPoints(folders.home, [path.slice(2)]);
    mkdirSync(dirname(inHome(path)), { recursive: true });
    if (confined && mounted.includes(path)) {
      makeMountPoint(join(root, path), inHome(path));
      bind(join(root, path), path);
    } else copyTree(join(root, path), inHome(path), { repo: root, hidden: [], secrets: [] });
  }
  for (const [index, replacement] of replaced.entries()) {
    const isIn = (paths: string[]): boolean => paths.some((path) => isWithin(replacement.path, path));
    if (confined && isIn(mounted)) {
      mkdirSync(replacementsOf(folders), { recursive: true });
      bind(writeReplacement(root, replacement, join(replacementsOf(folders), `${index}`)), replacement.path);
    } else if (isIn([...copied, ...mounted])) writeReplacement(root, replacement, inHome(replacement.path));
  }
  return binds;
}
