// What is read from a plugin on the host, where its links must not lead anywhere else.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import glob from 'fast-glob';
import type { Fields } from '../../base/fields.js';
import { isWithin } from '../../base/paths.js';

const PRIVATE = /(?:^|\/)\.(?:env|git\/|harness-evals)/;

/** A plugin's skills as a project's, by path in the working directory. Its manifest may name folders beside `skills/`. */
export function skillFiles(root: string, manifest: Fields): Map<string, Buffer> {
  const folders = ['skills', ...[manifest.skills].flat()]
    .filter((path) => typeof path === 'string')
    .map((path) => resolve(root, path))
    .filter((folder) => isWithin(folder, root));
  return new Map(
    folders.flatMap((folder) => {
      const skill = existsSync(join(folder, 'SKILL.md')) ? basename(folder) : '';
      return filesAt(root, folder).map(
        (file) => [join('.claude/skills', skill, relative(folder, file)), readFileSync(file)] as const,
      );
    }),
  );
}

/** The file at `path`, or the files under it. */
export function filesAt(root: string, path: string): string[] {
  if (!existsSync(path)) return [];
  const files = statSync(path).isFile()
    ? [path]
    : glob.sync('**', { cwd: path, dot: true, deep: 10, absolute: true });
  return files.filter((file) => {
    const real = realpathSync(file);
    return isWithin(real, root) && !PRIVATE.test(relative(root, real));
  });
}
