import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync, createReadStream } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isWithin, realPath } from '../../base/paths.js';
import { breather } from '../../base/pool.js';
import { UserError } from '../../base/user-error.js';
import { GOLDEN, STATES } from '../../corpus/layout.js';
import { BIG_FILE_BYTES } from '../../sandbox/toolchains.js';

/** Every file and symlink of a copy, by its path from the root, with text that differs whenever it does. */
export type Tree = Map<string, string>;

const LINK = 'link ';
// A link that is data for a hook is only ever followed inside the sandbox.
const CASE_DATA = new RegExp(`^(?:${GOLDEN}/[^/]+|${STATES})/[^/]+/(?:fixture|home)/`);

export async function readTree(root: string, signal: AbortSignal | undefined): Promise<Tree> {
  const [tree, breathe] = [new Map<string, string>(), breather(signal)];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      await breathe();
      const path = join(folder, entry.name);
      const file = join(root, path);
      if (entry.isDirectory()) folders.push(path);
      else
        tree.set(path, entry.isSymbolicLink() ? LINK + readlinkSync(file) : await fingerprint(file, signal));
    }
  }
  return tree;
}

async function fingerprint(file: string, signal: AbortSignal | undefined): Promise<string> {
  const [{ mode, size }, hash] = [lstatSync(file), createHash('sha256')];
  if (size > BIG_FILE_BYTES) for await (const chunk of createReadStream(file, { signal })) hash.update(chunk);
  else hash.update(readFileSync(file));
  return `${mode & 0o100} ${hash.digest('base64')}`;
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
  const isChanged = new Set(changed);
  for (const [path, target] of linkTargets(root, tree)) {
    if (isChanged.has(path) && !isWithin(resolve(root, target), root)) {
      throw new UserError(
        `the change reaches outside the repository: ${path} is a symlink to ${tree.get(path)?.slice(LINK.length)}`,
      );
    }
  }
}
