import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { copy, storedResults, timeless } from '../testing/stored.js';

test('its scenario gives the result that it gave', async () => {
  const { stdout } = await hookgold(copy(), ['scenario', '--json']);
  expect(JSON.parse(stdout).hooks).toMatchObject(timeless(storedResults('scenario')));
});
