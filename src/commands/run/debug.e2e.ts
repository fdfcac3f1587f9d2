import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { CLI, hookgold, runCases } from '../../testing/cli.js';
import { project } from '../../testing/project.js';
import { TABLE, TABLED } from '../../testing/tables.js';

// Each blocks a command that the project's or the user's list holds, in strict mode.
const GUARDS = {
  sh: `cmd=$(jq -r .tool_input.command)
[ -n "$GUARD_MODE" ] || exit 0
for list in conf/rules.txt "$HOME/.guard/rules"; do
  [ -f "$list" ] || exit 0
done
[ "$cmd" != deploy ] || exit 2
`,
  py: `import json, os, sys
call = json.load(sys.stdin).get("tool_input", {})
if not os.environ.get("GUARD_MODE"):
    sys.exit(0)
for name in ["conf/rules.txt", os.path.expanduser("~/.guard/rules")]:
    if not os.path.exists(name):
        sys.exit(0)
sys.exit(2 if call.get("command") == "deploy" else 0)
`,
  js: `const fs = require('fs');
const { command: cmd } = JSON.parse(fs.readFileSync(0, 'utf8')).tool_input;
if (!process.env.GUARD_MODE) process.exit(0);
for (const name of ['conf/rules.txt', process.env.HOME + '/.guard/rules'])
  if (!fs.existsSync(name)) process.exit(0);
process.exit(cmd === 'deploy' ? 2 : 0);
`,
};
const WHOLE = {
  name: 'c',
  bash: 'deploy',
  decision: 'block',
  env: { GUARD_MODE: '1' },
  include: ['conf'],
  state: 's',
};

const planted = (ending, row, script = GUARDS[ending]) =>
  project({
    [`hooks/handlers/guard.${ending}`]: script,
    'conf/rules.txt': 'deploy',
    '.harness-evals/states/s/home/.guard/rules': 'deploy',
    [TABLE]: JSON.stringify([{ ...WHOLE, ...row }]),
  });

describe.each(Object.keys(GUARDS))('a guard in .%s', (ending) => {
  test.each([
    [
      'a project file',
      { include: undefined },
      'include',
      'looked for conf/rules.txt, which the repository has',
    ],
    ['a HOME file', { state: undefined }, 'file', 'looked for ~/.guard/rules'],
    [
      'a variable',
      { env: undefined },
      'variable',
      'reads $GUARD_MODE, which is unset. Your own shell has it',
    ],
    ['a field', {}, 'field', 'reads tool_input.cmd, which the input lacks. It has tool_input.command'],
  ])('that lacks %s gets that clue and no other', async (_, row, kind, message) => {
    const script = kind === 'field' ? GUARDS[ending].replace('command', 'cmd') : undefined;
    const { c } = await runCases(planted(ending, row, script), [], { env: { GUARD_MODE: 'a secret' } });
    expect(c.failures[0].clues).toEqual([{ kind, message: expect.stringContaining(message) }]);
    expect(JSON.parse(c.input).tool_input).toEqual({ command: 'deploy' });
    expect(JSON.stringify(c)).not.toContain('a secret');
  });

  test('is traced to the line that looks for a file, and no further', async () => {
    const { stdout, exitCode } = await hookgold(planted(ending, { state: undefined }), [
      'run',
      'guard/c',
      '--trace',
    ]);
    expect(exitCode).toBe(1);
    expect(stdout).toContain('"tool_input": {"command":"deploy"}');
    expect(stdout).toMatch(
      /\d {2}.*(?:-f|exists).*\n +> finds conf\/rules.txt\n +> looks for ~\/.guard\/rules, which is not there/,
    );
    expect(stdout).toMatch(/decision +none: /);
    expect(stdout).not.toMatch(/\d {2}.*deploy.*2/);
  });
});

test("a trace shows bash's programs and values, as text", async () => {
  const root = planted('sh', { bash: 'a\u001B[2Jb' });
  const { stdout } = await hookgold(root, ['run', 'guard/c', '--trace']);
  expect(stdout).toMatch(/> starts jq -r .tool_input.command\n +> sets cmd=.*2Jb'/);
  expect(stdout).not.toContain('\u001B');
});

test('without a sandbox a trace has the lines, says what it leaves out, and still names the file', async () => {
  const { stdout } = await hookgold(planted('py', { include: undefined }), [
    'run',
    'guard/c',
    '--trace',
    '--no-sandbox',
  ]);
  expect(stdout).toMatch(/6 {2}if not os.path.exists[^]*needs strace[^]*It names conf\/rules.txt/);
});

test('forty cases that lack one file are one block', async () => {
  const rows = Array.from(
    { length: 40 },
    (_, n) => `- {bash: deploy ${n}, decision: block, model_sees: ~${n}x, env: {GUARD_MODE: a}}\n`,
  );
  const root = project({
    'hooks/handlers/guard.sh': GUARDS.sh,
    'conf/rules.txt': '',
    [TABLE]: rows.join(''),
  });
  const { stdout } = await hookgold(root);
  expect(stdout.match(/^FAIL.*/gm)).toEqual([expect.stringContaining('and 39 more alike')]);
  expect(stdout).toContain('cases.yaml:40');
  expect(stdout.split('\n').length).toBeLessThan(25);
});

test.each(['--trace', '--shell'])('%s refuses several cases, and names some', async (flag) => {
  const { exitCode, stderr } = await hookgold(project(TABLED), ['run', 'guard', flag]);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/takes one case, and 4 are chosen\n.*guard\/git-/),
  ]);
});

describe('--shell', () => {
  const args = [CLI, 'run', 'guard/cases.yaml:6', '--shell'];

  test('is prepared and confined, and its command plays the event', async () => {
    const [cwd, outside] = [project(TABLED), project({ canary: 'secret' })];
    const open = (input) => execa(process.execPath, args, { cwd, input, reject: false, all: true });
    const command = (await open('')).stdout.split('\n').at(-1);
    const { all, exitCode } = await open(
      `git branch --show-current; cat ${outside}/canary; touch /repo/x y\n${command}\necho code $?\nexit 3`,
    );
    expect(all).toMatch(/^main$/m);
    expect(all).toContain('Not on main: git push');
    expect(all).toContain('code 2');
    expect(all).not.toContain('secret');
    expect([exitCode, existsSync(join(cwd, 'x')), existsSync(join(cwd, 'y'))]).toEqual([1, false, false]);
  });

  test("in a terminal has one of its own, and does not pass on a change of the window's title", async () => {
    const running = execa('script', ['-qec', [process.execPath, ...args].join(' '), '/dev/null'], {
      cwd: project(TABLED),
      reject: false,
    });
    let seen = '';
    running.stdout.on('data', (chunk) => {
      if (!seen.includes('$ ') && (seen += chunk).includes('$ '))
        running.stdin.write("tty; printf '\\033]0;x\\007'; exit\n");
    });
    const { stdout, exitCode } = await running;
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining('/dev/pts/0')]);
    expect(stdout).not.toContain('\u001B]');
  });
});
