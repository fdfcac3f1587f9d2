import { basename, dirname, join } from 'node:path';
import { ancestry, isFile } from '../base/paths.js';
import { escapeRegex } from '../base/regex.js';
import { BUILD_FOLDER, isDependencyFolder } from '../sandbox/toolchains.js';
import { sourceOf } from './hook-files.js';

const BUILD_FILES =
  'package.json tsconfig.json deno.json Makefile justfile Taskfile.yml build.sh Cargo.toml go.mod pyproject.toml CMakeLists.txt build.gradle pom.xml'.split(
    ' ',
  );

/** Whether a fresh clone gets this ignored path back, by installing its packages or by building. */
export function isRebuilt(root: string, path: string): boolean {
  if (path.split('/').some((name) => isDependencyFolder(name, true))) return true;
  if (isFile(join(root, path, 'pyvenv.cfg'))) return true;
  // A compiler may write beside its source.
  if (path.endsWith('js') && isFile(join(root, path.replace(/js$/, 'ts')))) return true;
  const name = new RegExp(`(?<![\\w-])${escapeRegex(basename(path))}(?![\\w-])`);
  const isOutput = path.split('/').some((folder) => BUILD_FOLDER.test(folder));
  return [...ancestry(dirname(path)), '.']
    .flatMap((folder) => BUILD_FILES.map((file) => join(folder, file)))
    .some((file) => isFile(join(root, file)) && (isOutput || name.test(withoutKeys(sourceOf(root, file)))));
}

// tsconfig.json has a key named "lib", and package.json one named "bin".
function withoutKeys(text: string): string {
  return text.replaceAll(/"\w+"\s*:/g, '');
}
