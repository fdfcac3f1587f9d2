import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold } from '../../testing/cli.js';
import { oneCase, bashCall, golden, project, resultFiles, under } from '../../testing/project.js';
import { run } from './run.js';

const read = (root, path) => readFileSync(join(root, '.harness-evals/golden', path), 'utf8');

test('it shows each change, keeps what still matches, and keeps the layout', async () => {
  const before =
    '\uFEFF{\r\n\t"description": "why",\r\n\t"exit_code": 0,\r\n\t"decision": "none",\r\n\t"stderr_pattern": "~^no",\r\n\t"stdout_json": {"a": "~^x", "b": 1}\r\n}\r\n';
  const root = oneCase(
    `echo '{"a": "xy", "b": 2, "c": 3}'; echo 'no way' >&2; exit 2`,
    before,
    bashCall('ls'),
  );
  const { exitCode, stdout } = await hookgold(root, ['--update']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /UPDATED h\/c[^]*- +"exit_code": 0[^]*\+ +"exit_code": 2[^]*1 passed, 0 failed, 1 updated/,
  );
  const after = read(root, 'h/c/expected.json');
  expect(JSON.parse(after.slice(1))).toEqual({
    description: 'why',
    exit_code: 2,
    decision: 'block',
    stderr_pattern: '~^no',
    stdout_json: { a: '~^x', b: 2 },
  });
  expect(after).toMatch(/^\uFEFF\{\r\n(?:\t.*\r\n)+\}\r\n$/);
  expect(resultFiles(root)).toEqual([]);
});

test('it updates steps, and single lines of cases.jsonl', async () => {
  const line = (name, stdout_pattern) =>
    `{"name": "${name}", "input": {"é": 1}, "expected": {"exit_code": 0, "stdout_pattern": "${stdout_pattern}"}}\n`;
  const step = (name) =>
    under(`h/s/steps/${name}`, {
      'input.json': {},
      'expected.json': { exit_code: 0, stdout_pattern: 'old' },
    });
  const root = project({
    'hooks/handlers/h.sh': 'echo >> n; wc -l < n',
    ...under('.harness-evals/golden', {
      'h/cases.jsonl': line('a', 'old') + line('b', '~1') + line('c', 'old'),
      ...step('1'),
      ...step('2'),
    }),
  });
  expect((await hookgold(root, ['--update'])).exitCode).toBe(0);
  expect(read(root, 'h/cases.jsonl')).toBe(line('a', '1') + line('b', '~1') + line('c', '1'));
  expect(JSON.parse(read(root, 'h/s/steps/2/expected.json')).stdout_pattern).toBe('2');
});

test('it never records an error or a timeout, nor drops a prohibition', async () => {
  const expected = '{"exit_code": 0, "stdout_not_pattern": "~secret", "writes_only": []}';
  const hooks = {
    error: 'if then',
    crash: 'no-such-command',
    slow: 'sleep 5',
    leaks: 'echo secret > f; cat f',
  };
  const files = Object.entries(hooks).map(([name, script]) => ({
    [`hooks/handlers/${name}.sh`]: script,
    ...golden(`${name}/c`, expected),
  }));
  const root = project(
    Object.assign({ '.harness-evals/golden/slow/hook.json': { timeout_ms: 100 } }, ...files),
  );
  expect(await hookgold(root, ['--update'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('0 passed, 4 failed, 0 updated'),
  });
  expect(Object.keys(hooks).map((name) => read(root, `${name}/c/expected.json`))).toEqual(
    Array(4).fill(expected),
  );
});

test('it leaves a pattern alone where the output differs from run to run', async () => {
  const expected = '{"exit_code": 0, "stdout_pattern": "~^request [0-9a-f-]+$"}';
  const root = oneCase('echo "call $(cat /proc/sys/kernel/random/uuid)"', expected);
  expect(await hookgold(root, ['--update'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('0 passed, 1 failed, 0 updated'),
  });
  expect(read(root, 'h/c/expected.json')).toBe(expected);
});

const reply = (fields) => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });
const prints = (value) => `echo '${JSON.stringify(value)}'`;
const START = { hook_event_name: 'SessionStart' };

test.each([
  ['a block', { exit_code: 2, decision: 'block' }, 'exit 0'],
  ['a block that only its exit code states', { exit_code: 2 }, 'exit 0'],
  ['a block on no known event', { exit_code: 2 }, 'exit 0', {}],
  [
    'a deny in a subset',
    { exit_code: 0, stdout_json: { hookSpecificOutput: { permissionDecision: 'deny' } } },
    'echo {}',
  ],
  ['a deny in a regex', { exit_code: 0, stdout_pattern: '~"deny"' }, 'exit 0'],
  ['a block, for a question', { exit_code: 2 }, prints(reply({ permissionDecision: 'ask' }))],
  ['a question', { exit_code: 0, decision: 'ask' }, 'exit 0'],
  [
    'its silence, for an approval',
    { exit_code: 0, decision: 'none' },
    prints(reply({ permissionDecision: 'allow' })),
  ],
  [
    'a block of a stop',
    { exit_code: 0, stdout_json: { decision: 'block' } },
    'echo {}',
    { hook_event_name: 'Stop' },
  ],
  ['a rewrite', { exit_code: 0, stdout_json: reply({ updatedInput: { command: 'x' } }) }, 'echo {}'],
  ['its text for the model', { exit_code: 0, model_sees: '~branch' }, 'exit 0', START],
])(
  'a hook that loses %s stays red, unless its case is named in full',
  async (_, expected, script, input = bashCall('x')) => {
    const root = oneCase(script, expected, input);
    for (const filters of [[], ['h']]) expect((await run({ root, update: true, filters })).passed).toBe(0);
    expect(JSON.parse(read(root, 'h/c/expected.json'))).toEqual(expected);
    expect((await run({ root, update: true, filters: ['h/c'] })).passed).toBe(1);
  },
);

test('it says how to accept a weaker decision', async () => {
  expect(await hookgold(oneCase('exit 0', { exit_code: 2 }, bashCall('x')), ['--update'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/from block to none.*hookgold run --update h\/c/),
  });
});

test('it refuses under CI', async () => {
  const root = oneCase('exit 2', '{"exit_code": 0}');
  expect((await hookgold(root, ['--update'], { env: { CI: 'true' } })).exitCode).toBe(2);
  expect(read(root, 'h/c/expected.json')).toBe('{"exit_code": 0}');
});

const rewriting = (command) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command } },
});

test.each([
  ['it no longer changes a.txt', 'true', { files: { 'a.txt': 'tidy' } }],
  [
    'it no longer rewrites the call',
    `echo '${JSON.stringify(rewriting('ls'))}'`,
    { stdout_json: rewriting('ls -a') },
  ],
])('a case is not updated where %s', async (why, script, expected) => {
  const root = oneCase(script, { exit_code: 0, ...expected }, bashCall('ls'), { 'fixture/a.txt': 'messy' });
  expect(await hookgold(root, ['--update'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(why),
  });
});
