import { expect, test } from 'vitest';
import { merged } from '../base/fields.js';
import { hookgold, verdicts } from '../testing/cli.js';
import { repository, shell } from '../testing/git.js';
import { bashCall, golden, project, registering, write } from '../testing/project.js';

const ALLOW = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`;
const settings = (deny) =>
  ['guard', 'approve']
    .map((name) => registering('PreToolUse', `sh "$CLAUDE_PROJECT_DIR/h/${name}.sh"`, { matcher: 'Bash' }))
    .reduce(merged, { permissions: { deny, ask: ['Bash(git push *)'] } });
const FILES = {
  '.claude/settings.json': settings(['Bash(git clean *)']),
  'h/guard.sh': 'if grep -q "git reset"; then echo No. >&2; exit 2; fi',
  'h/approve.sh': `if grep -q '"git '; then ${ALLOW}; fi`,
  '.harness-evals/golden/policy/hook.json': { all_hooks: true },
  ...golden('policy/hook', { decision: 'block', model_sees: 'No.' }, bashCall('git reset --hard')),
  ...golden('policy/rule', { decision: 'block' }, bashCall('git clean -fd')),
  ...golden('policy/asks', { decision: 'ask' }, bashCall('git push origin')),
  ...golden('policy/approved', { decision: 'allow' }, bashCall('git log')),
  ...golden('policy/other', { decision: 'none' }, bashCall('make')),
};
const PASS = { hook: 'pass', rule: 'pass', asks: 'pass', approved: 'pass', other: 'pass' };

test('a case expects what the hooks and the rules come to together', async () => {
  const root = project(FILES);
  expect(await verdicts(root)).toEqual(PASS);
  write(root, { '.claude/settings.json': settings([]) });
  expect(await verdicts(root)).toEqual({
    ...PASS,
    rule: expect.stringMatching(/^fail .*approve gives allow/s),
  });
});

test('a hook that crashes makes an error of a call that nothing stops', async () => {
  const crash = expect.stringMatching(/^error \| approve: /);
  expect(await verdicts(project({ ...FILES, 'h/approve.sh': 'if then' }))).toMatchObject({
    hook: 'pass',
    rule: 'pass',
    other: crash,
  });
});

test('a table works, and a key about one hook is refused', async () => {
  const root = project({
    ...FILES,
    '.harness-evals/golden/policy/cases.yaml':
      '- decision: block\n  bash: [git reset HEAD~1, git clean -x]\n',
    ...golden('policy/code', { exit_code: 2 }, bashCall('git reset')),
  });
  const { code, ...rest } = await verdicts(root);
  expect(code).toMatch(/^error .*exit_code is about one hook/);
  expect(Object.values(rest)).toEqual(Array(7).fill('pass'));
});

test('--staged runs them when a hook changes, and the gate when a rule does', async () => {
  const root = await repository(FILES);
  await shell(root, 'echo true > h/guard.sh; git add -A');
  expect(await hookgold(root, ['run', '--staged'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('policy/hook'),
  });
  await shell(root, 'git reset -q --hard');
  write(root, golden('policy/more', { decision: 'none' }, bashCall('make all')));
  expect((await hookgold(root, ['validate', '--base', 'HEAD'])).exitCode).toBe(0);
  write(root, { '.claude/settings.json': settings([]) });
  expect(await hookgold(root, ['validate', '--base', 'HEAD'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('policy/rule'),
  });
}, 180_000);

test.each(['check', 'bench', 'init', 'run --coverage', 'doctor'])(
  '%s copes with such a folder',
  async (line) => {
    const { stderr, exitCode } = await hookgold(project(FILES), line.split(' '));
    expect(stderr).not.toMatch(/\n +at |policy/);
    expect(exitCode).toBeLessThan(2);
  },
  180_000,
);

test("a folder that has a hook's name is refused, since it would hide that hook", async () => {
  const root = project({
    ...FILES,
    '.harness-evals/golden/guard/hook.json': { all_hooks: true },
    ...golden('guard/c', { decision: 'none' }),
  });
  expect(await hookgold(root, ['run'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Rename the folder'),
  });
});
