import type { Failure } from './failure.js';

/** What a hook left in its folders. Paths are relative to the working directory, or start with `~/`. */
export interface FileView {
  /** Looks at one path, following no symlink on the way. */
  stat(path: string): { kind: 'file' | 'folder' | 'symlink' | 'special file'; empty: boolean } | undefined;
}

/** Fails unless the path holds something that is not empty. */
export function matchExpectFile(path: string, files: FileView): Failure[] {
  const entry = files.stat(path);
  let actual: string;
  if (!entry) actual = 'missing';
  else if (entry.kind !== 'file' && entry.kind !== 'folder') actual = `a ${entry.kind}`;
  else if (entry.empty) actual = 'empty';
  else return [];
  const message = `expected ${path} to exist and not be empty, was ${actual}`;
  return [{ check: 'expect_file', message, expected: path, actual }];
}
