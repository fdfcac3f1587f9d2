// testdata/version-1 is a repository as the first release wrote and read it. It is never edited.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { hookgold, runJson } from '../testing/cli.js';
import { project, REPOSITORY, resultFiles } from '../testing/project.js';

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

test('its cases give the results that they gave', async () => {
  const { hooks, total } = await runJson(copy());
  expect(total).toBe(6);
  expect(hooks).toMatchObject(timeless(storedResults('smoke')));
});

test("its result files fit today's schema", () => {
  const fits = new Ajv({ allowUnionTypes: true }).compile(
    read(join(REPOSITORY, 'dist/schemas/result.schema.json')),
  );
  expect(resultFiles(STORED).map((file) => fits(read(file)))).toEqual([true, true, true]);
});

test('its eval lock holds, and gives its report', async () => {
  const { exitCode, stdout } = await hookgold(copy(), ['eval', '--check', '--json']);
  const { report } = read(join(STORED, '.harness-evals/evals/guard.lock.json')).content;
  expect([exitCode, JSON.parse(stdout).evals]).toEqual([0, [report]]);
});
