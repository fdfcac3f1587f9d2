import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkMountPoints } from './shown.js';

/** Writes files under a folder that may hold symlinks, and never through one. A `#!` file is made executable. */
export function writeAll(folder: string, files: Iterable<[string, string | Buffer]>): void {
  for (const [path, content] of files) {
    checkMountPoints(folder, [dirname(path)]);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    rmSync(join(folder, path), { force: true });
    writeFileSync(join(folder, path), content, {
      mode: content.slice(0, 2).toString() === '#!' ? 0o755 : 0o644,
    });
  }
}
