import { expect, test } from 'vitest';
import { runHarnessTest } from '../../harness/harness.js';
import { PINNED } from '../../testing/agents.js';
import { hookgold } from '../../testing/cli.js';
import { registering, project } from '../../testing/project.js';
import { explain } from './explain.js';

const deciding = (permissionDecision, more) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, ...more } })}'`;
const settingsOf = (commands, permissions = {}) => ({
  permissions,
  hooks: {
    PreToolUse: [
      {
        hooks: commands.map((each) => ({
          type: 'command',
          ...(typeof each === 'string' ? { command: each } : each),
        })),
      },
    ],
  },
});
const BLOCK = 'echo no >&2; exit 2';
const LINE = 'touch made && chmod 600 made';

test.each([
  ['block', [deciding('allow'), BLOCK], {}],
  ['ask', [deciding('allow'), deciding('ask')], {}],
  ['allow', [deciding('allow'), 'exit 1'], {}],
  ['block', [deciding('allow')], { deny: ['Bash(chmod *)'] }],
  ['ask', [deciding('allow')], { ask: ['Bash(touch *)'] }],
  [
    'block',
    [deciding('allow', { updatedInput: { command: 'touch made other' } })],
    { deny: ['Bash(touch * other)'] },
  ],
  [
    'allow',
    [
      { command: BLOCK, async: true },
      { command: BLOCK, if: 'Bash(git *)' },
    ],
    { allow: ['Bash(touch *)', 'Bash(chmod *)'] },
  ],
  ['block', [BLOCK], { allow: ['Bash'] }],
  ['none', ['true'], { allow: ['Bash(touch *)'] }],
])('the decision is %s, as in the real CLI: %#', async (decision, commands, permissions) => {
  const settings = settingsOf(commands, permissions);
  expect((await explain({ root: project({ '.claude/settings.json': settings }), bash: LINE })).decision).toBe(
    decision,
  );
  const trace = await runHarnessTest({
    agentPath: PINNED.HOOKGOLD_CLAUDE,
    settings,
    allowedTools: [],
    model: [{ tool: 'Bash', input: { command: LINE } }, { text: 'done' }],
  });
  // With nobody to ask, only an approved call runs.
  expect(trace.file('made') !== null).toBe(decision === 'allow');
});

test('it shows who fires, why the others do not, and the rules, and exits 0', async () => {
  const settings = settingsOf(
    [BLOCK, { command: 'echo other', if: 'Bash(git *)' }, { type: 'prompt', prompt: 'Safe?' }],
    { ask: ['Bash(ls *)'] },
  );
  settings.hooks.PreToolUse.push({ matcher: 'Write', hooks: [{ type: 'command', command: 'echo write' }] });
  const root = project({ '.claude/settings.json': settings });
  const { exitCode, stdout } = await hookgold(root, ['explain', '--bash', 'ls -a', '--json']);
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    0,
    {
      decision: 'block',
      rules: [{ kind: 'ask', rule: 'Bash(ls *)' }],
      hooks: [
        { fires: true, decision: 'block', model_sees: 'no' },
        { fires: false, reason: 'its "if" "Bash(git *)" does not hold' },
        { fires: false, reason: 'its matcher "Write" does not match' },
        { hook: 'prompt', fires: true },
      ],
    },
  ]);
  expect((await hookgold(root, ['explain', '--file', 'a.txt'])).stdout).toMatch(
    /block: Claude Code stops it\.$/,
  );
});

test.each([
  ['Write(./secrets/**)', 'none'],
  ['Write', 'block'],
  ['Edit(./secrets/**)', 'block'],
  ['Edit(secrets/*)', 'block'],
  ['Edit(./other/**)', 'none'],
])('the deny rule %s gives %s on a Write, as in the real CLI', async (rule, decision) => {
  const settings = { permissions: { deny: [rule] } };
  const root = project({ '.claude/settings.json': settings });
  expect((await explain({ root, tool: 'Write', file: 'secrets/a', content: 'x' })).decision).toBe(decision);
  const trace = await runHarnessTest({
    agentPath: PINNED.HOOKGOLD_CLAUDE,
    settings,
    sandbox: 'strict',
    model: [{ tool: 'Write', input: { file_path: '/project/secrets/a', content: 'x' } }, { text: 'done' }],
  });
  expect(trace.file('secrets/a') === null).toBe(decision === 'block');
});

test.each([
  [{ updatedToolOutput: { stdout: 'redacted', stderr: '', interrupted: false } }, true],
  [{ updatedToolOutput: { stdout: 'redacted', stderr: '' } }, false],
  [{ updatedToolOutput: { stdout: 'redacted', interrupted: false } }, false],
  [{ updatedToolOutput: { stdout: 'redacted', stderr: '', interrupted: 'no' } }, false],
  [{ updatedMCPToolOutput: 'redacted' }, false],
])("%j replaces a command's output: %s, as in the real CLI", async (fields, replaces) => {
  const reply = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', ...fields } });
  const settings = registering('PostToolUse', `echo '${reply}'`);
  const root = project({ '.claude/settings.json': settings });
  const { hooks } = await explain({ root, event: 'PostToolUse', bash: 'ls' });
  expect(hooks[0].model_sees === 'redacted').toBe(replaces);
  const trace = await runHarnessTest({
    agentPath: PINNED.HOOKGOLD_CLAUDE,
    settings,
    model: [{ tool: 'Bash', input: { command: 'echo plain' } }, { text: 'done' }],
  });
  expect(trace.toolCalls[0].resultText).toBe(replaces ? 'redacted' : 'plain');
});

test.each([
  ['block', '{"decision": "approve"}', 2],
  ['none', '{"continue": false}', 1],
])('the decision on Stop is %s where a block meets %s', async (decision, reply, stops) => {
  const commands = [`echo '${reply}'`, `echo >>stops; grep -q 'active":true' || { ${BLOCK}; }`];
  const settings = { hooks: { Stop: settingsOf(commands).hooks.PreToolUse } };
  const real = await runHarnessTest({
    agentPath: PINNED.HOOKGOLD_CLAUDE,
    settings,
    model: [{ text: 'Done.' }, { text: 'Again.' }],
  });
  expect(real.file('stops')).toBe('\n'.repeat(stops));
  const root = project({ '.claude/settings.json': settings });
  expect(await explain({ root, event: 'Stop' })).toMatchObject({ decision });
});
