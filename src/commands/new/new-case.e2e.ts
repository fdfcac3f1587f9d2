import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { recordText } from '../../cases/record/record.js';
import { compilePattern } from '../../match/pattern.js';
import { hookgold, verdicts } from '../../testing/cli.js';
import { GUARD, shell } from '../../testing/git.js';
import { project, registering, under, write } from '../../testing/project.js';

const read = (root, path) => JSON.parse(readFileSync(join(root, '.harness-evals/golden', path), 'utf8'));

test('init gives each hook a first case, and changes nothing the second time', async () => {
  const root = project({
    '.gitignore': 'dist',
    '.claude/hooks/guard.sh': GUARD,
    '.claude/settings.json': {
      hooks: {
        ...registering('PreToolUse', 'bash .claude/hooks/guard.sh', { matcher: 'Edit|Write' }).hooks,
        ...registering('PostToolUse', 'jq -r .tool_name >> ~/tools.log').hooks,
        ...registering('Stop', 'python3 .claude/hooks/gone.py').hooks,
      },
    },
    '.codex/hooks.json': registering('Stop', 'cat /dev/stdin >&2'),
    'hooks/handlers/session-start.sh': 'echo hello',
  });
  await shell(root, 'git init -q');
  const { exitCode, stdout } = await hookgold(root, ['init']);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('gone was not recorded')]);
  const table = (hook) =>
    parse(readFileSync(join(root, '.harness-evals/golden', hook, 'cases.yaml'), 'utf8'));
  expect(table('guard')).toContainEqual(expect.objectContaining({ decision: 'none', tool: 'Write' }));
  expect(table('session-start')).toMatchObject([{ name: 'informs-session-start', event: 'SessionStart' }]);
  expect(table('PostToolUse-jq-tools-log')[0].files).toEqual({ '~/tools.log': 'Bash' });
  expect((await hookgold(root, ['--strict'])).stdout).toMatch(/^No cases for: gone\n6 passed, 0 failed \(/);
  expect((await shell(root, 'git check-ignore dist .harness-evals/results/x')).all).toBe(
    'dist\n.harness-evals/results/x',
  );

  const state = async () => (await shell(root, 'find . -printf "%p %s %T@\\n" | sort')).all;
  const before = await state();
  await hookgold(root, ['init']);
  expect(await state()).toBe(before);
});

test('new records and shows a green case, and never runs the command', async () => {
  const outside = project();
  const root = project({ 'hooks/handlers/g.sh': GUARD });
  const command = `touch ${outside}/canary # deploy`;
  expect((await hookgold(root, ['new', 'g', 'blocks', '--bash', command, '--no-sandbox'])).stdout).toContain(
    '"decision": "block"',
  );
  expect(read(root, 'g/blocks/input.json')).toMatchObject({
    hook_event_name: 'PreToolUse',
    cwd: '/project',
    tool_name: 'Bash',
    tool_input: { command },
  });
  expect(read(root, 'g/blocks/expected.json')).toEqual({
    exit_code: 2,
    decision: 'block',
    model_sees: 'no',
    stdout_pattern: '',
    stderr_pattern: 'no',
  });
  expect([await verdicts(root), existsSync(join(outside, 'canary'))]).toEqual([{ blocks: 'pass' }, false]);
});

test('new takes an event and a tool, or a file, and leaves out what varies', async () => {
  const root = project({
    'hooks/handlers/g.sh': `echo "{\\"systemMessage\\": \\"~x\\", \\"n\\": $(date +%s%N)}"`,
    'é in.json': '\uFEFF{\r\n"prompt": "hi"}',
  });
  await hookgold(root, ['new', 'g', 'a', '--event', 'PostToolUse', '--tool', 'Write']);
  await hookgold(root, ['new', 'g', 'b', '--from', 'é in.json', '--event', 'UserPromptSubmit']);
  expect(read(root, 'g/a/input.json')).toMatchObject({
    tool_input: { file_path: expect.any(String) },
    tool_response: { type: 'create' },
  });
  expect([read(root, 'g/b/input.json'), read(root, 'g/b/expected.json').stdout_json]).toEqual([
    { prompt: 'hi' },
    { systemMessage: '~^~x$' },
  ]);
  expect(await verdicts(root)).toEqual({ a: 'pass', b: 'pass' });
});

test('new does not bless a guard that exits 1', async () => {
  const root = project({ 'hooks/handlers/g.sh': 'exit 1' });
  expect((await hookgold(root, ['new', 'g', 'c', '--bash', 'ls'])).stdout).toContain('exit-does-not-block');
  expect((await hookgold(root, ['--strict'])).exitCode).toBe(1);
});

test.each([
  [['gg', 'c'], 'Did you mean "g"'],
  [['g', '../c'], 'cannot be the name'],
  [['g', 'old'], 'exists already'],
  [['g', 'c', '--event', 'Stop', '--bash', 'ls'], 'no tool event'],
  [['g', 'c', '--tool', 'write'], 'Did you mean "Write"'],
  [['g', 'c', '--from', 'gone.json'], 'gone.json: does not exist'],
  [['broken', 'c'], 'does not parse'],
])('new %j is refused, and writes nothing', async (args, message) => {
  const root = project({
    'hooks/handlers/g.sh': '',
    'hooks/handlers/broken.sh': 'if then',
    '.harness-evals/golden/g/old/input.json': {},
  });
  expect(await hookgold(root, ['new', ...args])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect((await shell(root, 'find .harness-evals -type f')).all).toBe(
    '.harness-evals/golden/g/old/input.json',
  );
});

test('a recorded pattern matches the text that it was recorded from', async () => {
  const piece = fc.constantFrom(
    '~',
    'a',
    '\n',
    '\r',
    '[',
    ']',
    '\\',
    '$',
    '{',
    '(',
    '\xff',
    '\xc3\xa9',
    'x'.repeat(3000),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
      const text = Buffer.from(pieces.join(''), 'latin1');
      expect(await (await compilePattern(recordText(text))).test(text)).toBe(true);
    }),
    { numRuns: 200 },
  );
});

test.each([
  ['h.py', 'import json, sys\nprint(json.load(sys.stdin)["sorce"])', "it died of KeyError: 'sorce'"],
  ['h.js', 'null.source', 'it died of TypeError'],
  ['h.py', 'import json, sys\nopen(json.load(sys.stdin)["transcript_path"])', '--conversation'],
  ['h.py', 'open(__file__ + ".log", "a")', '"include"'],
  ['h.sh', 'set -e; git status', 'setup.sh'],
  ['h.sh', '\uFEFF#!/bin/bash\ntrue', 'h.sh:1 starts with a byte order mark'],
])('a crash of %s is explained, and not recorded: %#', async (file, script, said) => {
  const root = project({ [`hooks/handlers/${file}`]: script });
  const { exitCode, stderr } = await hookgold(root, ['new', 'h', 'c', '--event', 'SessionStart']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(said)]);
  expect(existsSync(join(root, '.harness-evals/golden/h'))).toBe(false);
  // init gives it the transcript or the repository that it lacks.
  expect((await hookgold(root, ['init'])).stdout).toContain(
    /transcript|git/.test(script) ? 'wrote .harness-evals/golden/h/' : 'h was not recorded',
  );
});

test("a hook that passes on another program's traceback is recorded", async () => {
  const root = project({ 'hooks/handlers/h.sh': 'echo 1/0 > /tmp/theirs.py; python3 /tmp/theirs.py' });
  await hookgold(root, ['new', 'h', 'c', '--event', 'SessionStart']);
  expect(read(root, 'h/c/expected.json').stderr_pattern).toContain('ZeroDivisionError');
});

test('init and new name the fault in a settings file', async () => {
  const root = project({ '.claude/settings.json': '{"hooks": {},}' });
  expect((await hookgold(root, ['init'])).stdout).toContain('trailing comma');
  expect((await hookgold(root, ['new', 'h', 'c'])).stderr).toContain('trailing comma');
});

test('a call goes to PreToolUse where the hook is registered for that too', async () => {
  const on = (event) => registering(event, 'bash hooks/handlers/h.sh').hooks;
  const root = project({
    'hooks/handlers/h.sh': 'true',
    '.claude/settings.json': { hooks: { ...on('PostToolUse'), ...on('PreToolUse') } },
  });
  await hookgold(root, ['new', 'h', 'c', '--bash', 'ls']);
  expect(read(root, 'h/c/input.json').hook_event_name).toBe('PreToolUse');
});

test('new writes a case for a prompt hook, a file guard, a formatter and a Stop hook, each in one command', async () => {
  const on = (event, name, matcher) => ({
    matcher,
    hooks: registering(event, `bash .claude/hooks/${name}.sh`).hooks[event][0].hooks,
  });
  const root = project({
    ...under('.claude/hooks', {
      'words.sh': 'jq -r .prompt | grep -q secret && echo no >&2 && exit 2; exit 0',
      'files.sh': 'jq -r .tool_input.file_path | grep -qFf protected && echo no >&2 && exit 2; exit 0',
      'format.sh': 'sed -i "s/  */ /g" "$(jq -r .tool_input.file_path)"',
      'done.sh':
        'jq -r "select(.type == \\"assistant\\") | .message.content[].text" "$(jq -r .transcript_path)" | grep TODO >&2 && exit 2; exit 0',
    }),
    '.claude/settings.json': {
      hooks: {
        UserPromptSubmit: [on('UserPromptSubmit', 'words')],
        PreToolUse: [on('PreToolUse', 'files', 'Edit')],
        PostToolUse: [on('PostToolUse', 'format', 'Write|Edit')],
        Stop: [on('Stop', 'done')],
      },
    },
    'my état/protected': 'a.lock\n',
    'talk.json': '\uFEFF[{"user": "Go."},\r\n{"assistant": "One TODO is left."}]',
  });
  for (const args of [
    ['words', 'a', '--prompt', 'my secret'],
    ['files', 'b', '--file', 'a.lock', '--fixture', 'my état'],
    ['format', 'c', '--file', 'src/a.txt', '--content', 'a   b\n'],
    ['done', 'd', '--conversation', 'talk.json', '--expect', 'block'],
  ])
    expect(await hookgold(root, ['new', ...args])).toMatchObject({ exitCode: 0 });
  expect(
    ['words/a', 'files/b', 'format/c', 'done/d'].map((id) => read(root, `${id}/expected.json`)),
  ).toMatchObject([
    { decision: 'block' },
    { decision: 'block' },
    { files: { 'src/a.txt': 'a b' } },
    { model_sees: 'One TODO is left.' },
  ]);
  expect(await verdicts(root)).toEqual({ a: 'pass', b: 'pass', c: 'pass', d: 'pass' });
  expect(await hookgold(root, ['new', 'files', 'e', '--bash', 'ls'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('It is registered for: PreToolUse Edit'),
  });
  write(root, { 'talk.json': '[{"user": "Go."},\n{"tool": "Bash", "reslt": ""}]' });
  expect((await hookgold(root, ['new', 'done', 'e', '--conversation', 'talk.json'])).stderr).toContain(
    'talk.json:2:1: unknown key "reslt"',
  );
});

test('new --expect writes a case that fails until the hook is mended', async () => {
  const root = project({ 'hooks/handlers/g.sh': 'exit 0' });
  expect((await hookgold(root, ['new', 'g', 'c', '--bash', 'deploy', '--expect', 'block'])).exitCode).toBe(1);
  expect((await verdicts(root)).c).toMatch(/^fail/);
  write(root, { 'hooks/handlers/g.sh': GUARD });
  expect(await verdicts(root)).toEqual({ c: 'pass' });
});
