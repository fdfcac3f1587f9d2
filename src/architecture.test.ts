import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transform } from 'esbuild';
import glob from 'fast-glob';
import { expect, test } from 'vitest';
import { AGENTS } from './agents/lookup.js';

// The linter keeps the layers. It cannot see a name inside a string.
test('no code outside agents/ names an agent', async () => {
  const names = AGENTS.flatMap(({ name, title, cli }) => [name, title, cli.program]);
  const files = glob.sync('**/*.ts', {
    cwd: import.meta.dirname,
    ignore: ['agents', 'testing', '**/testdata', '**/*.{test,d}.ts'],
  });
  const naming = [];
  for (const file of files) {
    const { code } = await transform(readFileSync(join(import.meta.dirname, file), 'utf8'), {
      loader: 'ts',
      minifyWhitespace: true,
    });
    if (new RegExp(names.join('|'), 'i').test(code)) naming.push(file);
  }
  expect(files).toContain('project/hook.ts');
  expect(naming).toEqual([]);
});
