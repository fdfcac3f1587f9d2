import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import glob, { type Entry } from 'fast-glob';
import { byName, GOLDEN } from './layout.js';

/** A case that has been found and not yet read. */
export interface CaseEntry {
  name: string;
  /** Its folder, from the root. */
  path: string;
}

export interface HookEntry {
  name: string;
  cases: CaseEntry[];
}

const CASE_FILE = /^(?:input\.json|input\.txt|expected\.json)$/;

/** Every hook that has cases, sorted. Whatever looks like a case is listed, so that a broken one cannot go unnoticed. */
export function discover(root: string): HookEntry[] {
  return list(root, GOLDEN)
    .map(({ name, path, isFolder }) => {
      if (isFolder) return { name, cases: findCases(root, path) };
      return { name, cases: isDangling(root, path) ? [{ name, path }] : [] };
    })
    .filter(({ cases }) => cases.length > 0);
}

function findCases(root: string, hookPath: string): CaseEntry[] {
  return list(root, hookPath)
    .filter(({ name, path, isFolder }) => {
      // An expected.json here is a case one level too high.
      if (!isFolder) return name === 'expected.json' || isDangling(root, path);
      // Editors leave dot-folders about.
      return (
        !`/${path}`.slice(GOLDEN.length).includes('/.') ||
        readdirSync(join(root, path)).some((file) => CASE_FILE.test(file))
      );
    })
    .map(({ name, path }) => ({ name, path }));
}

function list(root: string, folder: string): (CaseEntry & { isFolder: boolean })[] {
  // `*` would miss a name that starts with a line break.
  const entries: Entry[] = glob.sync('[^/]*', {
    cwd: join(root, folder),
    deep: 1,
    dot: true,
    onlyFiles: false,
    objectMode: true,
  });
  return entries
    .map(({ name, dirent }) => ({ name, path: `${folder}/${name}`, isFolder: dirent.isDirectory() }))
    .toSorted(byName);
}

// Emacs locks a file with a dangling link named .#file.
function isDangling(root: string, path: string): boolean {
  return !path.includes('/.#') && !existsSync(join(root, path));
}
