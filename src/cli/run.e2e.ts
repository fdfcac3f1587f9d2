import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { CLI, hookgold, runJson } from '../testing/cli.js';
import { shell } from '../testing/git.js';
import { golden, oneCase, project, write } from '../testing/project.js';

const OK = { exit_code: 0 };
const twoHooks = () =>
  project({
    'hooks/handlers/a.sh': '',
    'hooks/handlers/b.sh': '',
    'hooks/handlers/lonely.sh': '',
    ...golden('a/1', OK),
    ...golden('a/2', OK),
    ...golden('b/1', OK),
  });

test('a failure shows every mismatch, a diff, the rerun command and one closing line', async () => {
  const root = oneCase('echo one; echo "too "', {
    exit_code: 2,
    stdout_pattern: 'one\ntwo',
    stderr_pattern: '~\\d+',
  });
  const { stdout, exitCode } = await hookgold(root, [], { env: { CI: 'true' } });
  expect(exitCode).toBe(1);
  expect(stdout.replace(/[\d.]+ s\)$/, 'N s)').split('\n')).toEqual([
    'FAIL h/c',
    '  input       {}',
    '  exit code   expected 2, got 0',
    '  stdout      expected to be "one\\ntwo", was "one\\ntoo "',
    '              - expected, + got',
    '                one',
    '              - two',
    '              + too·',
    '  stderr      expected to match /\\d+/, was empty',
    '  hint        grep -E lacks \\d; write [0-9] or [^0-9].',
    '  rerun       hookgold run h/c',
    '',
    '0 passed, 1 failed (1 hook, confined, N s)',
  ]);
});

test('the rerun command works when pasted, whatever the names', async () => {
  const root = project({
    'hooks/handlers/-h.sh': 'printf "\\e[2J"; exit 1',
    ...golden("-h/it's $(echo x)", OK),
    ...golden('-h/other', OK),
  });
  const { stdout } = await hookgold('/', ['--root', root]);
  expect(stdout).not.toContain('\u001B');
  const line = /rerun +hookgold (.*)/.exec(stdout)[1];
  expect((await execa('bash', ['-c', `node ${CLI} ${line}`], { reject: false })).stdout).toContain(
    '0 passed, 1 failed',
  );
});

test('a terminal gets colour and progress, unless NO_COLOR is set', async () => {
  const cwd = oneCase('sleep 1.5', OK);
  const inTerminal = async (env) =>
    (
      await execa('script', ['-qec', `node ${CLI}`, '/dev/null'], {
        cwd,
        stdin: 'ignore',
        env: { TERM: 'xterm', ...env },
      })
    ).stdout;
  const [coloured, plain] = await Promise.all([inTerminal({}), inTerminal({ NO_COLOR: '1' })]);
  expect(coloured).toContain('running: ');
  expect(coloured).toContain('\u001B[32m1 passed');
  expect(plain).not.toContain('\u001B');
});

test.each([
  [[], 3],
  [['a'], 2],
  [['a/2', 'b/'], 2],
  [['a', 'a/1'], 2],
  [['--hook', 'b', '--tier', 'smoke'], 1],
  [['./.harness-evals/golden/a/1/'], 1],
])('the arguments %j run %i cases', async (args, total) => {
  expect((await runJson(twoHooks(), args)).total).toBe(total);
});

test.each([
  [['a', 'a/3'], 'no case matches "a/3"'],
  [['chekc'], 'Did you mean `hookgold check`?'],
  [['run', 'chekc'], 'no case matches "chekc"'],
  [['run', ''], 'no case matches'],
  [['--jobs', '0'], 'whole number'],
  [['--tier', 'full'], 'Allowed choices'],
  [['--nope'], 'unknown option'],
  [['--root', '/no/such'], 'is not a folder'],
])('the arguments %j exit 2', async (args, message) => {
  expect(await hookgold(twoHooks(), args)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('a full run, from any sub-folder, names the handlers that have no case', async () => {
  const root = twoHooks();
  expect((await hookgold(join(root, 'hooks/handlers'))).stdout).toMatch(/^No cases for: lonely\n3 passed/);
  expect((await hookgold(root, ['a'])).stdout).not.toContain('lonely');
});

test.each([
  ['a repository', 'git init -q', 'outer'],
  ['a repository whose .git is a file', 'git init -q --separate-git-dir store', 'outer'],
  ['an empty .git folder', 'mkdir .git', 'inner'],
  ['an empty .git file', ': >.git', 'inner'],
])('the root of a project without cases, under %s', async (_, script, hook) => {
  const above = project({ 'hooks/handlers/outer.sh': 'true', 'sub/hooks/handlers/inner.sh': 'true' });
  await shell(above, script);
  expect((await hookgold(join(above, 'sub'), ['new', hook, 'c'])).exitCode).toBe(0);
});

test('with no cases it exits 2, and the commands that it shows make one', async () => {
  const root = project();
  const { exitCode, stderr } = await hookgold(root);
  expect(exitCode).toBe(2);
  write(root, { 'hooks/handlers/my-guard.sh': 'echo no >&2; exit 2' });
  await execa('bash', ['-ec', stderr.match(/^ {2}.*/gm).join('\n')], { cwd: root });
  expect((await runJson(root)).pass_rate).toBe(1);
});
