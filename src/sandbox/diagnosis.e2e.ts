import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, hookgold } from '../testing/cli.js';
import { oneCase, project, resultFiles } from '../testing/project.js';
import { cannotStart } from './diagnosis.js';

test('doctor starts a real sandbox, also outside a project', async () => {
  const { exitCode, stdout } = await hookgold(project(), ['doctor', '--json']);
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    bubblewrap: expect.stringMatching(/^\d+\.\d+/),
    commands: { bash: true, jq: true },
  });
});

test.each(['run', 'doctor'])('%s without bubblewrap says how to install it', async (command) => {
  const { exitCode, stderr } = await hookgold(oneCase('exit 1', { exit_code: 1 }), [command], {
    env: { PATH: project() },
  });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/not installed[^]*apt-get install bubblewrap[^]*--no-sandbox/);
});

test("the real bubblewrap's exit 1 without user namespaces is not taken for the hook's", async () => {
  const root = oneCase('exit 1', { exit_code: 1 });
  // The limit is set inside a user namespace of this test's own, and ends with it.
  const script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"';
  const { exitCode, stderr } = await execa(
    'unshare',
    ['-Ur', 'sh', '-c', script, 'sh', process.execPath, CLI],
    { cwd: root, reject: false },
  );
  expect(stderr).toMatch(/user namespaces are off[^]*sysctl -w user.max_user_namespaces/);
  expect(exitCode).toBe(2);
  expect(resultFiles(root)).toEqual([]);
});

test.each([
  [
    'bwrap: setting up uid map: Permission denied',
    { 'kernel.apparmor_restrict_unprivileged_userns': '1' },
    'apparmor_restrict_unprivileged_userns=0',
  ],
  [
    'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted',
    {},
    'apparmor_restrict_unprivileged_userns=0',
  ],
  [
    'bwrap: No permissions to create new namespace',
    { 'kernel.unprivileged_userns_clone': '0' },
    'unprivileged_userns_clone=1',
  ],
  ["bwrap: Can't mount proc on /newroot/proc: Operation not permitted", {}, 'Docker'],
  ['bwrap: Unknown option --cap-drop', {}, '0.6.1'],
])('%s has a fix', (said, settings, fix) => {
  expect(cannotStart(said, (name) => settings[name]).hint).toContain(fix);
});
