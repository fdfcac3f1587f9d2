import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { project, REPOSITORY } from '../testing/project.js';

function ownEvals() {
  const root = project();
  for (const path of ['hooks', '.claude-plugin', '.harness-evals/evals', '.harness-evals/overlays'])
    cpSync(join(REPOSITORY, path), join(root, path), { recursive: true });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(REPOSITORY, join(root, 'node_modules/hookgold'));
  return root;
}

test('the example eval runs with no key', async () => {
  expect(await hookgold(ownEvals(), ['eval', 'guard'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/guarded +8 +1.00 .* 0.0070 +better/),
  });
});
