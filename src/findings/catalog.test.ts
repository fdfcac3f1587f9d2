import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../testing/project.js';
import { RULES } from './catalog.js';

const DOCS = join(REPOSITORY, 'docs/findings.md');

test('each rule is in the catalog, in a file named for its id', () => {
  expect(RULES.map(({ id }) => `${id}.ts`).toSorted()).toEqual(
    readdirSync(join(import.meta.dirname, 'rules')).toSorted(),
  );
});

// `npm run test:quick -- --update` writes the tables.
test("the docs' tables are the catalog", async () => {
  const rows = (isOfRun) =>
    RULES.filter(({ on }) => Boolean(on.call ?? on.failedCase) === isOfRun)
      .toSorted((a, b) => Number(a.level === 'advice') - Number(b.level === 'advice'))
      .map(
        ({ id, level, cause, fix }) =>
          `| ${[`\`${id}\``, level, cause, fix].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`,
      )
      .join('');
  const tables = [rows(true), rows(false)];
  const written = readFileSync(DOCS, 'utf8').replaceAll(
    /^\| Id \|.*\n(?:\|.*\n)*/gm,
    () => `| Id | Level | Cause | Fix |\n|---|---|---|---|\n${tables.shift()}`,
  );
  expect(tables).toEqual([]);
  await expect(written).toMatchFileSnapshot(DOCS);
});
