import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { ignoredPaths, isInGit } from '../base/git.js';
import { isWithin, realPath } from '../base/paths.js';
import { copyTree } from './copy.js';
import type { Host, Installation } from './spec.js';
import { DEPENDENCY_FOLDERS } from './toolchains.js';

/** A repository that holds only what an installed plugin has. It is made once for a run. */
export function installedCopy(host: Host, { folder, withPackages }: Installation): string {
  const { repo, origin, scratch } = host;
  const copy = join(
    scratch,
    `installed-${createHash('sha256').update(`${withPackages} ${folder}`).digest('hex')}`,
  );
  if (existsSync(copy)) return copy;
  const draft = mkdtempSync(`${copy}-`);
  const original = origin?.root ?? repo;
  const ignored = isInGit(original) ? ignoredPaths(original) : [];
  const isPackages = (path: string): boolean => withPackages && DEPENDENCY_FOLDERS.includes(basename(path));
  const hidden = [
    ...host.hidden,
    ...ignored.filter((path) => !isPackages(path)).map((path) => join(repo, path)),
  ];
  const [source, target] = [resolve(repo, folder), resolve(draft, folder)];
  mkdirSync(target, { recursive: true });
  // An agent copies what a link leads to.
  for (const link of copyTree(source, target, { ...host, hidden })) {
    const real = realPath(link) ?? '/';
    const isOutside = ![source, ...host.hidden].some((other) => isWithin(real, other));
    if (isWithin(real, repo) && isOutside)
      copyTree(real, join(target, relative(realpathSync(source), link)), { ...host, hidden });
  }
  chmodSync(draft, 0o755);
  renameSync(draft, copy);
  return copy;
}
