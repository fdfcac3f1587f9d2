// What a call leaves behind.
import { basename, posix } from 'node:path';
import type { Leftovers } from '../sandbox/leftovers.js';
import { PLACES } from '../sandbox/spec.js';

export const STUB_CALLED = `${PLACES.tmp}/.stub-called`;
const MOST = { files: 10, characters: 4000 };
export const CACHES =
  /(?:^|\/)(?:\.git|\.cache|\.npm|__pycache__|node-compile-cache|tsx-\d+|Library\/Caches)\/|\/uv-\w+\.lock$/;

/** Stubs that note each of their calls in a file. */
export function reportingStubs(stubs: Map<string, Buffer>): Map<string, Buffer> {
  const reporter = Buffer.from(
    `#!/bin/sh\nprintf '%s\\n' "\${0##*/} $*" >>"$TMPDIR/${basename(STUB_CALLED)}"; exec "\${0%/*}/.\${0##*/}" "$@"\n`,
  );
  return new Map(
    [...stubs].flatMap(([name, content]) => [[name, reporter] as const, [`.${name}`, content] as const]),
  );
}

/** The files that were made, changed or deleted between two fingerprints, apart from a runtime's caches. */
export function writesBetween(before: Map<string, string>, after: Map<string, string>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path) && path !== STUB_CALLED && !CACHES.test(path),
  );
}

/** A path of `Leftovers`, from the top of the sandbox. */
export function absolutePath(path: string): string {
  return posix.resolve(PLACES.project, path.replace(/^~(?=\/)/, PLACES.home));
}

/** What the first few of these files hold, where that is short, by their absolute paths. */
export function shortTextsIn(files: Leftovers, paths: string[]): Record<string, string> {
  const texts = paths
    .filter((path) => files.stat(path)?.kind === 'file')
    .slice(0, MOST.files)
    .map((path) => [absolutePath(path), files.read(path).toString()] as const);
  return Object.fromEntries(texts.filter(([, text]) => text.length < MOST.characters));
}

/** The name and the arguments of each call so far of a reporting stub. */
export function stubCallsIn(files: Leftovers): string[] {
  return files.stat(STUB_CALLED)?.kind === 'file'
    ? files.read(STUB_CALLED).toString().split('\n').filter(Boolean)
    : [];
}
