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

test('the docs give each rule a heading, its level and an example, under the command that reports it', () => {
  const written = readFileSync(DOCS, 'utf8')
    .split(/^## /m)
    .flatMap((section) =>
      section
        .split(/^### /m)
        .slice(1)
        .map((entry) => ({
          id: entry.split('\n')[0],
          level: /\n\n(Fault|Advice)\. \S/.exec(entry)?.[1]?.toLowerCase(),
          hasExample: /\n\n {4}\S/.test(entry),
          isOfRun: section.startsWith('From every run'),
        })),
    );
  const rules = RULES.map(({ id, level, on }) => ({
    id,
    level,
    hasExample: true,
    isOfRun: Boolean(on.call ?? on.failedCase),
  }));
  expect(written).toEqual(expect.arrayContaining(rules));
  expect(written).toHaveLength(rules.length);
});
