import { expect, test } from 'vitest';
import { hookgold } from '../../testing/cli.js';
import { golden, project, write } from '../../testing/project.js';

test('--watch reruns what each change can affect, and outlives a bad config', async () => {
  const OK = { exit_code: 0 };
  const root = project({
    'hooks/handlers/a.sh': '. /repo/lib/x',
    'hooks/handlers/b.sh': '',
    'lib/x': '',
    ...golden('a/1', OK),
    ...golden('a/2', OK),
    ...golden('b/1', OK),
  });
  const running = hookgold(root, ['--watch']);
  let said = '';
  for (const stream of [running.stdout, running.stderr]) stream.on('data', (chunk) => (said += chunk));
  const after = async (files, pattern) => {
    said = '';
    write(root, files);
    await expect.poll(() => said, { timeout: 15_000 }).toMatch(pattern);
    await expect.poll(() => said).toContain('Watching');
  };
  try {
    await after({}, /3 passed/);
    await after({ 'README.md': 'x', 'hooks/handlers/b.sh': 'exit 1' }, /0 passed, 1 failed/);
    await after({ '.harness-evals/golden/a/2/input.json': { a: 1 } }, /1 passed, 0 failed/);
    await after({ 'lib/x': 'false' }, /0 passed, 2 failed/);
    await after({ '.harness-evals/config.json': '{' }, /invalid JSON/);
  } finally {
    running.kill('SIGINT');
  }
  expect((await running).exitCode).toBe(130);
});
