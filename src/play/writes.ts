// What a call leaves behind.
import { basename } from 'node:path';
import { PLACES } from '../sandbox/spec.js';
import type { Effect } from './effect.js';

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

/** The files that were made, changed or deleted between two fingerprints, apart from a runtime's caches. */
export function writesBetween(
  before: Map<string, string>,
  after: Map<string, string>,
): Required<Pick<Effect, 'writes' | 'callsStub'>> {
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (path) => before.get(path) !== after.get(path),
  );
  return {
    writes: changed.filter((path) => path !== STUB_CALLED && !CACHES.test(path)),
    callsStub: changed.includes(STUB_CALLED),
  };
}
