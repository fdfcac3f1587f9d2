import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { HookCode } from '../languages/language.js';
import { PLACES } from '../sandbox/spec.js';
import { repositoryPath } from './command-paths.js';
import type { Launch } from './launch.js';

export function hookCode(root: string, { argv, inline, shown }: Launch, included: string[] = []): HookCode {
  const pathOf = (file: string): string | undefined => {
    const absolute = resolve(PLACES.project, file);
    const path = repositoryPath(absolute);
    const isShown = [...shown, ...included].some(
      (folder) => folder === '.' || `${path}/`.startsWith(`${folder}/`),
    );
    return absolute.startsWith(`${PLACES.repo}/`) || isShown ? path : undefined;
  };
  return {
    owns: (file) => pathOf(file) !== undefined,
    sourceOf(file) {
      if (inline !== undefined && file === argv[0]) return inline;
      const path = pathOf(file);
      try {
        return path && readFileSync(join(root, path), 'utf8');
      } catch {
        return undefined;
      }
    },
  };
}
