import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { merged } from '../../base/fields.js';
import { hookgold, verdicts } from '../../testing/cli.js';
import { repository } from '../../testing/git.js';
import { WITHOUT_SPELLINGS, bashCall, golden, project, registering, under } from '../../testing/project.js';
import { check } from './check.js';

const READ =
  "const fs = require('fs'), input = JSON.parse(fs.readFileSync(0, 'utf8')), tool = input.tool_input;\n";
const BLOCK = "{ console.error('No.'); process.exit(2); }";
const tell = (event) =>
  `console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: '${event}', additionalContext: 'Mind.' } }))`;
const call = (hook_event_name, tool_name, tool_input, more = {}) => ({
  hook_event_name,
  tool_name,
  tool_input,
  ...more,
});
const [BLOCKED, OK] = [{ exit_code: 2 }, { exit_code: 0 }];

const hooked = (script, input, expected, more = {}, entry = {}) => ({
  '.claude/hooks/g.cjs': READ + script,
  '.claude/settings.json': registering(
    input.hook_event_name,
    'node "$CLAUDE_PROJECT_DIR/.claude/hooks/g.cjs"',
    entry,
  ),
  ...golden('g/c', expected, input, more),
});
const idsIn = async (root, sandbox = true) =>
  (await check({ root, sandbox })).findings.map(({ id }) => id).filter((id) => id !== 'one-sided');
const idsOf = (files) => idsIn(project({ ...WITHOUT_SPELLINGS, ...files }));

test('a hook starts in the cwd of its input, where the project has that folder', async () => {
  const at = (name, cwd, stdout_pattern) =>
    golden(`h/${name}`, { exit_code: 0, stdout_pattern }, { cwd }, { 'fixture/é a/x': '' });
  const root = project({
    'hooks/handlers/h.sh': 'pwd',
    ...at('there', '/project/é a', '/project/é a'),
    ...at('absent', '/project/b', '/project'),
    ...at('outside', '/tmp', '/project'),
  });
  for (const args of [[], ['--no-sandbox']])
    expect(await verdicts(root, args)).toEqual({ there: 'pass', absent: 'pass', outside: 'pass' });
});

test.each([
  ['its own id', 'process.pid', {}, 'fail'],
  [
    "its parent's id, without a shell",
    'process.ppid',
    { command: 'node', args: ['${CLAUDE_PROJECT_DIR}/.claude/hooks/g.cjs'] },
    'pass',
  ],
  ['the session', 'input.session_id', {}, 'pass'],
])('state that is named by %s', async (_, key, entry, status) => {
  const step = (name, expected) =>
    under(`steps/${name}`, { 'input.json': bashCall('ls'), 'expected.json': expected });
  const root = project({
    '.claude/hooks/g.cjs': `${READ}const seen = '/tmp/' + ${key}; if (!fs.existsSync(seen)) { fs.writeFileSync(seen, ''); ${BLOCK} }`,
    '.claude/settings.json': registering(
      'PreToolUse',
      'node "$CLAUDE_PROJECT_DIR/.claude/hooks/g.cjs"',
      entry,
    ),
    ...under('.harness-evals/golden/g/c', { ...step(1, BLOCKED), ...step(2, OK) }),
  });
  expect((await verdicts(root)).c.split(' ')[0]).toBe(status);
});

test.each([
  ["'.claude/hooks/notes'", ['lost-after-cd']],
  ["__dirname + '/notes'", []],
  ["'package.json'", []],
])('context that depends on the file %s', async (path, ids) => {
  const prompt = { hook_event_name: 'UserPromptSubmit', prompt: 'a' };
  const files = hooked(`if (fs.existsSync(${path})) console.log('Mind.')`, prompt, OK, {
    'fixture/package.json': {},
  });
  expect(await idsOf({ ...files, '.claude/hooks/notes': '' })).toEqual(ids);
});

test.each([
  ['ignored', '../rules.gen', ['lost-when-installed']],
  ['outside', '../../rules', ['lost-when-installed']],
  ['inside', '../rules', []],
  ['behind a link', '../linked', []],
])("a plugin's rules are %s", async (_, path, ids) => {
  const root = await repository({
    '.gitignore': '*.gen\n',
    '.claude-plugin/marketplace.json': {
      name: 'm',
      owner: { name: 'o' },
      plugins: [{ name: 'p', source: './p' }],
    },
    'p/.claude-plugin/plugin.json': { name: 'p' },
    'p/hooks/hooks.json': registering('PreToolUse', 'node "${CLAUDE_PLUGIN_ROOT}/hooks/g.cjs"'),
    'p/hooks/g.cjs': `${READ}if (fs.existsSync(__dirname + '/${path}')) ${BLOCK}`,
    ...Object.fromEntries(['p/rules.gen', 'rules', 'p/rules'].map((file) => [file, 'x'])),
    ...golden('g/c', BLOCKED, bashCall('ls')),
  });
  symlinkSync('../rules', `${root}/p/linked`);
  expect([await idsIn(root), await idsIn(root, false)]).toEqual([ids, ids]);
});

test.each([
  ['tool.content', 'Write|Edit', ['misses-tool']],
  ['tool.content ?? tool.new_string', 'Write|Edit', []],
  ["input.tool_name === 'Write' && tool.content", 'Write|Edit', []],
  ['tool.content', 'Write', []],
])('a guard that reads %s, on %s', async (text, matcher, ids) => {
  const input = call('PreToolUse', 'Write', { file_path: '/project/a', content: 'secret' });
  expect(
    await idsOf(hooked(`if (/secret/.test(${text})) ${BLOCK}`, input, BLOCKED, {}, { matcher })),
  ).toEqual(ids);
});

test.each([
  ['Write', { success: true }, 'success', ['dead-on-real-input']],
  ['Write', { success: true, type: 'create' }, 'type', []],
  ['Read', { file: { text: 'a' } }, 'file.text', ['dead-on-real-input']],
  ['Read', { file: { numLines: 1 } }, 'file.numLines', []],
])('after %s with %j, it reads %s', async (tool, tool_response, field, ids) => {
  const input = call('PostToolUse', tool, { file_path: '/project/a' }, { tool_response });
  expect(await idsOf(hooked(`if (input.tool_response.${field}) ${tell('PostToolUse')}`, input, OK))).toEqual(
    ids,
  );
});

test.each([
  ["JSON.parse(line).tool_name === 'Edit'", ['dead-on-real-transcript']],
  ["line.includes('Edit')", []],
])('a guessed transcript, searched by %s', async (search, ids) => {
  const input = call('PreToolUse', 'Bash', { command: 'ls' }, { transcript_path: '/home/user/t.jsonl' });
  const script = `const lines = fs.existsSync(input.transcript_path) ? fs.readFileSync(input.transcript_path, 'utf8').trim().split('\\n') : [];
if (lines.some((line) => ${search})) ${BLOCK}`;
  expect(
    await idsOf(
      hooked(script, input, BLOCKED, {
        'home/t.jsonl': '{"type":"tool_use","tool_name":"Edit","tool_input":{}}\n',
      }),
    ),
  ).toEqual(ids);
});

const COUNT =
  "fs.writeFileSync('/tmp/n', JSON.stringify({ calls: (fs.existsSync('/tmp/n') ? JSON.parse(fs.readFileSync('/tmp/n', 'utf8')).calls : 0) + 1 }));";
test.each([
  ['without a lock', COUNT, ['state-race']],
  [
    'under a lock',
    `for (;;) try { fs.mkdirSync('/tmp/lock'); break; } catch {}\n${COUNT} fs.rmdirSync('/tmp/lock');`,
    [],
  ],
  ['by appending', "fs.appendFileSync('/tmp/n', tool.command + '\\n')", []],
])('it counts calls %s', async (_, script, ids) => {
  expect(await idsOf(hooked(script, bashCall('ls'), OK))).toEqual(ids);
});

test.each([
  ["console.log('{}')", ['never-acts']],
  ["console.error('debug')", ['never-acts']],
  ["fs.writeFileSync(process.env.HOME + '/log', '')", []],
  ["require('child_process').execSync('notify')", []],
])('all that it does is %s', async (script, ids) => {
  const stop = { hook_event_name: 'Stop', stop_hook_active: false };
  expect(await idsOf(hooked(script, stop, OK, { 'bin/notify': '#!/bin/sh\n' }))).toEqual(ids);
});

test.each([
  ['declare -A seen', true],
  ['f() { local -n r=$1; }; f', true],
  ['x=$(mapfile -t a </dev/null)', true],
  ['true |& cat', true],
  ['a=(1); : "${a[-1]}"', true],
  ["declare -a seen; : '${x,,}' ${x:-,,} # mapfile", false],
  ['((BASH_VERSINFO > 3)) || exit 2; declare -A seen', false],
])('a library holds %s', async (line, isNewer) => {
  const root = project({
    'hooks/handlers/h.sh': '. "$(dirname "$0")/../lib.sh"',
    'hooks/lib.sh': `\n${line}\n`,
    ...golden('h/c', OK),
  });
  const places = (await check({ root })).findings.flatMap(({ id, file, line: at }) =>
    id === 'needs-bash-4' ? `${file}:${at}` : [],
  );
  expect(places).toEqual(isNewer ? ['hooks/lib.sh:2'] : []);
});

test('a registration that no case reaches is named, with its line', async () => {
  const files = hooked(BLOCK, bashCall('ls'), BLOCKED, {}, { matcher: 'Bash' });
  const settings = merged(
    files['.claude/settings.json'],
    registering('PreToolUse', 'node "$CLAUDE_PROJECT_DIR/.claude/hooks/g.cjs"', { matcher: 'Read' }),
  );
  const { stdout } = await hookgold(project({ ...files, '.claude/settings.json': settings }), ['check']);
  expect(stdout).toMatch(
    /untested-hook\n +at +.claude\/settings.json:18\n.*\(Read\), and has no case for that/,
  );
});

test('a Stop hook without cases may end its loop by a count', async () => {
  const command = 'echo >> /tmp/n; [ $(wc -l < /tmp/n) -gt 3 ] || { echo More. >&2; exit 2; }';
  expect(await idsOf({ '.claude/settings.json': registering('Stop', command) })).toEqual(['untested-hook']);
});
