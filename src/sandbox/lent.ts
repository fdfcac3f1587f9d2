// The user's package caches. A package manager must write to its cache, so it gets a new one that links to what the real one holds.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, relative, dirname } from 'node:path';
import { PLACES, type Cache, type Folders } from './spec.js';

/** Makes the links under /tmp. */
export function linkCaches(caches: Cache[], { tmp }: Folders): void {
  for (const [place, target] of caches.flatMap(({ links }) => Object.entries(links))) {
    const link = join(tmp, relative(PLACES.tmp, place));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
  }
}
