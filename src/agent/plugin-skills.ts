import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import glob from 'fast-glob';
import type { Fields } from '../protocol/shape.js';
import { isWithin } from '../sandbox/paths.js';

const PRIVATE = /(?:^|\/)\.(?:env|git\/|harness-evals)/;

/** A plugin's skills as a project's, by path in the working directory. Its manifest may name folders beside `skills/`. */
export function skillFiles(root: string, manifest: Fields): Map<string, Buffer> {
  const folders = ['skills', ...[manifest.skills].flat()]
    .filter((path) => typeof path === 'string')
    .map((path) => resolve(root, path))
    .filter((folder) => isWithin(folder, root));
  const isShown = (file: string): boolean => isWithin(file, root) && !PRIVATE.test(relative(root, file));
  return new Map(
    folders.flatMap((folder) => {
      const skill = existsSync(join(folder, 'SKILL.md')) ? basename(folder) : '';
      return glob
        .sync('**', { cwd: folder, dot: true, deep: 10 })
        .filter((path) => isShown(realpathSync(join(folder, path))))
        .map((path) => [join('.claude/skills', skill, path), readFileSync(join(folder, path))] as const);
    }),
  );
}
