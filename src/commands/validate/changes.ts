import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isWithin, realPath } from '../../base/paths.js';
import { UserError } from '../../base/user-error.js';
import { GOLDEN } from '../../corpus/layout.js';

/** Every file and symlink of a copy, by its path from the root, with text that differs whenever it does. */
export type Tree = Map<string, string>;

const LINK = 'link ';
// A link that is data for a hook is only ever followed inside the sandbox.
const CASE_DATA = new RegExp(`^${GOLDEN}/[^/]+/[^/]+/(?:fixture|home)/`);

export function readTree(root: string, folder = '', tree: Tree = new Map()): Tree {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const file = join(root, path);
    if (entry.isDirectory()) readTree(root, path, tree);
    else if (entry.isSymbolicLink()) tree.set(path, LINK + readlinkSync(file));
    else
      tree.set(
        path,
        `${lstatSync(file).mode & 0o100} ${createHash('sha256').update(readFileSync(file)).digest('hex')}`,
      );
  }
  return tree;
}

export function changedPaths(before: Tree, after: Tree): string[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .toSorted();
}

/** Where each symlink that is followed on the host leads, from the root. */
export function linkTargets(root: string, tree: Tree): Map<string, string> {
  const links = [...tree].filter(([path, value]) => value.startsWith(LINK) && !CASE_DATA.test(path));
  return new Map(
    links.map(([path, value]) => {
      const target = realPath(join(root, path)) ?? resolve(root, dirname(path), value.slice(LINK.length));
      return [path, relative(root, target)];
    }),
  );
}

export function refuseEscapingLinks(root: string, tree: Tree, changed: string[]): void {
  for (const [path, target] of linkTargets(root, tree)) {
    if (changed.includes(path) && !isWithin(resolve(root, target), root)) {
      throw new UserError(
        `the change reaches outside the repository: ${path} is a symlink to ${tree.get(path)?.slice(LINK.length)}`,
      );
    }
  }
}
