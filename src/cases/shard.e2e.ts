import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hookgold, runJson } from '../testing/cli.js';
import { golden, project, resultFiles } from '../testing/project.js';
import { shardOf } from './shard.js';

test('the shards hold every hook once, and none is empty', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 }), fc.nat(), (sizes, pick) => {
      const hooks = sizes.map((length, name) => ({ name, cases: Array.from({ length }) }));
      const count = (pick % hooks.length) + 1;
      const shards = Array.from({ length: count }, (_, index) => shardOf(hooks, { index: index + 1, count }));
      expect(shards.flat().toSorted((a, b) => a.name - b.name)).toEqual(hooks);
      expect(shards).not.toContainEqual([]);
    }),
  );
});

test("a shard writes its hooks' results, and one without hooks is no green", async () => {
  const root = project({
    'hooks/handlers/a.sh': '',
    'hooks/handlers/b.sh': '',
    ...golden('a/1', { exit_code: 0 }),
    ...golden('b/1', { exit_code: 0 }),
  });
  expect((await runJson(root, ['--shard', '2/2'])).hooks.map(({ hook }) => hook)).toEqual(['b']);
  expect(resultFiles(root)).toHaveLength(1);
  for (const shard of ['3/3', '0/2', '3/2', 'x'])
    expect((await hookgold(root, ['--shard', shard])).exitCode, shard).toBe(2);
});
