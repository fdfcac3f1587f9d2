// What a call leaves behind.
import { basename } from 'node:path';
import type { Leftovers } from '../sandbox/leftovers.js';
import { PLACES } from '../sandbox/spec.js';

const STUB_CALLED = `${PLACES.tmp}/.stub-called`;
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

/** The name and the arguments of each call so far of a reporting stub. */
export function stubCallsIn(files: Leftovers): string[] {
  return files.stat(STUB_CALLED)?.kind === 'file'
    ? files.read(STUB_CALLED).toString().split('\n').filter(Boolean)
    : [];
}
