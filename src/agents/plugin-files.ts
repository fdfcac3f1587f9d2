// What is read from a plugin on the host, where its links must not lead anywhere else.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import glob from 'fast-glob';
import { isWithin } from '../base/paths.js';
import { findSecrets } from '../sandbox/secrets.js';

const PRIVATE = /(?:^|\/)\.(?:env|git\/|harness-evals)/;

/** The file at `path`, or the files under it. */
export function filesAt(root: string, path: string): string[] {
  if (!existsSync(path)) return [];
  const files = statSync(path).isFile()
    ? [path]
    : glob.sync('**', { cwd: path, dot: true, deep: 10, absolute: true });
  const secrets = files.length > 0 ? findSecrets(root) : [];
  return files.filter((file) => {
    const real = realpathSync(file);
    const inside = relative(root, real);
    return (
      isWithin(real, root) && !PRIVATE.test(inside) && !secrets.some((secret) => isWithin(inside, secret))
    );
  });
}
