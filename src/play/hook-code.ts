import { dirname, isAbsolute, join, resolve } from 'node:path';
import { isFile, isWithin } from '../base/paths.js';
import type { HookCode } from '../languages/language.js';
import { repositoryPath } from '../project/command-paths.js';
import { foldersOf } from '../project/folders.js';
import { sourceOf } from '../project/hook-files.js';
import { PLACES } from '../sandbox/spec.js';
import type { Launch } from './launch.js';

export function hookCode(
  root: string,
  { argv, inline, shown, scripts, registration }: Launch,
  included: string[] = [],
): HookCode {
  const pathOf = (file: string, folders: string[]): string | undefined => {
    const absolute = resolve(PLACES.project, file);
    const own = absolute.replace(PLACES.home, '~');
    if (
      registration?.source.isPersonal &&
      scripts.some((script) => isWithin(own, dirname(script)) && dirname(script) !== '~')
    )
      return own;
    const path = repositoryPath(absolute);
    const isShown = folders.some((folder) => folder === '.' || isWithin(path ?? '', folder));
    return absolute.startsWith(`${PLACES.repo}/`) || isShown ? path : undefined;
  };
  const code = [...shown, ...included];
  const textOf = (path: string | undefined): string | undefined =>
    path && isFile(join(root, path)) ? sourceOf(root, path) : undefined;
  let own: string | undefined;
  return {
    script: scripts.at(-1) ?? '',
    owns: (file) => pathOf(file, code) !== undefined,
    // A relative path is more likely the project's, unless it leads into a folder that holds nothing but hooks.
    isOwnData: (file) =>
      pathOf(file, [
        ...foldersOf([]),
        ...(isAbsolute(file) ? shown.filter((folder) => folder !== '.') : []),
      ]) !== undefined,
    mentions: (pattern) => pattern.test((own ??= [argv.join(' '), ...scripts.map(textOf)].join('\n'))),
    sourceOf: (file) => (inline !== undefined && file === argv[0] ? inline : textOf(pathOf(file, code))),
  };
}
