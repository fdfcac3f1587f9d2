import { chmodSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { Folders } from './world.js';

export interface Leftover {
  kind: 'file' | 'folder' | 'symlink' | 'special file';
  empty: boolean;
}

/**
 * Reads what a hook left in its working directory and HOME (`~/`). The hook chose all of it, so no symlink
 * is followed and nothing but a regular file is opened.
 */
export class Leftovers {
  constructor(private readonly folders: Folders) {}

  stat(path: string): Leftover | undefined {
    const found = this.locate(path);
    if (!found) return undefined;
    const { actual, stats } = found;
    if (stats.isDirectory()) return { kind: 'folder', empty: readdirSync(actual).length === 0 };
    if (stats.isFile()) return { kind: 'file', empty: stats.size === 0 };
    return { kind: stats.isSymbolicLink() ? 'symlink' : 'special file', empty: false };
  }

  // A symlink on the way is returned in place of what lies behind it.
  private locate(path: string): { actual: string; stats: Stats } | undefined {
    const inHome = path.startsWith('~/');
    let actual = inHome ? this.folders.home : this.folders.project;
    let stats = openUp(actual);
    for (const name of path.split('/').slice(inHome ? 1 : 0)) {
      if (stats?.isSymbolicLink()) break;
      if (!stats?.isDirectory() || name === '..') return undefined;
      actual = join(actual, name);
      stats = openUp(actual);
    }
    return stats && { actual, stats };
  }
}

// A hook may leave a folder that its owner cannot enter.
function openUp(path: string): Stats | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory() && (stats.mode & 0o500) !== 0o500) chmodSync(path, stats.mode | 0o500);
  return stats;
}
