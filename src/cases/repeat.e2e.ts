import { expect, test } from 'vitest';
import { verdicts } from '../testing/cli.js';
import { golden, project } from '../testing/project.js';

test('--repeat fails a case whose result varies, and not one whose output varies within its pattern', async () => {
  const root = project({
    'hooks/handlers/coin.sh': 'exit $((RANDOM % 2))',
    'hooks/handlers/noisy.sh': 'echo $RANDOM',
    ...golden('coin/coin', { exit_code: 0 }),
    ...golden('noisy/noisy', { exit_code: 0, stdout_pattern: '~[0-9]' }),
  });
  // The coin falls the same way 40 times once in 2^39 runs.
  expect(await verdicts(root, ['--repeat', '40'])).toEqual({
    coin: expect.stringMatching(/^fail \| the result varies/),
    noisy: 'pass',
  });
});
