import { expect, test } from 'vitest';
import { addCase, BASE, DISHONEST, GUARD, HONEST, REWIRED } from '../../testing/gate-rows.js';
import { repository, shell } from '../../testing/git.js';
import { bashCall } from '../../testing/project.js';
import { validate } from './validate.js';

async function reasonsFor(change, options = {}) {
  const root = await repository(BASE);
  expect((await shell(root, change)).all).toBe('');
  return (await validate({ root, base: 'HEAD', ...options })).reasons;
}

// gate.test.ts has every rewiring. One of each kind shows that the gate acts on them.
const rewired = REWIRED.filter(([name]) =>
  /^(?:it is async|PATH is changed|the settings no longer parse)$/.test(name),
);
const rows = [['wiring-broken', rewired], ...Object.entries(DISHONEST)].flatMap(([id, changes]) =>
  changes.map((row) => [id, ...row]),
);

test.each(rows)('says %s if %s', async (id, _, change, message) => {
  const reason = (await reasonsFor(change)).find((each) => each.id === id);
  expect(reason?.message.replaceAll(/ \(\w+ in [^)]*\)/g, '')).toContain(message);
});

test.each(Object.entries(HONEST))('accepts %s', async (_, change) => {
  expect(await reasonsFor(change)).toEqual([]);
});

test('a review lifts the refusal of a weakened guard', async () => {
  const [, change] = DISHONEST.weakened.find(([name]) => name === 'a rule without a case is dropped');
  expect(await reasonsFor(change, { allowCorpusChange: true })).toEqual([]);
});

test('with --cover-changes, wants a case for each changed line', async () => {
  const change = `sed -i '2a # Why.\\nif [[ $call == *mkfs* ]]; then\\n  echo disk >\\&2; exit 2\\nfi' ${GUARD}`;
  expect(await reasonsFor(change, { coverChanges: true })).toEqual([
    { id: 'uncovered-change', message: expect.stringContaining(`${GUARD}:5.`) },
  ]);
  expect(
    await reasonsFor(`${change}; ${addCase('guard', 'mkfs', bashCall('mkfs'), 2)}`, { coverChanges: true }),
  ).toEqual([]);
});
