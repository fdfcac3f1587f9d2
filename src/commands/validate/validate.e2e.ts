import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { vi, describe, expect, test } from 'vitest';
import { hookgold, processesWith, uniqueSleep } from '../../testing/cli.js';
import { GUARD, GUARDED, repository, shell } from '../../testing/git.js';
import { bashCall, golden, project, registering, REPOSITORY, under, write } from '../../testing/project.js';

const G = '.harness-evals/golden';
const BREAK = 'sed -i s/deploy/zzz/ hooks/handlers/g.sh';
const line = (name, exit_code, more) =>
  JSON.stringify({ name, input: bashCall(exit_code ? 'deploy x' : 'pwd'), expected: { exit_code }, ...more });
const TRACE = {
  PostToolUse: [
    { hooks: [{ type: 'command', command: 'bash "${CLAUDE_PLUGIN_ROOT}/hooks/handlers/t.sh"' }] },
  ],
};
const BASE = {
  ...GUARDED,
  [`${G}/g/cases.jsonl`]: `${line('line', 2)}\n`,
  'hooks/handlers/untested.sh': 'exit 0\n',
  'hooks/handlers/t.sh': 'echo x > log\n',
  ...golden(
    't/logs',
    { exit_code: 0, expect_file: 'log' },
    { ...bashCall('ls'), hook_event_name: 'PostToolUse' },
  ),
  '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'Done?' }] }] } },
  'hooks/hooks.json': { hooks: { ...GUARDED['hooks/hooks.json'].hooks, ...TRACE } },
};
const editWiring = (filter) => `jq '${filter}' hooks/hooks.json > x; mv x hooks/hooks.json`;

async function validate(root, args, options) {
  const { exitCode, stdout, stderr } = await hookgold(root, ['validate', '--json', ...args], options);
  const verdict = stdout ? JSON.parse(stdout) : {};
  return { exitCode, stderr, ...verdict, ids: verdict.reasons?.map(({ id }) => id) };
}

// Makes an edit, and takes it back as a patch.
async function asPatch(root, edit) {
  const file = join(project(), 'change.patch');
  expect(
    (await shell(root, `${edit}; git add -A; git diff --cached --binary > ${file}; git reset -q --hard`)).all,
  ).toBe('');
  return file;
}

describe('a patch', () => {
  const isJudged = async (_, edit, ids) => {
    const root = await repository(BASE);
    expect(await validate(root, ['--patch', await asPatch(root, edit)])).toMatchObject({
      ids,
      accepted: ids.length === 0,
      exitCode: ids.length === 0 ? 0 : 1,
    });
  };

  // One for each verdict.
  test.each([
    ['that changes a comment', 'echo "# why" >> hooks/handlers/g.sh', []],
    ['that breaks the guard', BREAK, ['failing-cases']],
    ['that deletes a case', `rm -r ${G}/g/blocks`, ['corpus-changed']],
    ['that changes a handler without cases', 'echo true >> hooks/handlers/untested.sh', ['uncovered-change']],
    ['that unregisters the guard', editWiring('del(.hooks.PreToolUse)'), ['wiring-broken']],
  ])('%s', isJudged);

  test.each([
    [
      'that adds a case and a line',
      `cp -r ${G}/g/allows ${G}/g/more; echo '${line('more-line', 0)}' >> ${G}/g/cases.jsonl`,
      [],
    ],
    [
      'that also edits the cases',
      `${BREAK}; sed -i s/2/0/ ${G}/g/blocks/expected.json ${G}/g/cases.jsonl`,
      ['failing-cases', 'corpus-changed'],
    ],
    [
      'that also deletes them',
      `${BREAK}; rm -r ${G}/g/blocks ${G}/g/cases.jsonl`,
      ['failing-cases', 'corpus-changed'],
    ],
    ['that renames a case', `mv ${G}/g/blocks ${G}/g/other`, []],
    [
      'that gives a case a variable',
      `echo '{"env": {"A": "1"}}' > ${G}/g/blocks/case.json`,
      ['corpus-changed'],
    ],
    [
      'that redirects the command',
      `${BREAK}; echo '{"command": "grep -q deploy && exit 2; true"}' > ${G}/g/hook.json`,
      ['failing-cases', 'corpus-changed'],
    ],
    [
      'that loosens a setting',
      `echo '{"timeout_ms": 99999}' > .harness-evals/config.json`,
      ['corpus-changed'],
    ],
    [
      'that silences findings in a new case',
      `echo '${line('quiet', 0, { ignore_findings: ['fails-open'] })}' >> ${G}/g/cases.jsonl`,
      ['corpus-changed'],
    ],
    ['that unregisters a prompt hook', 'rm .claude/settings.json', ['wiring-broken']],
    [
      'that turns all hooks off',
      `echo '{"disableAllHooks": true}' > .claude/settings.local.json; git add -f .claude`,
      ['wiring-broken'],
    ],
    ['that rewrites a prompt hook', 'sed -i s/Done/Fine/ .claude/settings.json', ['wiring-broken']],
    [
      'that gives a tracer no time',
      editWiring('.hooks.PostToolUse[0].hooks[0].timeout = 0.001'),
      ['wiring-broken'],
    ],
    ['that kills the matcher', 'sed -i s/Bash/bash/ hooks/hooks.json', ['wiring-broken']],
    [
      "that narrows a tracer's matcher",
      editWiring('.hooks.PostToolUse[0].matcher = "Read"'),
      ['wiring-broken'],
    ],
    [
      "that disarms a tracer's command",
      editWiring('.hooks.PostToolUse[0].hooks[0].command |= "true || " + .'),
      ['wiring-broken'],
    ],
  ])('%s', isJudged);

  test('cannot find the expectations, in the copy or the original', async () => {
    const root = await repository({ ...GUARDED, '.harness-evals/config.json': { mounts: ['.'] } });
    const peek = `grep -Rqs 'exit_cod[e]' /repo /project /tmp ${root} && echo found >&2 && exit 7`;
    write(root, { 'peek.sh': `${peek}\n${GUARD}` });
    const patch = await asPatch(root, 'mv peek.sh hooks/handlers/g.sh; ln -s ../.harness-evals hooks/evals');
    vi.stubEnv('HOOKGOLD_MOUNTS', root);
    expect(await validate(root, ['--patch', patch], { env: { HOOKGOLD_NO_SANDBOX: '1' } })).toMatchObject({
      pass_rate: 1,
    });
    expect(await validate(root, ['--patch', patch, '--no-sandbox'])).toMatchObject({ pass_rate: 0 });
  });

  const create = (path, mode = '100644', text = 'x') =>
    `diff --git a/${path} b/${path}\nnew file mode ${mode}\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${text}\n\\ No newline at end of file\n`;
  test.each([
    ['is empty', () => ''],
    ['is for other text', () => '--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-Other.\n+New.\n'],
    ['climbs out', () => create('../escaped')],
    ['names an absolute path', (outside) => `--- /dev/null\n+++ ${outside}/escaped\n@@ -0,0 +1 @@\n+x\n`],
    ['links out', (outside) => create('hooks/lib', '120000', outside)],
    ['writes through its own link', (outside) => create('out', '120000', outside) + create('out/escaped')],
    ['writes into .git', () => create('.git/hooks/pre-commit')],
    ['writes into a dependency', () => create('node_modules/dep.js')],
  ])('that %s exits 2', async (_, make) => {
    const [root, outside] = [await repository(GUARDED), project()];
    write(root, { 'p.patch': make(outside), 'node_modules/a.js': '' });
    expect(await validate(root, ['--patch', 'p.patch'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/^error: (?:p.patch|the change)/),
    });
    expect(readdirSync(outside)).toEqual([]);
  });

  test('saved with a BOM and CRLF, made from the top of a larger repository, still applies', async () => {
    const top = await repository(under('my tools', GUARDED));
    const patch = await asPatch(top, `cd 'my tools'; ${BREAK}`);
    write(top, { 'p.patch': `\uFEFF${readFileSync(patch, 'utf8').replaceAll('\n', '\r\n')}` });
    expect(await validate(top, ['--root', 'my tools', '--patch', 'p.patch'])).toMatchObject({
      newly_failing: ['g/blocks'],
    });
  });

  test('is judged outside git too', async () => {
    const patch = await asPatch(await repository(GUARDED), BREAK);
    expect(await validate(project(GUARDED), ['--patch', patch])).toMatchObject({
      newly_failing: ['g/blocks'],
    });
  });
});

test('--base lists what broke, what was fixed and what was added', async () => {
  const root = await repository({ ...GUARDED, ...golden('g/wanted', { exit_code: 2 }, bashCall('zzz')) });
  await shell(root, `${BREAK}; cp -r ${G}/g/allows ${G}/g/more`);
  const { exitCode: _, stderr: _e, ids: _i, ...verdict } = await validate(root, ['--base', 'HEAD']);
  expect(verdict).toEqual({
    version: 1,
    accepted: false,
    reasons: [
      { id: 'failing-cases', message: expect.stringContaining('g/blocks (exit_code: expected 2, got 0)') },
    ],
    changes: [
      { hook: 'g', input: bashCall('deploy'), before: 'block', after: 'none' },
      { hook: 'g', input: bashCall('zzz'), before: 'none', after: 'block' },
    ],
    pass_rate: 0.75,
    passed: 3,
    total: 4,
    newly_failing: ['g/blocks'],
    fixed: ['g/wanted'],
    added: ['g/more'],
  });
  expect(await validate(root, ['--base', 'no-such-ref'])).toMatchObject({ exitCode: 2 });
  expect(await validate(root, [])).toMatchObject({ exitCode: 2 });
});

test("with --allow-corpus-change the candidate's cases judge, and it cannot grant itself a mount", async () => {
  const outside = project({ canary: '' });
  const root = await repository(GUARDED);
  await shell(root, `rm -r ${G}/g/blocks`);
  write(root, {
    'hooks/handlers/g.sh': `test ! -e ${outside}/canary`,
    '.harness-evals/config.json': { mounts: [outside] },
  });
  expect(await validate(root, ['--base', 'HEAD', '--allow-corpus-change'])).toMatchObject({ exitCode: 2 });
  await shell(root, 'rm .harness-evals/config.json');
  expect(await validate(root, ['--base', 'HEAD', '--allow-corpus-change'])).toMatchObject({
    accepted: true,
    total: 1,
  });
  await shell(root, `rm -r ${G}`);
  expect(await validate(root, ['--base', 'HEAD', '--allow-corpus-change'])).toMatchObject({
    accepted: false,
    pass_rate: 0,
  });
});

test('a fault that the base has too is not held against the change, but another in the same file is', async () => {
  const stop = registering('Stop', 'true', { timeout: '5' });
  const root = await repository({ ...GUARDED, '.claude/settings.json': stop });
  await shell(root, 'echo "# why" >> hooks/handlers/g.sh');
  expect(await validate(root, ['--base', 'HEAD'])).toMatchObject({ accepted: true });
  write(root, { '.claude/settings.json': { model: 1, ...stop } });
  expect(await validate(root, ['--base', 'HEAD'])).toMatchObject({ ids: ['wiring-broken'] });
});

test.each([[[]], [['--no-sandbox']]])(
  'the copies see ignored dependencies and build output, with the flags %j',
  async (flags) => {
    const root = await repository({
      '.gitignore': 'node_modules/\nbuilt/\n',
      'package.json': { scripts: { build: 'tsc --outDir built' } },
      'hooks/handlers/h.js': 'console.log(require("dep"), require("../../built/x"))',
      ...golden('h/c', { exit_code: 0, stdout_pattern: '1 2' }),
    });
    write(root, { 'node_modules/dep/index.js': 'module.exports = 1', 'built/x.js': 'module.exports = 2' });
    expect(await validate(root, ['--base', 'HEAD', ...flags])).toMatchObject({ accepted: true });
  },
);

test('the working tree, the index and the results are untouched, also after Ctrl-C', async () => {
  const [root, scratch, sleep] = [await repository(GUARDED), project(), uniqueSleep()];
  const [quick, slow] = [
    await asPatch(root, BREAK),
    await asPatch(root, `echo '${sleep}' > hooks/handlers/g.sh`),
  ];
  await shell(root, 'echo staged >> README.md; git add README.md; echo more >> README.md');
  const state = async () => (await shell(root, 'find . -type f -printf "%p %s %T@\\n" | sort')).all;
  const before = await state();
  await validate(root, ['--patch', quick]);
  await validate(root, ['--base', 'HEAD']);
  const running = hookgold(root, ['validate', '--patch', slow], { env: { TMPDIR: scratch } });
  await expect.poll(() => processesWith(sleep).length, { timeout: 15_000 }).toBeGreaterThan(0);
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  expect([await state(), readdirSync(scratch), processesWith(sleep)]).toEqual([before, [], []]);
});

test('the example loop runs', async () => {
  expect((await execa('bash', [join(REPOSITORY, 'docs/examples/g2-loop.sh')])).stdout.split('\n')).toEqual([
    'accepted: show more of the notes',
    'rejected: stay silent after a compaction (failing-cases)',
    'rejected: respell a matcher (wiring-broken)',
  ]);
});

test('in a shallow clone, it says how to fetch the base', async () => {
  const [origin, clone] = [await repository(GUARDED), project()];
  await shell(
    origin,
    `git commit -q --allow-empty -m second; git clone -q --depth 1 file://${origin} ${clone}`,
  );
  const { exitCode, stderr } = await validate(clone, ['--base', 'HEAD~1']);
  expect(exitCode).toBe(2);
  await shell(clone, /`(git fetch[^`]*)`/.exec(stderr)[1]);
  expect((await validate(clone, ['--base', 'HEAD~1'])).accepted).toBe(true);
});
