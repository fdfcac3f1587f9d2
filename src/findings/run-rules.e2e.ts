import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold, runJson } from '../testing/cli.js';
import { bashCall, golden, oneCase, project, registering } from '../testing/project.js';

const CALL = bashCall('ls');
const on = (hook_event_name, fields) => ({ hook_event_name, ...fields });
const say = (json) => `echo '${JSON.stringify(json)}'`;
const deny = (more) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', ...more },
});

test('each rule fires on its mistake, and on nothing like it', async () => {
  // Name: script, expectation, input, findings, settings.
  const hooks = {
    crash: ['exit 3', { exit_code: 3 }, CALL, 'exit-does-not-block'],
    'crash-intended': ['exit 1', { exit_code: 1, decision: 'none' }, CALL, ''],
    'crash-ignored': ['exit 1', { exit_code: 1 }, CALL, '', { ignore_findings: ['exit-does-not-block'] }],
    'crash-at-start': ['exit 1', { exit_code: 1 }, on('SessionStart'), ''],
    'crash-no-event': ['exit 1', { exit_code: 1 }, {}, ''],
    'crash-with-deny': [
      `${say(deny({ permissionDecisionReason: 'no' }))}; exit 1`,
      { exit_code: 1 },
      CALL,
      '',
    ],
    'stop-enoent': [
      'echo "ENOENT: no such file" >&2; exit 2',
      { exit_code: 2 },
      on('Stop'),
      'exit-does-not-block',
    ],
    'stray-line': [`echo checking; ${say(deny())}`, { exit_code: 0 }, CALL, 'reply-ignored'],
    halt: [say({ continue: false }), { exit_code: 0 }, CALL, 'reply-ignored'],
    'halt-intended': [say({ continue: false }), { exit_code: 0, decision: 'halt' }, CALL, ''],
    'json-on-stderr': [`${say(deny())} >&2`, { exit_code: 0 }, CALL, 'reply-ignored'],
    'lower-case-tool': ['', { exit_code: 0 }, { ...CALL, tool_name: 'bash' }, 'unrealistic-input'],
    'lower-case-event': ['exit 1', { exit_code: 1 }, on('preToolUse'), 'unrealistic-input'],
    'echoes-input': ['cat', { exit_code: 0 }, CALL, ''],
    'reason-on-stderr': [`${say(deny())}; echo why >&2`, { exit_code: 0 }, CALL, 'message-lost'],
    'reason-misnamed': [say(deny({ reason: 'why' })), { exit_code: 0 }, CALL, 'message-lost'],
    'no-reason': ['exit 2', { exit_code: 2 }, CALL, ''],
    'prompt-block': ['echo why; exit 2', { exit_code: 2 }, on('UserPromptSubmit'), ''],
    'user-prompt': ['', { exit_code: 0 }, on('UserPromptSubmit', { user_prompt: 'hi' }), 'unrealistic-input'],
    'write-path': [
      '',
      { exit_code: 0 },
      { tool_name: 'Write', tool_input: { path: 'a', content: '' } },
      'unrealistic-input',
    ],
    'extra-field': ['', { exit_code: 0 }, { ...CALL, extra: 1 }, ''],
    'dev-stderr': ['echo why > /dev/stderr; exit 2', { exit_code: 2 }, CALL, 'stdio-is-socket'],
    'dev-stderr-on-pipes': [
      'cat /dev/stdin > /dev/stderr; exit 2',
      { exit_code: 2, stderr_pattern: '~ls' },
      CALL,
      '',
      { stdio: 'pipe' },
    ],
    'no-command': ['no-such-tool; true', { exit_code: 0 }, CALL, 'missing-dependency'],
    'no-library': [
      '. "$CLAUDE_PROJECT_DIR/lib/x" >/dev/null; true',
      { exit_code: 0 },
      CALL,
      'missing-dependency',
    ],
    'no-module': ['python3 -c "import no_such_module"', { exit_code: 1 }, {}, 'missing-dependency'],
    hidden: ['jq .; true', { exit_code: 0 }, CALL, '', { hide: ['jq'] }],
    'no-data-file': ['cat gone; read -r x < gone; cd gone; true', { exit_code: 0 }, CALL, ''],
    'holds-stderr': ['sleep 5 >/dev/null &', { exit_code: 0 }, CALL, 'lingering-process'],
    'holds-on-pipes': ['sleep 5 &', { exit_code: 0 }, CALL, 'lingering-process', { stdio: 'pipe' }],
    'redirects-on-pipes': ['sleep 5 &>/dev/null &', { exit_code: 0 }, CALL, '', { stdio: 'pipe' }],
    async: ['sleep 5 &', { exit_code: 0 }, CALL, ''],
  };
  const files = Object.entries(hooks).map(([name, [script, expected, input, , settings = {}]]) => ({
    [`hooks/handlers/${name}.sh`]: script,
    ...golden(`${name}/c`, expected, input, { 'case.json': settings }),
  }));
  const settings = {
    '.claude/settings.json': registering('PreToolUse', 'bash hooks/handlers/async.sh', { async: true }),
  };
  const result = await runJson(project(Object.assign(settings, ...files)));
  const found = result.hooks.map(({ hook, passed, findings }) => [
    hook,
    [passed, findings.map(({ id }) => id).join()],
  ]);
  expect(Object.fromEntries(found)).toEqual(
    Object.fromEntries(Object.entries(hooks).map(([name, row]) => [name, [1, row[3]]])),
  );
});

test('a finding is printed once, leaves pass_rate alone, and is red only under --strict', async () => {
  const root = project({
    'hooks/handlers/h.sh': 'exit 1',
    ...golden('h/a', { exit_code: 1 }, CALL),
    ...golden('h/b', { exit_code: 1 }, CALL),
  });
  expect(await runJson(root)).toMatchObject({
    pass_rate: 1,
    findings: [{ id: 'exit-does-not-block', level: 'fault', hook: 'h', case: 'a' }],
  });
  const { exitCode, stdout } = await hookgold(root);
  expect(stdout.match(/exit-does-not-block/g)).toHaveLength(1);
  expect([exitCode, (await hookgold(root, ['--strict'])).exitCode]).toEqual([0, 1]);
});

test('a passing case costs one sandbox, findings included', async () => {
  const spy = project({
    bwrap: `#!/bin/sh\n[ "$1" = --help ] || echo started >> "\${0%/*}/log"\nPATH='${process.env.PATH}' exec bwrap "$@"`,
  });
  const result = await runJson(oneCase('exit 1', { exit_code: 1 }, CALL), [], {
    env: { PATH: `${spy}:${process.env.PATH}` },
  });
  expect([result.findings.length, readFileSync(join(spy, 'log'), 'utf8')]).toEqual([1, 'started\n']);
});
