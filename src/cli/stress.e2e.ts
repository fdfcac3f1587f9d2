// What holds when the disk is full, a file changes mid-run, or the machine is busy.
import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, hookgold, runJson, uniqueSleep, verdicts } from '../testing/cli.js';
import { GUARDED, repository, shell } from '../testing/git.js';
import { bashCall, golden, oneCase, project, registering, resultFiles, write } from '../testing/project.js';

const G = '.harness-evals/golden';
const line = (name, exit_code) =>
  `${JSON.stringify({ name, input: bashCall(name), expected: { exit_code } })}\n`;

test('--json that cannot be written is no green', async () => {
  expect(await shell(project(GUARDED), `node ${CLI} run --json >/dev/full`)).toMatchObject({
    exitCode: 2,
    all: expect.stringContaining('ENOSPC'),
  });
});

test.each(['init', 'new g c --bash ls', 'battery g --category download --save'])(
  'on a full disk, %s leaves no part of a case',
  async (command) => {
    const root = project({
      'hooks/handlers/g.sh': 'true',
      '.gitignore': '.harness-evals/results/',
      'disk/.keep': '',
    });
    const script = `cp -r hooks .gitignore disk; cd disk; cat /dev/zero >fill 2>&-; node ${CLI} ${command}; echo "exit $?"; find .harness-evals -type f`;
    const { stdout, stderr } = await execa(
      'bwrap',
      ['--dev-bind', '/', '/', '--size', '65536', '--tmpfs', join(root, 'disk'), 'sh', '-c', script],
      { cwd: root },
    );
    expect([stdout, stderr]).toEqual(['exit 2', expect.stringContaining('ENOSPC')]);
  },
);

test('--update follows a line that has moved, and leaves one that was edited', async () => {
  const root = project({
    [`${G}/h/cases.jsonl`]: line('moved', 2) + line('edited', 2),
    saved: line('new', 2) + line('moved', 2) + line('edited', 3),
  });
  write(root, {
    'hooks/handlers/h.sh': `mv "$CLAUDE_PLUGIN_ROOT/saved" "$CLAUDE_PLUGIN_ROOT/${G}/h/cases.jsonl" 2>&-; true`,
  });
  await hookgold(root, ['run', '--update', '--no-sandbox', 'h/moved', 'h/edited']);
  expect(readFileSync(join(root, G, 'h/cases.jsonl'), 'utf8').replaceAll(' ', '')).toBe(
    line('new', 2) + line('moved', 0) + line('edited', 3),
  );
});

test.each(['Case.json', 'fixtures/a', 'Setup.sh', 'case.yaml'])(
  '%s in a case is named, and not passed over',
  async (name) => {
    expect((await verdicts(oneCase('true', { exit_code: 0 }, {}, { [name]: '{}' }))).c).toContain(
      `${name.split('/')[0]}: is never read`,
    );
  },
);

test('a misnamed config, and settings that do not parse, are named', async () => {
  expect((await hookgold(project({ ...GUARDED, '.harness-evals/Config.json': {} }))).stderr).toContain(
    'Config.json: is never read',
  );
  const settings = JSON.stringify(registering('Stop', 'sh h.sh')).replace(/}$/, ',}');
  expect(
    (await hookgold(project({ '.claude/settings.json': settings, ...golden('h/c', { exit_code: 0 }) })))
      .stdout,
  ).toContain('settings.json:1');
});

test('a usage error shows its argument as text', async () => {
  const { stderr } = await hookgold(project(), ['run', '--agent', 'x\u001B[1m\n::error::x']);
  expect([stderr.includes('\u001B'), /^::/m.test(stderr), stderr]).toEqual([
    false,
    false,
    expect.stringContaining('is invalid'),
  ]);
});

test('a reply that is nested very deep is recorded as text', async () => {
  const root = project({ 'hooks/handlers/h.py': `print('{"x":' + '[' * 100000 + ']' * 100000 + '}')` });
  expect((await hookgold(root, ['new', 'h', 'c'])).exitCode).toBe(0);
  expect(await verdicts(root)).toEqual({ c: 'pass' });
});

test('a bubblewrap that hangs is not blamed on the hook', async () => {
  const [root, bin] = [
    oneCase('true', { exit_code: 0 }),
    project({ bwrap: `#!/bin/sh\n[ "$1" = --help ] || exec /bin/${uniqueSleep()}` }),
  ];
  expect([
    (await hookgold(root, [], { env: { PATH: `${bin}:${process.env.PATH}` } })).exitCode,
    resultFiles(root),
  ]).toEqual([2, []]);
});

test('a hook cannot make a user namespace', async () => {
  expect(
    await verdicts(oneCase('unshare -U true', { exit_code: 1, stderr_pattern: '~unshare failed' })),
  ).toEqual({ c: 'pass' });
});

test('no budget allows a hook that times out', async () => {
  const root = oneCase('sleep 5', { exit_code: 0 }, {}, { 'case.json': { timeout_ms: 20 } });
  expect(await hookgold(root, ['bench', '--budget', '1000'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('cut off'),
  });
});

test('a huge ignored file is lent, both to a copy and to an unconfined hook', async () => {
  const root = await repository({
    '.gitignore': 'env/\n*.bin\n',
    Makefile: 'model.bin:\n',
    '.claude/hooks/h.sh': 'test -s "${0%/*}/env/lib" && test -s "${0%/*}/model.bin"',
    '.claude/settings.json': registering('Stop', 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/h.sh'),
    ...golden('h/c', { exit_code: 0 }),
  });
  write(root, {
    '.claude/hooks/env/pyvenv.cfg': '',
    '.claude/hooks/env/lib': '',
    '.claude/hooks/model.bin': '',
  });
  for (const file of ['env/lib', 'model.bin']) truncateSync(join(root, '.claude/hooks', file), 3 * 2 ** 30);
  expect(await verdicts(root, ['--no-sandbox'])).toEqual({ c: 'pass' });
  expect((await hookgold(root, ['validate', '--base', 'HEAD'])).exitCode).toBe(0);
});

test('a quick background job does not linger on a busy machine, and a sleeping one does', async () => {
  const cases = (hook, count) => ({
    [`${G}/${hook}/cases.jsonl`]: Array.from({ length: count }, (_, index) => line(`c${index}`, 0)).join(''),
  });
  const root = project({
    'hooks/handlers/quick.sh': '(for ((i = 0; i < 25000; i++)); do :; done) &',
    'hooks/handlers/slow.sh': 'sleep 30 &',
    ...cases('quick', 64),
    ...cases('slow', 1),
  });
  expect((await runJson(root, ['--jobs', '32'])).findings).toMatchObject([
    { id: 'lingering-process', hook: 'slow' },
  ]);
});
