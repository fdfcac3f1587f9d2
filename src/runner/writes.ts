import { basename } from 'node:path';
import type { Writes } from '../findings/subjects.js';
import { PLACES } from '../sandbox/spec.js';

// What a call leaves behind.

const STUB_CALLED = `${PLACES.tmp}/.stub-called`;
export const CACHES =
  /(?:^|\/)(?:\.git|\.cache|\.npm|__pycache__|node-compile-cache|tsx-\d+|Library\/Caches)\/|\/uv-\w+\.lock$/;

/** Stubs that leave a file when they are called. */
export function reportingStubs(stubs: Map<string, Buffer>): Map<string, Buffer> {
  const reporter = Buffer.from(
    `#!/bin/sh\necho >>"$TMPDIR/${basename(STUB_CALLED)}"; exec "\${0%/*}/.\${0##*/}" "$@"\n`,
  );
  return new Map(
    [...stubs].flatMap(([name, content]) => [[name, reporter] as const, [`.${name}`, content] as const]),
  );
}

export function writesBetween(before: Map<string, string>, after: Map<string, string>): Writes {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  return {
    paths: changed.filter((path) => path !== STUB_CALLED && !CACHES.test(path)),
    calledStub: changed.includes(STUB_CALLED),
  };
}
