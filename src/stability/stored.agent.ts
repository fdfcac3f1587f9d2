// testdata/version-1 is a repository as the first release wrote and read it. It is never edited.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { project, resultFiles } from '../testing/project.js';

const STORED = join(import.meta.dirname, 'testdata/version-1');
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const timeless = (result) =>
  JSON.parse(
    JSON.stringify(result, (key, value) => (key === 'ts' || key === 'duration_ms' ? undefined : value)),
  );
const storedResults = (tier) =>
  resultFiles(STORED)
    .map(read)
    .filter((result) => result.tier === tier);

function copy() {
  const root = project();
  cpSync(STORED, root, { recursive: true });
  rmSync(join(root, '.harness-evals/results'), { recursive: true });
  return root;
}

test('its scenario gives the result that it gave', async () => {
  const { stdout } = await hookgold(copy(), ['scenario', '--json']);
  expect(JSON.parse(stdout).hooks).toMatchObject(timeless(storedResults('scenario')));
});
