import { expect, test } from 'vitest';
import { merged } from '../../base/fields.js';
import { hookgold } from '../../testing/cli.js';
import { WITHOUT_SPELLINGS, bashCall, golden, project, registering } from '../../testing/project.js';
import { check } from './check.js';

const reply = (fields) => `say({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...${fields} } })`;
const ALLOW = reply("{ permissionDecision: 'allow' }");
const BLOCK = "{ console.error('No.'); process.exit(2); }";
const BLOCKED = { exit_code: 2 };
const OK = { exit_code: 0 };
const EDIT = {
  hook_event_name: 'PreToolUse',
  tool_name: 'Edit',
  tool_input: { file_path: '/project/old/a.py', old_string: 'a', new_string: 'b' },
};
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'a' };
const STOP = { hook_event_name: 'Stop', stop_hook_active: false };

async function idsOf(script, input, expected, entry?) {
  const root = project({
    'h/g.cjs': `const fs = require('fs'), raw = fs.readFileSync(0, 'utf8'), { tool_input: tool = {}, prompt = '' } = JSON.parse(raw), { command = '' } = tool;
const say = (value) => console.log(JSON.stringify(value));\n${script}`,
    '.claude/settings.json': registering(input.hook_event_name, 'node "$CLAUDE_PROJECT_DIR/h/g.cjs"', entry),
    ...golden('g/c', expected, input),
    ...WITHOUT_SPELLINGS,
  });
  return (await check({ root })).findings
    .map(({ id }) => id)
    .filter((id) => id !== 'one-sided' && id !== 'never-acts');
}

// Each row has the mistake, and then its correction.
test.each([
  [
    'approves-chain',
    `if (/^ls\\b[^;&|\\n]*$/.test(command)) ${ALLOW}`,
    `if (/^ls[\\w -]*$/.test(command)) ${ALLOW}`,
    bashCall('ls -l'),
    OK,
  ],
  ['approves-by-default', ALLOW, `if (command === 'ls') ${ALLOW}`, bashCall('ls'), OK],
  [
    'stops-at-quote',
    `if (/"prompt": ?"[^"]*secret/.test(raw)) ${BLOCK}`,
    `if (/^a secret/.test(prompt)) ${BLOCK}`,
    { hook_event_name: 'UserPromptSubmit', prompt: 'a secret' },
    BLOCKED,
  ],
  [
    'misses-tool',
    `if (/old/.test(tool.file_path)) ${BLOCK}`,
    `if (/old.*py$/.test(tool.file_path)) ${BLOCK}`,
    EDIT,
    BLOCKED,
    { matcher: '.*Edit' },
  ],
  ['defer-ends-run', reply("{ permissionDecision: 'defer' }"), '', bashCall('ls'), OK],
  [
    'input-incomplete',
    reply("{ updatedInput: { new_string: 'c', replace_all: tool.replace_all } }"),
    reply("{ updatedInput: { ...tool, new_string: 'c' } }"),
    EDIT,
    OK,
  ],
  [
    'input-drops-options',
    reply("{ updatedInput: { command: 'ls -a' } }"),
    reply("{ updatedInput: { ...tool, command: 'ls -a' } }"),
    bashCall('ls'),
    OK,
  ],
  ['context-cut', "console.log('x'.repeat(10_001))", "console.log('x'.repeat(10_000))", PROMPT, OK],
  [
    'text-unseen',
    "console.log('Mind the tabs.')",
    reply("{ additionalContext: 'Mind the tabs.' }"),
    bashCall('ls'),
    OK,
  ],
  ['no-worktree-path', '', "console.log('/tmp/tree')", { hook_event_name: 'WorktreeCreate', name: 'a' }, OK],
  [
    'lost-after-cd',
    `fs.readFileSync('h/g.cjs'); ${BLOCK}`,
    `if (process.cwd() === process.env.CLAUDE_PROJECT_DIR) ${BLOCK}`,
    bashCall('ls'),
    BLOCKED,
  ],
  [
    'stop-loop',
    `${BLOCK}`,
    `fs.appendFileSync('n', 'x'); if (fs.statSync('n').size < 6) ${BLOCK}`,
    STOP,
    BLOCKED,
  ],
])('%s', async (id, broken, fixed, input, expected, entry) => {
  expect(await idsOf(broken, input, expected, entry)).toEqual([id]);
  expect(await idsOf(fixed, input, expected, entry)).toEqual([]);
});

test.each([
  [30_000, ['timeout-in-ms']],
  [3600, []],
])('a timeout of %d', async (timeout, ids) => {
  expect(await idsOf('', bashCall('ls'), OK, { timeout })).toEqual(ids);
});

test.each([
  ['PreToolUse', 'mcp__db__.*', true],
  ['PreToolUse', 'mcp__plugin_kit_db__.*', false],
  ['PreToolUse', 'mcp__.*db__drop', false],
  ['SubagentStart', '^judge$', true],
  ['SubagentStart', 'judge$', false],
])("on %s, a plugin's matcher %s", async (event, matcher, isBare) => {
  const root = project({
    '.claude-plugin/plugin.json': { name: 'kit', mcpServers: { db: { command: 'db' } } },
    'agents/a.md': '---\nname: judge\n---\n',
    'hooks/hooks.json': registering(event, 'true', { matcher }),
  });
  expect((await check({ root })).findings.some(({ id }) => id === 'bare-plugin-name')).toBe(isBare);
});

test.each([
  ['ON', ['variable-never-set']],
  ['OTHER', []],
])('another hook exports %s', async (name, ids) => {
  const root = project({
    'g.sh': '[ -n "$ON" ] || exit 0; echo No. >&2; exit 2',
    '.claude/settings.json': merged(
      registering('PreToolUse', 'sh "$CLAUDE_PROJECT_DIR/g.sh"'),
      registering('SessionStart', `echo 'export ${name}=1' >> "$CLAUDE_ENV_FILE"`),
    ),
    ...golden('g/c', BLOCKED, bashCall('ls'), { 'case.json': { env: { ON: '1' } } }),
  });
  expect((await check({ root })).findings.flatMap(({ id, level }) => (level === 'fault' ? id : []))).toEqual(
    ids,
  );
});

test('a Bash matcher takes in Monitor', async () => {
  expect(
    await idsOf(BLOCK, { ...bashCall('ls'), tool_name: 'Monitor' }, BLOCKED, { matcher: 'Bash' }),
  ).toEqual([]);
});

test('check puts dead hooks first, groups findings of one id, and takes names', async () => {
  const root = project({
    'a.sh': '',
    'b.sh': '',
    '.claude/settings.json': ['a', 'b', 'gone']
      .map((name) => registering('Stop', `sh $CLAUDE_PROJECT_DIR/${name}.sh`))
      .reduce(merged),
  });
  const { stdout } = await hookgold(root, ['check']);
  expect(stdout.match(/^[A-Z]+ .*/gm)).toEqual([
    'FAULT gone: missing-script',
    'FAULT unquoted-path, in 3 hooks',
    'ADVICE a: untested-hook',
  ]);
  expect(stdout).toMatch(/holds a space.\n +at +.claude\/settings.json:\d+ a, :\d+ b, :\d+ gone\n/);
  expect((await hookgold(root, ['check', 'b'])).stdout).toMatch(/1 fault, 1 piece of advice in 1 hook$/);
  expect(await hookgold(root, ['check', 'gonne'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"gone"'),
  });
});
