import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { faultsOf, hookgold, jsonOf } from '../../testing/cli.js';
import { WITHOUT_SPELLINGS, bashCall, golden, project, registering, under } from '../../testing/project.js';

const SETTINGS = '.claude/settings.json';
const RUN = 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/g.sh';
const GUARD = '#!/bin/bash\n[[ $(cat) == *deploy* ]] || exit 0\necho no >&2; exit 2';
const BLOCKS = golden('g/blocks', { exit_code: 2 }, bashCall('deploy now'));
const pre = (command, entry) => ({ [SETTINGS]: registering('PreToolUse', command, entry) });

describe('with no cases at all', () => {
  test.each([
    ['a sound hook', pre(RUN), []],
    ['an inline command', pre("jq -r '.tool_input.file_path' | xargs -r echo >> ~/log"), []],
    ['a comment that names a script which is gone', pre(`${RUN} # was (./old.sh)`), []],
    ['a here-document that names one', pre("cat <<'END'\n./old.sh\nEND"), []],
    ['a renamed script after an option', pre('python3 -X utf8 old.py || true'), ['missing-script']],
    ['an optional script inside -c', pre(`bash -c '[[ -f ./local.sh ]] && ./local.sh; exit 0'`), []],
    [
      "git's top folder inside -c",
      pre(`bash -c 'R=$(git rev-parse --show-toplevel) && bash "$R/.claude/hooks/g.sh"'`),
      [],
    ],
    [
      'an undefined name that is caught',
      { ...pre('node w.js'), 'w.js': 'try { foo() } catch (e) { console.error(e); process.exit(1) }' },
      ['missing-script'],
    ],
    ['an optional script', pre('[ ! -x ./local.sh ] || ./local.sh'), []],
    ['a command without a shell', pre('bash', { args: ['${CLAUDE_PROJECT_DIR}/.claude/hooks/g.sh'] }), []],
    [
      'a helper elsewhere in the repository',
      { ...pre('.claude/hooks/w.sh'), '.claude/hooks/w.sh': '#!/bin/sh\nexec sh lib/x.sh', 'lib/x.sh': '' },
      [],
    ],
    ['a failing test run', { [SETTINGS]: registering('PostToolUse', 'make test') }, []],
    [
      "Codex's usual path",
      {
        '.codex/hooks.json': registering(
          'PreToolUse',
          'bash "$(git rev-parse --show-toplevel)/.claude/hooks/g.sh"',
        ),
      },
      [],
    ],
    [
      'a package that is not installed',
      pre('"$CLAUDE_PROJECT_DIR"/node_modules/.bin/prettier --check .'),
      [],
    ],
    [
      "a plugin that runs its user's script",
      { 'hooks/hooks.json': registering('PostToolUse', './gradlew lint') },
      [],
    ],
    [
      'a plugin that looks for itself in the project',
      { 'hooks/hooks.json': registering('Stop', RUN) },
      ['missing-script'],
    ],
    [
      'a name that was never imported',
      { ...pre('python3 w.py'), 'w.py': 'json.load(sys.stdin)' },
      ['missing-script'],
    ],
    ['a hidden failure to read stdin', pre('x=$(cat /dev/stdin 2>/dev/null) || true'), ['stdio-is-socket']],
    ['a fallback for reading stdin', pre('x=$(cat /dev/stdin 2>/dev/null || cat)'), []],
    ['a trailing comma', { [SETTINGS]: '{"hooks": {},}' }, ['config-ignored']],
    [
      'a repeated event, which drops the first',
      {
        [SETTINGS]: '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}], "Stop": []}}',
      },
      ['config-ignored'],
    ],
    [
      'a repeated key that drops no hook',
      { [SETTINGS]: JSON.stringify(registering('Stop', 'true')).replace('{', '{"hooks": {},') },
      [],
    ],
    [
      'a hooks file where none is read',
      { '.claude-plugin/hooks.json': registering('Stop', 'true') },
      ['config-ignored'],
    ],
    [
      'the same file, named by the manifest',
      {
        '.claude-plugin/hooks.json': registering('Stop', 'true'),
        '.claude-plugin/plugin.json': { name: 'p', hooks: './.claude-plugin/hooks.json' },
      },
      [],
    ],
    ['a timeout in quotes', pre(RUN, { timeout: '5' }), ['config-ignored']],
    [
      'a plugin file with a BOM',
      { 'hooks/hooks.json': `\uFEFF${JSON.stringify(registering('Stop', 'true'))}` },
      ['config-ignored'],
    ],
    [
      'a plugin file without its wrapper',
      { 'hooks/hooks.json': registering('Stop', 'true').hooks },
      ['config-ignored'],
    ],
    ['a lower-case matcher', pre(RUN, { matcher: 'bash' }), ['matcher-never-fires']],
    [
      'an expression as matcher',
      pre(RUN, { matcher: 'tool == "Read" || tool == "Bash"' }),
      ['matcher-fires-always'],
    ],
    ['a renamed script', pre('python3 .claude/hooks/old.py 2>/dev/null || true'), ['missing-script']],
    [
      "a plugin's variable in a project",
      pre('bash "${CLAUDE_PLUGIN_ROOT}/.claude/hooks/g.sh"'),
      ['missing-script'],
    ],
    [
      'a variable that args does not fill in',
      pre('bash', { args: ['$CLAUDE_PROJECT_DIR/.claude/hooks/g.sh'] }),
      ['missing-script'],
    ],
    [
      "Claude Code's variable under Codex",
      { '.codex/hooks.json': registering('PreToolUse', RUN) },
      ['missing-script'],
    ],
    ['a program that is not installed', pre('no-such-program --check'), ['missing-script']],
    [
      'a lost library',
      { ...pre('bash .claude/hooks/w.sh'), '.claude/hooks/w.sh': 'source "$(dirname "$0")/gone.sh"' },
      ['missing-script'],
    ],
    ['a CRLF shebang', { ...pre('./w.py'), 'w.py': '#!/usr/bin/env python3\r\n' }, ['not-executable']],
    [
      "a plugin's unquoted root",
      {
        'plugins/p/hooks/hooks.json': registering('Stop', 'sh ${CLAUDE_PLUGIN_ROOT}/w.sh || true'),
        'plugins/p/w.sh': '',
      },
      ['unquoted-path'],
    ],
    [
      'an unquoted path in the script',
      { ...pre('bash "$PWD/w.sh"'), 'w.sh': 'source $CLAUDE_PROJECT_DIR/w2.sh', 'w2.sh': '' },
      ['unquoted-path'],
    ],
    ['bash syntax in the command', pre('[[ $(cat) == *rm* ]] && exit 2'), ['missing-dependency']],
    ['/dev/stdin in Node', pre(`node -e 'fs.readFileSync("/dev/stdin")'`), ['stdio-is-socket']],
    [
      'a Stop hook that always blocks',
      { [SETTINGS]: registering('Stop', 'echo more >&2; exit 2') },
      ['stop-loop'],
    ],
  ])('%s', async (_, files, faults) => {
    expect(await faultsOf(project({ '.claude/hooks/g.sh': GUARD, ...files }))).toEqual(faults);
  });

  test('advice alone is green, and nothing is written', async () => {
    const outside = project();
    const root = project(pre(`touch ${outside}/canary "$CLAUDE_PROJECT_DIR/canary" 2>/dev/null; true`));
    expect(await hookgold(root, ['check'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('untested-hook'),
    });
    expect([readdirSync(root), existsSync(join(outside, 'canary'))]).toEqual([['.claude'], false]);
  });

  test('a fault is red, and a config fault gives its line', async () => {
    const { exitCode, stdout } = await hookgold(project(pre(RUN, { timeout: '5' })), ['check']);
    expect(exitCode).toBe(1);
    expect(stdout).toContain(
      '.claude/settings.json:6:11: timeout must be a number of seconds above 0, not "5"',
    );
  });

  test('with no hooks either, there is nothing to call green', async () => {
    expect(await hookgold(project(), ['check'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('nothing to check'),
    });
  });
});

describe('a blocking case, replayed through its registration', () => {
  test.each([
    ['a matching "if"', pre(RUN, { matcher: 'Bash', if: 'Bash(deploy *)' }), []],
    ['asyncRewake', pre(RUN, { asyncRewake: true }), []],
    ['asyncRewake and async', pre(RUN, { async: true, asyncRewake: true }), ['differs-when-registered']],
    ["another tool's matcher", pre(RUN, { matcher: 'Edit|Write' }), ['matcher-never-fires']],
    ['an "if" that leaves it out', pre(RUN, { if: 'Bash(git *)' }), ['matcher-never-fires']],
    ['async', pre(RUN, { async: true }), ['differs-when-registered']],
    ['another event', { [SETTINGS]: registering('PostToolUse', RUN) }, ['differs-when-registered']],
    [
      'an event that does not exist',
      { [SETTINGS]: registering('PreToolCall', RUN) },
      ['differs-when-registered'],
    ],
    ['a swallowed exit code', pre(`${RUN} || true`), ['differs-when-registered']],
    ['sh for bash', pre(RUN.slice(2)), ['differs-when-registered', 'missing-dependency']],
    ['a short timeout', pre(`sleep 2; ${RUN}`, { timeout: 0.3 }), ['differs-when-registered']],
    ['a short timeout that blocks', pre(`sleep 2; ${RUN}`, { timeout: 0.3, onFailure: 'block' }), []],
  ])('with %s', async (_, files, faults) => {
    expect(
      await faultsOf(
        project({ 'hooks/handlers/g.sh': GUARD, '.claude/hooks/g.sh': GUARD, ...BLOCKS, ...files }),
      ),
    ).toEqual(faults);
  });

  test('is held against a registration that is its only way to start', async () => {
    expect(
      await faultsOf(project({ '.claude/hooks/g.sh': GUARD, ...BLOCKS, ...pre(`${RUN} || true`) })),
    ).toEqual(['differs-when-registered']);
  });

  test("finds a library outside the hook's folder, as in the real project", async () => {
    const handler = {
      'hooks/handlers/g.sh': 'source "$(dirname "$0")/../../lib/guard.sh"',
      'lib/guard.sh': GUARD,
    };
    expect(
      await faultsOf(
        project({ ...handler, ...BLOCKS, ...pre('bash "$CLAUDE_PROJECT_DIR/hooks/handlers/g.sh"') }),
      ),
    ).toEqual([]);
  });
});

const write = (file_path, content = '') => ({
  hook_event_name: 'PreToolUse',
  tool_name: 'Write',
  tool_input: { file_path, content },
});
const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'hi' };
const checking = (script, input, more) =>
  project({ 'hooks/handlers/g.sh': script, ...golden('g/c', { exit_code: 2 }, input, more) });

test.each([
  [
    'a relative path, which arrives absolute',
    '[[ $(jq -r .tool_input.file_path) != .env ]] || exit 2',
    write('.env'),
    ['dead-on-real-input'],
  ],
  [
    'a field that Bash never reports',
    'jq -e .tool_response.exit_code >/dev/null && exit 2; true',
    { ...bashCall('make'), hook_event_name: 'PostToolUse', tool_response: { stdout: '', exit_code: 1 } },
    ['dead-on-real-input'],
  ],
  [
    'a text too long for an argument',
    `python3 -c 'import sys; sys.exit("KEY" not in sys.argv[1])' "$(cat)" 2>/dev/null && exit 2; true`,
    write('/a', 'KEY'),
    ['fails-open'],
  ],
  ['a prompt that is too short', '(( $(jq ".prompt | length") > 5 )) || exit 2', prompt, []],
])('a hook that blocks on %s', async (_, script, input, faults) => {
  expect(await faultsOf(checking(script, input))).toEqual(faults);
});

test('state that steps build up is there in each replay', async () => {
  const script = 'id=$(jq -r .session_id); [[ -e $id ]] && exit 2; touch "$id"';
  const step = (name, exit_code) =>
    under(`.harness-evals/golden/g/c/steps/${name}`, {
      'input.json': bashCall('ls'),
      'expected.json': { exit_code },
    });
  expect(
    await faultsOf(project({ 'hooks/handlers/g.sh': script, ...step('1', 0), ...step('2', 2) })),
  ).toEqual([]);
});

test('needs-command names the command, in any language, and not the interpreter', async () => {
  const script = `import subprocess, sys\ntry: subprocess.run(["git", "--version"], capture_output=True)\nexcept OSError: sys.exit(0)\nsys.exit("python3" and 2)`;
  const root = project({ 'hooks/handlers/g.py': script, ...BLOCKS });
  expect((await hookgold(root, ['check'])).stdout).toContain('Without git it exits 0');
});

test('cases for a hook that nothing registers are pointed out', async () => {
  const root = project({ 'hooks/handlers/g.sh': GUARD, ...BLOCKS, ...pre('true') });
  expect((await hookgold(root, ['check'])).stdout).toContain('ADVICE g: unregistered-hook');
});

test.each([
  ['exits 2 with a reason', GUARD, bashCall('deploy'), []],
  ['exits 2 in silence', 'exit 2', bashCall('deploy'), ['differs-when-registered', 'exit-does-not-block']],
  [
    'reads file_path',
    '[[ $(jq -r .tool_input.file_path) != *.env ]] || { echo no >&2; exit 2; }',
    write('/project/.env'),
    ['dead-on-real-input'],
  ],
])('--agent codex, for a guard that %s', async (_, script, input, faults) => {
  const root = project({
    '.claude/hooks/g.sh': script,
    ...pre(RUN),
    ...golden('g/c', { exit_code: 2 }, input),
  });
  expect(await faultsOf(root)).toEqual([]);
  expect(await faultsOf(root, ['check', '--agent', 'codex'])).toEqual(faults);
});

test.each([
  ['PreToolUse', 'bash .claude/hooks/g.sh', true],
  ['Stop', '"$PWD"/.claude/hooks/g.sh', true],
  ['PreToolUse', RUN, false],
  ['PreToolUse', 'cd "$CLAUDE_PROJECT_DIR" && .claude/hooks/g.sh', false],
  ['PreToolUse', '"$(git rev-parse --show-toplevel)"/.claude/hooks/g.sh', false],
  ['SessionStart', '.claude/hooks/g.sh', false],
])('on %s, is `%s` lost after a cd? %s', async (event, command, isLost) => {
  const root = project({ '.claude/hooks/g.sh': GUARD, [SETTINGS]: registering(event, command) });
  const { exitCode, stdout } = await hookgold(root, ['check']);
  expect([exitCode, stdout.includes('ADVICE g: relative-path')]).toEqual([0, isLost]);
});

test('a hook whose cases all block is one-sided, until one lets a call through', async () => {
  const files = { 'hooks/handlers/g.sh': GUARD, ...BLOCKS, ...WITHOUT_SPELLINGS };
  const advice = async (more) => (await jsonOf(project({ ...files, ...more }), ['check'])).findings;
  expect(await advice({})).toMatchObject([{ id: 'one-sided', level: 'advice', hook: 'g' }]);
  expect(await advice(golden('g/allows', { exit_code: 0 }, bashCall('ls')))).toEqual([]);
});

test.each([[['--no-sandbox']], [['--agent', 'codex', '--no-sandbox', '--jobs=1']]])(
  'the flags %j may come before the command',
  async (flags) => {
    const root = project(pre(RUN));
    const [before, after] = await Promise.all([
      hookgold(root, [...flags, 'check']),
      hookgold(root, ['check', ...flags]),
    ]);
    expect(before).toMatchObject({
      exitCode: 1,
      stdout: after.stdout,
      stderr: expect.stringContaining('unconfined'),
    });
  },
);

test('a flag of run, or its value, still selects a hook that is named like a command', async () => {
  const root = project({ 'hooks/handlers/check.sh': '', ...golden('check/c', { exit_code: 0 }) });
  for (const args of [
    ['--hook', 'check'],
    ['--tier', 'smoke', 'check'],
  ])
    expect((await hookgold(root, args)).stdout).toContain('1 passed');
});
