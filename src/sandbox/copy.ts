import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { join, relative } from 'node:path';
import { UserError } from '../base/user-error.js';
import { blankFor } from './secrets.js';
import type { Host } from './spec.js';

const SIZE_LIMIT_MIB = 256;

type Chooser = (path: string, stats: Stats) => boolean;

interface Entry {
  path: string;
  kind: 'folder' | 'file' | 'symlink' | 'borrowed' | 'secret';
}

/**
 * Copies a file or folder over `target`, without hidden paths and with secret ones empty. Symlinks are copied as links,
 * and never followed on either side. What `isBorrowed` picks becomes a link to the original. Gives the symlinks.
 */
export function copyTree(
  source: string,
  target: string,
  host: Pick<Host, 'repo' | 'hidden' | 'secrets'>,
  isBorrowed?: Chooser,
): string[] {
  const from = realpathSync(source);
  const entries = survey(from, relative(host.repo, source), host, isBorrowed);
  for (const { path, kind } of entries) {
    const [original, copy] = [join(from, path), join(target, path)];
    const existing = lstatSync(copy, { throwIfNoEntry: false });
    if (kind === 'folder' && existing?.isDirectory()) continue;
    if (existing) rmSync(copy, { recursive: true });
    if (kind === 'folder') mkdirSync(copy);
    else if (kind === 'symlink') symlinkSync(readlinkSync(original), copy);
    else if (kind === 'borrowed') symlinkSync(original, copy);
    else if (kind === 'secret') writeFileSync(copy, blankFor(path));
    else copyFileSync(original, copy);
  }
  return entries.flatMap(({ path, kind }) => (kind === 'symlink' ? join(from, path) : []));
}

// The whole tree is measured first, so that a refusal is quick.
function survey(
  source: string,
  shownAs: string,
  { hidden, secrets }: Pick<Host, 'hidden' | 'secrets'>,
  isBorrowed?: Chooser,
): Entry[] {
  const [isHidden, isSecret] = [new Set(hidden), new Set(secrets)];
  const entries: Entry[] = [];
  let bytes = 0;
  const visit = (path: string): void => {
    if (isHidden.has(join(source, path))) return;
    const stats = lstatSync(join(source, path));
    if (isSecret.has(join(source, path)))
      entries.push({ path, kind: stats.isDirectory() ? 'folder' : 'secret' });
    else if (isBorrowed?.(join(source, path), stats)) entries.push({ path, kind: 'borrowed' });
    else if (stats.isDirectory()) {
      entries.push({ path, kind: 'folder' });
      for (const name of readdirSync(join(source, path))) visit(join(path, name));
    } else if (stats.isFile() || stats.isSymbolicLink()) {
      entries.push({ path, kind: stats.isFile() ? 'file' : 'symlink' });
      bytes += stats.size;
    } else {
      throw new UserError('is not a file, folder or symlink', { location: { file: join(shownAs, path) } });
    }
    if (bytes > SIZE_LIMIT_MIB * 1024 * 1024) {
      throw new UserError(`is over the limit of ${SIZE_LIMIT_MIB} MiB`, { location: { file: shownAs } });
    }
  };
  visit('');
  return entries;
}
