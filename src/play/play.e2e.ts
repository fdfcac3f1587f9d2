import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runJson, verdicts } from '../testing/cli.js';
import { bashCall, golden, oneCase, project, registering, under } from '../testing/project.js';

const G = '.harness-evals/golden';
const prints = (stdout_pattern) => ({ exit_code: 0, stdout_pattern });

describe.each([[[]], [['--no-sandbox']]])('with the flags %j', (flags) => {
  test('a hook is found and started in any language, with the variables of its registration', async () => {
    const show = 'echo "$0 ${CLAUDE_PROJECT_DIR-none} ${CLAUDE_PLUGIN_ROOT-none} $(ls -A)"';
    const root = project({
      'hooks/handlers/loose.sh': show,
      'hooks/handlers/module.mjs': 'console.log("node")',
      'hooks/handlers/snake.py': 'print("python")',
      'tools/any.pl': 'print "perl $ARGV[0]"',
      [`${G}/custom/hook.json`]: { command: 'perl tools/any.pl --flag' },
      '.claude/hooks/local.sh': `${show} $FROM_SETTINGS`,
      '.claude/hooks/uses-package.js': 'import name from "dep"; console.log(name)',
      'package.json': { type: 'module' },
      'node_modules/dep/index.js': 'module.exports = "dep"',
      '.claude/settings.json': {
        env: { FROM_SETTINGS: 'set' },
        hooks: {
          ...registering('Stop', 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/local.sh').hooks,
          ...registering('SessionEnd', 'node', {
            args: ['${CLAUDE_PROJECT_DIR}/.claude/hooks/uses-package.js'],
          }).hooks,
        },
      },
      'plugins/p/.claude-plugin/plugin.json': {
        name: 'p',
        ...registering('SessionStart', '"${CLAUDE_PLUGIN_ROOT}/bin/packaged"'),
      },
      'plugins/p/bin/packaged': `#!/bin/sh\n${show}; echo x > "$CLAUDE_ENV_FILE"; echo y > "$CLAUDE_PLUGIN_DATA/y"`,
      '.codex/hooks/other.sh': `${show}; cat /dev/stdin; echo end`,
      '.codex/hooks.json': registering('Stop', 'bash .codex/hooks/other.sh'),
      ...golden('loose/loose', prints('/repo/hooks/handlers/loose.sh /project /repo hooks')),
      ...golden('module/module', prints('node')),
      ...golden('snake/snake', prints('python')),
      ...golden('custom/custom', prints('perl --flag')),
      ...golden('local/local', prints('/project/.claude/hooks/local.sh /project none .claude set')),
      ...golden('uses-package/package', prints('dep')),
      ...golden('packaged/packaged', {
        ...prints('/repo/plugins/p/bin/packaged /project /repo/plugins/p '),
        files: { '~/.claude/session-env/**/*.sh': 'x', '~/.claude/plugins/data/p/y': 'y' },
      }),
      ...golden(
        'other/other',
        prints('.codex/hooks/other.sh none none .codex\n{}end'),
        {},
        { 'case.json': { agent: 'codex' } },
      ),
    });
    const names = ['loose', 'module', 'snake', 'custom', 'local', 'package', 'packaged', 'other'];
    expect(await verdicts(root, flags)).toEqual(Object.fromEntries(names.map((name) => [name, 'pass'])));
  });

  test('setup.sh, stubs, hidden commands, include and env shape the world', async () => {
    const script =
      'git log --format=%s; gh pr list; command -v jq || echo no jq; echo $A $B $C; echo more >> data/notes; cat data/notes';
    const root = project({
      'hooks/handlers/h.sh': script,
      'data/notes': 'notes\n',
      '.harness-evals/config.json': { env: { A: 'config', B: 'config', C: 'config' }, hide: ['git'] },
      [`${G}/h/hook.json`]: { env: { B: 'hook', C: 'hook' }, include: ['data'] },
      ...golden(
        'h/c',
        {
          ...prints('first\nstub\nno jq\nconfig hook case\nnotes\nmore'),
          files: { '~/calls': 'pr list' },
          writes_only: ['data/notes', '~/calls'],
        },
        {},
        {
          'case.json': { env: { C: 'case' }, hide: ['jq'] },
          'setup.sh':
            '\uFEFFset -e\r\ncd /project\r\njq -n 1\r\ngit init -q\r\ngit commit -q --allow-empty -m first\r\n',
          'bin/gh': '\uFEFF#!/bin/sh\r\necho "$@" >> ~/calls\r\necho stub\r\n',
        },
      ),
    });
    expect(await verdicts(root, flags)).toEqual({ c: 'pass' });
  });

  test('the clock stands still in every language, and sleeping still works', async () => {
    const script = `date +%s; printf '%(%s)T\\n' -1; jq -n now; node -e 'setTimeout(() => console.log(Date.now() / 1000), 20)'
      python3 -c 'import time; time.sleep(0.02); print(int(time.time()))'; sleep 0.02; date +%H:%M`;
    const settings = { clock: '2026-01-15T10:30:00Z', env: { TZ: 'JST-9' } };
    expect(
      await verdicts(
        oneCase(script, prints(`${'1768473000\n'.repeat(5)}19:30`), {}, { 'case.json': settings }),
        flags,
      ),
    ).toEqual({ c: 'pass' });
  });

  test('steps share their folders, run in numeric order, and stop at the first failure', async () => {
    const step = (name, count) =>
      under(`steps/${name}`, { 'input.json': {}, 'expected.json': prints(`${count} ${count} ${count}`) });
    const root = project({
      'hooks/handlers/h.sh': 'for f in n ~/n "$TMPDIR/n"; do echo >> "$f"; wc -l < "$f"; done | xargs',
      ...under(`${G}/h/good`, { ...step('1-a', 1), ...step('2-b', 2), ...step('10-c', 3) }),
      ...under(`${G}/h/bad`, { ...step('01-a', 1), ...step('02-b', 1), ...step('03-c', 1) }),
    });
    const [bad, good] = (await runJson(root, flags)).hooks[0].cases;
    expect([good.status, bad.failures]).toMatchObject(['pass', [{ step: '02-b', actual: '2 2 2' }]]);
  });
});

test('what is wrong with a setting or a set-up is an error of that case', async () => {
  const outside = project({ canary: 'tweet' });
  const cases = {
    'setup-fails': { 'setup.sh': 'echo broken >&2; exit 3' },
    'setup-confined': { 'setup.sh': `cat ${outside}/canary` },
    'setup-plants-link': { 'setup.sh': `mv .claude moved; ln -s ${outside} .claude` },
    slow: { 'case.json': { timeout_ms: 100 } },
    clock: { 'case.json': { clock: '2026-02-30' } },
    'include-out': { 'case.json': { include: ['../x'] } },
    'include-hidden': { 'case.json': { include: ['.harness-evals/golden'] } },
    mounts: { 'case.json': { mounts: ['/'] } },
    finding: { 'case.json': { ignore_findings: ['nope'] } },
    both: { 'steps/1/input.json': {} },
  };
  const files = Object.entries(cases).map(([name, more]) => golden(`h/${name}`, { exit_code: 0 }, {}, more));
  const root = project(
    Object.assign(
      {
        '.claude/hooks/h.sh': 'sleep 5',
        '.claude/settings.json': registering('Stop', 'sh .claude/hooks/h.sh'),
      },
      ...files,
    ),
  );
  expect(await verdicts(root)).toEqual({
    'setup-fails': 'error | setup.sh exited 3: broken',
    'setup-confined': expect.stringMatching(/^error \| setup.sh exited 1: .*No such file/),
    'setup-plants-link': expect.stringContaining('error | .claude in the working directory is a symlink'),
    slow: 'timeout | still running after 100 ms',
    clock: expect.stringMatching(/^error .*case.json:2:3: clock: .* is no ISO time/),
    'include-out': expect.stringMatching(/^error .*inside the repository/),
    'include-hidden': expect.stringMatching(/^error .*hidden from hooks/),
    mounts: expect.stringMatching(/^error .*unknown key "mounts"/),
    finding: expect.stringMatching(/^error .*must be one of .*exit-does-not-block/),
    both: expect.stringMatching(/^error .*cannot stand beside steps/),
  });
});

test('including the whole repository leaves out what is hidden', async () => {
  const root = oneCase('ls -A', prints('hooks'), {}, { 'case.json': { include: ['.'] } });
  expect(await verdicts(root)).toEqual({ c: 'pass' });
});

test('in cases.jsonl, a bad line names its number and breaks only itself', async () => {
  const line = (name, more) =>
    JSON.stringify({ name, input: bashCall('ls'), expected: prints('x'), env: { A: 'x' }, ...more });
  const lines = [
    `\uFEFF${line('first')}`,
    '',
    '{"name": "cut',
    line('first'),
    line('typo', { expected: { exit_code: 0, decison: 'none' } }),
    line('c'),
    line('last'),
  ];
  const root = project({
    'hooks/handlers/h.sh': 'echo ${A-x}',
    [`${G}/h/cases.jsonl`]: lines.join('\r\n'),
    ...golden('h/c', prints('x')),
  });
  expect(await verdicts(root)).toEqual({
    c: 'pass',
    first: 'pass',
    last: 'pass',
    'cases.jsonl:3': expect.stringMatching(/^error .*cases.jsonl:3:\d+: invalid JSON/),
    'cases.jsonl:4': expect.stringMatching(/^error .*cases.jsonl:4:2: another case is named "first"/),
    'cases.jsonl:6': expect.stringContaining('another case is named "c"'),
    typo: expect.stringMatching(/^error .*cases.jsonl:5:\d+: unknown key "decison". Did you mean "decision"/),
  });
  expect(await verdicts(root, ['h/last'])).toEqual({ last: 'pass' });
  rmSync(join(root, G, 'h/c'), { recursive: true });
  expect((await verdicts(root, ['h/c'])).c).toBe('pass');
});
