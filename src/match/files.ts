import { isAbsolute, normalize } from 'node:path';
import picomatch from 'picomatch';
import { UserError } from '../base/user-error.js';
import type { Failure } from './failure.js';
import type { Pattern } from './pattern.js';
import { matchText } from './text.js';

/** What a hook left in its folders. Paths are relative to the working directory, or start with `~/`. */
export interface FileView {
  /** Looks at one path, following no symlink on the way. */
  stat(path: string): { kind: 'file' | 'folder' | 'symlink' | 'special file'; empty: boolean } | undefined;
  /** The content of a regular file. */
  read(path: string): Buffer;
  /** Every path, sorted. */
  list(): string[];
}

// Apple's Python keeps the compiled form of its own library there, at every start.
const APPLE_PYTHON_CACHE = '~/Library/Caches/com.apple.python/';
const LISTED_PATHS = 10;

/** Fails unless the path holds something that is not empty. */
export function matchExpectFile(path: string, files: FileView): Failure[] {
  const entry = files.stat(path);
  let actual: string;
  if (!entry) actual = 'missing';
  else if (entry.kind === 'symlink') actual = 'a symlink, or behind one';
  else if (entry.kind === 'special file') actual = 'a special file';
  else if (entry.empty) actual = 'empty';
  else return [];
  const message = `expected ${path} to exist and not be empty, was ${actual}`;
  return [{ check: 'expect_file', message, expected: path, actual }];
}

/** `true`: a file or folder is there. `false`: nothing is. Patterns: the content of one such file matches them all. */
export async function matchFiles(
  glob: string,
  wanted: boolean | Pattern[],
  files: FileView,
): Promise<Failure[]> {
  const failure = (message: string): Failure[] => [{ check: 'files', message: `${glob}: ${message}` }];
  const literal = files.stat(glob) || !picomatch.scan(glob).isGlob;
  const found = (literal ? [glob] : files.list().filter(globTest([glob]))).flatMap((path) => {
    const kind = files.stat(path)?.kind;
    return kind ? { path, kind } : [];
  });
  if (wanted === false)
    return found.length === 0
      ? []
      : failure(`expected nothing, found ${listed(found.map(({ path }) => path))}`);
  const usable = found.filter(({ kind }) => kind === 'file' || (kind === 'folder' && wanted === true));
  if (usable.length === 0)
    return failure(`expected a file, found ${found[0] ? `a ${found[0].kind}` : 'none'}`);
  if (wanted === true) return [];
  const misses: Failure[] = [];
  for (const { path } of usable) {
    const content = files.read(path);
    const [miss] = (await Promise.all(wanted.map((pattern) => matchText('files', pattern, content)))).flat();
    if (!miss) return [];
    misses.push({ ...miss, message: `${path}: ${miss.message}` });
  }
  return misses.slice(0, 1);
}

/** Compares two fingerprints of the files, and fails on a difference outside the allowed globs. */
export function matchWrites(
  allowed: string[],
  before: Map<string, string>,
  after: Map<string, string>,
): Failure[] {
  const isAllowed = globTest(allowed);
  const writes = [...new Set([...before.keys(), ...after.keys()])]
    .filter(
      (path) =>
        before.get(path) !== after.get(path) && !isAllowed(path) && !path.startsWith(APPLE_PYTHON_CACHE),
    )
    .map((path) => `${before.has(path) ? (after.has(path) ? 'changed' : 'deleted') : 'created'} ${path}`);
  const wanted = allowed.length === 0 ? 'no writes' : `writes only to ${allowed.join(', ')}`;
  return writes.length === 0
    ? []
    : [{ check: 'writes_only', message: `expected ${wanted}, but it ${listed(writes)}` }];
}

// `**` stays in the working directory: only a glob that starts with ~/ reaches HOME.
function globTest(globs: string[]): (path: string) => boolean {
  const tests = globs.map((glob) => ({ glob, matches: picomatch(glob, { dot: true, nonegate: true }) }));
  return (path) =>
    tests.some(({ glob, matches }) => glob.startsWith('~/') === path.startsWith('~/') && matches(path));
}

function listed(items: string[]): string {
  const more = items.length > LISTED_PATHS ? ` and ${items.length - LISTED_PATHS} more` : '';
  return items.slice(0, LISTED_PATHS).join(', ') + more;
}

export function insidePath(written: string): string {
  const path = normalize(written).replace(/\/$/, '');
  if (
    isAbsolute(written) ||
    ['.', '~'].includes(path) ||
    written.split('/').includes('..') ||
    path.includes('\0')
  ) {
    throw new UserError(
      `${JSON.stringify(written)} must be a relative path inside the working directory, or start with ~/`,
    );
  }
  return path;
}
