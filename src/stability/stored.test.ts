import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { hookgold, runJson } from '../testing/cli.js';
import { REPOSITORY, resultFiles } from '../testing/project.js';
import { copy, read, STORED, storedResults, timeless } from '../testing/stored.js';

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
