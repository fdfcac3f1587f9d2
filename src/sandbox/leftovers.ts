import { createHash } from 'node:crypto';
import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';
import { PLACES, type Folders } from './spec.js';

export interface Leftover {
  kind: 'file' | 'folder' | 'symlink' | 'special file';
  empty: boolean;
}

interface Found {
  path: string;
  actual: string;
  /** Undefined for a name that is not UTF-8. */
  stats: Stats | undefined;
}

/**
 * Reads what a hook left in its working directory and HOME (`~/`). The hook chose all of it, so no symlink
 * is followed and nothing but a regular file is opened.
 */
export class Leftovers {
  constructor(
    private readonly folders: Folders,
    private readonly toPlaces: (text: Buffer) => Buffer,
  ) {}

  stat(path: string): Leftover | undefined {
    const found = this.locate(path);
    if (!found) return undefined;
    const { actual, stats } = found;
    if (stats.isDirectory()) return { kind: 'folder', empty: readdirSync(actual).length === 0 };
    if (stats.isFile()) return { kind: 'file', empty: stats.size === 0 };
    return { kind: stats.isSymbolicLink() ? 'symlink' : 'special file', empty: false };
  }

  read(path: string): Buffer {
    const found = this.locate(path);
    if (!found?.stats.isFile()) throw new Error(`${path} is not a regular file`);
    return this.toPlaces(readRegular(found.actual, found.stats));
  }

  /** Whether it left anything in /tmp. */
  hasTemporary(): boolean {
    openUp(this.folders.tmp);
    return readdirSync(this.folders.tmp).some((name) => name !== '.cache');
  }

  list(): string[] {
    return this.walk().map(({ path }) => path);
  }

  /** For everything but folders, text that differs whenever the content or the mode does. */
  fingerprints({ withTemporary = false } = {}): Map<string, string> {
    const files = this.walk(withTemporary).filter(({ stats }) => !stats?.isDirectory());
    return new Map(
      files.map(({ path, actual, stats }) => [path, `${stats?.mode} ${fingerprint(actual, stats)}`]),
    );
  }

  private walk(withTemporary = false): Found[] {
    const under = (prefix: string, folder: string): Found[] =>
      readdirSync(folder)
        .toSorted()
        .flatMap((name) => {
          // A folder named ~ in the working directory, which a quoted "~/x" makes, is not HOME.
          const path = prefix === '' && name === '~' ? './~' : prefix + name;
          const actual = join(folder, name);
          const stats = openUp(actual);
          return [{ path, actual, stats }, ...(stats?.isDirectory() ? under(`${path}/`, actual) : [])];
        });
    const { project, home, tmp } = this.folders;
    for (const folder of [project, home, tmp]) openUp(folder);
    return [
      ...under('', project),
      ...under('~/', home),
      ...(withTemporary ? under(`${PLACES.tmp}/`, tmp) : []),
    ];
  }

  // A symlink on the way is returned in place of what lies behind it.
  private locate(path: string): { actual: string; stats: Stats } | undefined {
    const { home, tmp, project } = this.folders;
    const [prefix = '', folder = project] =
      Object.entries({ '~/': home, [`${PLACES.tmp}/`]: tmp }).find(([start]) => path.startsWith(start)) ?? [];
    let actual = folder;
    let stats = openUp(actual);
    for (const name of path.slice(prefix.length).split('/')) {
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

function readRegular(path: string, { mode }: Stats): Buffer {
  if ((mode & 0o400) === 0) chmodSync(path, mode | 0o400);
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
    if ((mode & 0o400) === 0) chmodSync(path, mode);
  }
}

function fingerprint(path: string, stats: Stats | undefined): string {
  if (stats?.isFile()) return createHash('sha256').update(readRegular(path, stats)).digest('hex');
  return stats?.isSymbolicLink() ? readlinkSync(path) : '';
}
