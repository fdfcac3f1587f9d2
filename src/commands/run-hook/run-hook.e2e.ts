import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI } from '../../testing/cli.js';
import { bashCall, project } from '../../testing/project.js';
import { TABLED } from '../../testing/tables.js';
import { runHook } from './run-hook.js';

test('it plays an event in a named state', async () => {
  const root = project(TABLED);
  expect(await runHook({ root, hook: 'guard', bash: 'git push', state: 'on-main' })).toEqual({
    decision: 'block',
    exit_code: 2,
    stdout: '',
    stderr: 'Not on main: git push\n',
    model_sees: expect.stringContaining('Not on main: git push'),
    files: {},
  });
  expect(
    (await runHook({ root, hook: 'guard', input: bashCall('git push'), state: 'on-topic' })).decision,
  ).toBe('none');
});

test('it needs no case, passes on variables and raw text, and gives the files', async () => {
  const root = project({ 'hooks/handlers/h.sh': 'cat >log; echo "$MODE" >~/seen' });
  const { files } = await runHook({ root, hook: 'h', input: '{not json', env: { MODE: 'a' } });
  expect(files).toEqual({ log: '{not json', '~/seen': 'a\n' });
});

test.each([
  [{ hook: 'broken', bash: 'ls' }, 'does not parse'],
  [{ hook: 'hh', bash: 'ls' }, 'there is no hook named hh'],
  [{ hook: 'h', bash: 'ls', state: 'gone' }, 'there is no state "gone"'],
  [{ hook: 'h', bash: 'ls', input: {} }, 'cannot go with "bash"'],
  [{ hook: 'h', command: 'ls' }, 'command'],
  [{ hook: 'h', bash: 'ls', env: { A: 1 } }, 'env.A must be a string'],
])('it rejects %j', async (options, message) => {
  const root = project({ 'hooks/handlers/h.sh': 'exit 0', 'hooks/handlers/broken.sh': 'if then' });
  await expect(runHook({ root, ...options })).rejects.toThrow(message);
});

test("explain reads stdin, and gives each hook's streams", async () => {
  const cwd = project({ ...TABLED, '.claude/hooks/guard.sh': 'echo out; echo err >&2; exit 2' });
  const explain = (input) =>
    execa(process.execPath, [CLI, 'explain', '--from', '-', '--json'], { cwd, input, reject: false });
  expect(JSON.parse((await explain(JSON.stringify(bashCall('ls')))).stdout).hooks).toMatchObject([
    { exit_code: 2, stdout: 'out\n', stderr: 'err\n' },
  ]);
  expect(await explain('{\n,')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('stdin:2:1: invalid JSON'),
  });
});
