import { expect, test } from 'vitest';
import { hookgold } from '../../testing/cli.js';
import { oneCase, resultFiles } from '../../testing/project.js';

test("bench gives the hook's time and the sandbox's apart, and holds it to a budget", async () => {
  const root = oneCase('sleep 0.1', { exit_code: 0 });
  const [slow, roomy] = await Promise.all([
    hookgold(root, ['bench', '--json', '--budget', '5']),
    hookgold(root, ['bench', '--budget', '60000']),
  ]);
  const [timing] = JSON.parse(slow.stdout).hooks;
  expect(timing).toMatchObject({ hook: 'h', samples: 20, pass: false });
  expect(timing.p50_ms + timing.sandbox_ms).toBeGreaterThanOrEqual(100);
  expect(timing.p95_ms).toBeGreaterThanOrEqual(timing.p50_ms);
  expect(timing.sandbox_ms).toBeGreaterThan(0);
  expect([slow.exitCode, roomy.exitCode, resultFiles(root)]).toEqual([1, 0, []]);
});

test('a hook that cannot start is not fast', async () => {
  expect(await hookgold(oneCase('if then', { exit_code: 2 }), ['bench'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cannot be timed'),
  });
});
