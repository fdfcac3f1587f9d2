import { expect, onTestFinished, test, vi } from 'vitest';
import * as runner from '../../play/play.js';
import { hookgold } from '../../testing/cli.js';
import { oneCase, resultFiles } from '../../testing/project.js';
import { bench } from './bench.js';

// Any twenty calls of the hook in a row take 110, 120 … 300 ms, out of order. Empty sandboxes take 1, 2 … 20 ms.
function fakeDurations() {
  const rounds = { hook: 0, empty: 0 };
  const play = vi.spyOn(runner, 'play').mockImplementation(async (_session, { start: { argv } }) => {
    const rank = ((rounds[argv ? 'empty' : 'hook']++ * 7) % 20) + 1;
    const elapsedMs = argv ? rank : 100 + 10 * rank;
    return {
      status: 'pass',
      failures: [],
      results: [{ kind: 'replied', code: 0, elapsedMs, missing: [] }],
    };
  });
  onTestFinished(() => play.mockRestore());
}

test.each([
  [280, true],
  [279.9, false],
])(
  "the sandbox's median is taken off the hook's times, and a budget of %d is kept: %s",
  async (budget, pass) => {
    fakeDurations();
    expect((await bench({ root: oneCase('', { exit_code: 0 }), budget })).hooks).toEqual([
      { hook: 'h', samples: 20, p50_ms: 190, p95_ms: 280, sandbox_ms: 10, pass },
    ]);
  },
);

test('the command times real calls, is red over its budget, and writes no result', async () => {
  const root = oneCase('sleep 0.1', { exit_code: 0 });
  const [slow, roomy] = await Promise.all([
    hookgold(root, ['bench', '--json', '--budget', '5']),
    hookgold(root, ['bench', '--budget', '60000']),
  ]);
  const [timing] = JSON.parse(slow.stdout).hooks;
  expect(timing).toMatchObject({ hook: 'h', samples: 20, pass: false });
  expect(timing.sandbox_ms).toBeGreaterThan(0);
  expect([slow.exitCode, roomy.exitCode, resultFiles(root)]).toEqual([1, 0, []]);
});

test('a hook that cannot start is not fast', async () => {
  expect(await hookgold(oneCase('if then', { exit_code: 2 }), ['bench'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cannot be timed'),
  });
});
