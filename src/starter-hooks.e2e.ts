import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold, runJson } from './testing/cli.js';
import { project, REPOSITORY, write } from './testing/project.js';

function ownProject() {
  const root = project();
  for (const path of ['hooks', '.claude-plugin', '.harness-evals/golden'])
    cpSync(join(REPOSITORY, path), join(root, path), { recursive: true });
  return root;
}

test('our corpus is green, with the same results confined and unconfined', async () => {
  const root = ownProject();
  const [confined, unconfined] = [await runJson(root), await runJson(root, ['--no-sandbox'])];
  const stable = (result) =>
    JSON.stringify(result, (key, value) => (['ts', 'duration_ms', 'confined'].includes(key) ? 0 : value), 1);
  expect(confined.total).toBeGreaterThanOrEqual(30);
  expect(confined.pass_rate).toBe(1);
  expect(stable(unconfined)).toBe(stable(confined));
});

test('our hooks have no finding, not even advice', async () => {
  expect(await hookgold(ownProject(), ['check'])).toMatchObject({
    exitCode: 0,
    stdout: '0 faults in 4 hooks',
    stderr: expect.not.stringContaining('did not pass'),
  });
});

test('breaking a line of the guard turns it red, and the report shows why', async () => {
  const root = ownProject();
  const guard = 'hooks/handlers/destructive-op-guard.sh';
  write(root, { [guard]: readFileSync(join(root, guard), 'utf8').replace('}push', '}pull') });
  const { exitCode, stdout } = await hookgold(root, ['destructive-op-guard']);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /^FAIL destructive-op-guard\/case-03-force-push.*\n +input .*git push.*\n +exit code +expected 2, got 0/m,
  );
});
