// What can be simulated of a Mac: its platform, and no /proc, C.UTF-8, setsid or bubblewrap, with TMPDIR behind a symlink.
import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { healthOf } from '../languages/health.js';
import { CLI } from '../testing/cli.js';
import { oneCase, project, REPOSITORY } from '../testing/project.js';

const AS_MAC = 'data:text/javascript,Object.defineProperty(process,"platform",{value:"darwin"})';

function onMac(root, args, env = {}) {
  const scratch = project();
  mkdirSync(join(scratch, 'private'));
  symlinkSync('private', join(scratch, 'var'));
  const present = (paths) => paths.filter((path) => existsSync(path)).map((path) => realpathSync(path));
  const mounts = [
    ['--ro-bind', '/', '/', '--dev', '/dev', '--bind', root, root, '--bind', scratch, scratch],
    present(['/proc', '/usr/lib/locale']).flatMap((folder) => ['--tmpfs', folder]),
    present(['/usr/bin/setsid', '/usr/bin/bwrap']).flatMap((file) => ['--ro-bind', '/dev/null', file]),
  ].flat();
  return execa('bwrap', [...mounts, process.execPath, '--import', AS_MAC, CLI, ...args], {
    cwd: root,
    reject: false,
    env: { TMPDIR: join(scratch, 'var'), ...env },
  });
}

test('the starter cases pass', async () => {
  const root = project();
  for (const path of ['hooks', '.claude-plugin', '.harness-evals/golden'])
    cpSync(join(REPOSITORY, path), join(root, path), { recursive: true });
  const { stdout } = await onMac(root, ['run', '--no-sandbox', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ pass_rate: 1, findings: [] });
});

test('doctor gives the next command', async () => {
  expect(await onMac(project(), ['doctor'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Next: npx hookgold run --no-sandbox'),
  });
});

test("the cache of Apple's Python is no write of the hook's, and any other is", async () => {
  const exitAfter = async (folder) =>
    (
      await onMac(
        oneCase(`mkdir -p ~/Library/Caches/${folder}; : >~/Library/Caches/${folder}/a.pyc`, {
          exit_code: 0,
          writes_only: [],
        }),
        ['--no-sandbox'],
      )
    ).exitCode;
  expect([await exitAfter('com.apple.python/usr/lib'), await exitAfter('mine')]).toEqual([0, 1]);
});

test("clock asks for Homebrew's library, and hands it to the hook", async () => {
  const root = oneCase(
    'echo "$DYLD_INSERT_LIBRARIES"',
    { exit_code: 0, stdout_pattern: '~dylib$' },
    {},
    { 'case.json': { clock: '2026-01-15' } },
  );
  expect((await onMac(root, ['--no-sandbox'])).stdout).toContain('brew install libfaketime');
  const HOMEBREW_PREFIX = project({ 'lib/faketime/libfaketime.1.dylib': '' });
  expect((await onMac(root, ['--no-sandbox'], { HOMEBREW_PREFIX })).exitCode).toBe(0);
});

// As bash 3.2.57, built from Apple's source, words them for `sh -c`.
test.each([
  [127, '/bin/sh: nope: command not found', { missing: [{ name: 'nope' }] }],
  [127, '/bin/sh: line 0: exec: nope: not found', { error: { cause: 'not-started' } }],
  [127, '/bin/sh: ./gone.sh: No such file or directory', { kind: 'never-ran' }],
  [126, '/bin/sh: ./a.sh: Permission denied', { error: { cause: 'not-executable' } }],
  [126, '/bin/sh: ./i.sh: /no/such: bad interpreter: No such file or directory', { kind: 'never-ran' }],
])('exit %i with "%s" is noticed', (code, stderr, health) => {
  const own = {
    script: '',
    owns: () => false,
    isOwnData: () => false,
    mentions: () => false,
    sourceOf: (file) => (file === '/bin/sh' ? 'nope' : undefined),
  };
  expect(healthOf({ code, stdout: '', stderr: `${stderr}\n` }, own)).toMatchObject(health);
});
