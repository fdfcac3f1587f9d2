import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { ownEvals } from '../testing/project.js';

test('the example eval runs with no key', async () => {
  expect(await hookgold(ownEvals(), ['eval', 'guard'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/guarded +8 +1.00 .* 0.0070 +better/),
  });
});
