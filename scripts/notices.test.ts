import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const read = (path) => readFileSync(join(import.meta.dirname, '..', path), 'utf8');

test('each package in the command has its licence among the notices', () => {
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  const bundled = new Set(
    [
      ...read('dist/command.cjs')
        .replaceAll('\\\n', '')
        .matchAll(/"node_modules\/((?:@[\w-]+\/)?\w[\w.-]*)\//g),
    ].map(([, name]) => name),
  );
  expect([...bundled]).toEqual(expect.arrayContaining(['commander', 'execa']));
  expect([...bundled].filter((name) => !notices.includes(`\n${name} `))).toEqual([]);
  expect(notices).toContain(read('node_modules/commander/LICENSE').trim());
});
