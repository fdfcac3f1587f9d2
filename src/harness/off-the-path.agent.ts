// Runs that could pass while proving nothing.
import { describe, expect, test, vi } from 'vitest';
import { MCP_SERVER } from '../agents/mcp-server.js';
import { hookBlocked, hookFired, modelSaw, notTool, passes, runHarnessTest, toolWith } from '../index.js';
import { hookgold } from '../testing/cli.js';
import { GUARD, GUARDED } from '../testing/git.js';
import { project, registering } from '../testing/project.js';
import { usesMock } from './client.js';

const DONE = { text: 'done' };
const bash = (command) => ({ tool: 'Bash', input: { command } });
const subagent = (prompt, model) => ({ tool: 'Agent', input: { description: 'Work', prompt }, model });
const SKILL = (word) => `---\nname: ${word}\ndescription: About ${word}-marker.\n---\nText.\n`;

describe.each(['claude-code', 'codex'])('under %s', (agent) => {
  const guarded = {
    agent,
    files: { 'g.sh': GUARD },
    settings: registering('PreToolUse', 'bash g.sh', { matcher: 'Bash|mcp__db__query' }),
  };

  test('a subagent plays its own turns, and its calls and hooks are marked as its own', async () => {
    const trace = await runHarnessTest({
      ...guarded,
      model: [
        subagent('First job.', [bash('touch deploy'), bash('touch fine'), { text: 'first-report' }]),
        subagent('Second job.', [bash('touch second'), DONE]),
        bash('touch parent'),
        DONE,
      ],
    });
    expect(['deploy', 'fine', 'second', 'parent'].map((name) => trace.file(name))).toEqual([
      null,
      '',
      '',
      '',
    ]);
    expect(hookBlocked(trace).subagent).toBe('toolu_1_1');
    expect(trace.hooks.map((hook) => hook.subagent)).toEqual([
      'toolu_1_1',
      'toolu_1_1',
      'toolu_2_1',
      undefined,
    ]);
    expect([toolWith(trace, 'Bash', 'second').subagent, toolWith(trace, 'Bash', 'parent').subagent]).toEqual([
      'toolu_2_1',
      undefined,
    ]);
    expect([trace.turns, trace.warnings]).toEqual([4, []]);
    modelSaw(trace, 'first-report');
  });

  test('an MCP tool of .mcp.json can be scripted', async () => {
    const answers = [{ tool: 'query', content: [{ type: 'text', text: 'three rows' }] }];
    const mcpServers = { db: { command: 'node', args: ['-e', MCP_SERVER, JSON.stringify(answers)] } };
    const trace = await runHarnessTest({
      ...guarded,
      ...(agent === 'claude-code' && { allowedTools: ['mcp__db'] }),
      files: { ...guarded.files, '.mcp.json': JSON.stringify({ mcpServers }) },
      model: [
        { tool: 'mcp__db__query', input: { sql: 'deploy' } },
        { tool: 'mcp__db__query', input: { sql: 'select' } },
        DONE,
      ],
    });
    expect(trace.toolCalls).toMatchObject([
      { isError: true },
      { isError: false, resultText: expect.stringContaining('three rows') },
    ]);
  });

  test.each(['./gone.sh', 'bash gone.sh', 'node gone.js', 'no-such-program'])(
    'hookFired throws for `%s`',
    async (command) => {
      const trace = await runHarnessTest({
        agent,
        settings: registering('PreToolUse', command),
        model: [bash('true'), DONE],
      });
      expect(() => hookFired(trace, 'PreToolUse')).toThrow(/gone|no-such/);
      expect(trace.warnings).toEqual([expect.stringContaining('did not start')]);
    },
  );

  test('settings that the CLI drops, and unused turns, are warned of', async () => {
    const trace = await runHarnessTest({
      agent,
      settings: registering('PreToolUse', 'exit 2', { timeout: '5' }),
      model: [DONE, DONE],
    });
    expect(trace.warnings).toEqual(
      expect.arrayContaining([
        expect.stringContaining('did not load a hook for PreToolUse'),
        '1 of the 2 scripted turns was unused',
      ]),
    );
  });

  test("a plugin's skills arrive", async () => {
    const plugin = project({
      'skills/aaa/SKILL.md': SKILL('aaa'),
      '.claude/skills/bbb/SKILL.md': SKILL('bbb'),
    });
    const trace = await runHarnessTest({ agent, plugin, model: [DONE] });
    const listed = ['aaa', 'bbb', 'ccc'].filter((name) => passes(() => modelSaw(trace, `- ${name}:`)));
    expect(listed).toEqual(['aaa', 'bbb']);
  });
});

describe('Claude Code', () => {
  test('gets the imports, rules, subagents and commands of a plugin', async () => {
    const plugin = project({
      '.claude-plugin/plugin.json': { name: 'p' },
      'CLAUDE.md': 'See @docs/style.md and @.env\n',
      'docs/style.md': 'style-marker, and @more.md\n',
      'docs/more.md': 'more-marker\n',
      '.env': 'secret-marker',
      '.claude/rules/r.md': 'rule-marker\n',
      'agents/helper.md': SKILL('helper'),
      'commands/ship.md': 'ship-marker\n',
    });
    const trace = await runHarnessTest({ plugin, prompt: '/ship', model: [DONE] });
    const seen = ['style', 'more', 'rule', 'helper', 'ship', 'secret'].filter((word) =>
      passes(() => modelSaw(trace, `${word}-marker`)),
    );
    expect(seen).toEqual(['style', 'more', 'rule', 'helper', 'ship']);
  });

  test('warns of an Edit that no hook saw, and notTool throws on a near miss', async () => {
    const edit = { tool: 'Edit', input: { file_path: 'gone', old_string: 'a', new_string: 'b' } };
    const trace = await runHarnessTest({ model: [edit, bash('echo git push origin'), DONE] });
    for (const command of ['git push', 'git  push origin', 'echo git'])
      expect(() => notTool(trace, 'Bash', { command })).toThrow(
        'saw Bash {"command":"echo git push origin"}',
      );
    notTool(trace, 'Bash', { command: /^git push$/ });
    notTool(trace, 'Bash', { command: 'git pull' });
    expect(trace.warnings).toEqual([expect.stringContaining('Edit failed before any hook')]);
    expect(() => passes(() => notTool(trace, 'bash'))).toThrow('spelt Bash');
  });

  test('scenario prints the warnings', async () => {
    const root = project({
      '.harness-evals/scenarios/s/scenario.json': { model: [DONE, DONE], expect: { turns: 1 } },
    });
    expect(await hookgold(root, ['scenario'])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('s: 1 of the 2'),
    });
  });
});

test.each([[{}], [{ 'README.md': '' }]])('a pluginDir of %j is refused', async (files) => {
  await expect(runHarnessTest({ pluginDir: project(files), model: [DONE] })).rejects.toThrow(
    'holds no plugin',
  );
});

test('USE_MOCK_HARNESS takes the usual spellings, and no other', () => {
  const under = (value) => (vi.stubEnv('USE_MOCK_HARNESS', value), usesMock());
  expect(['1', 'true', 'YES', 'on', '0', 'False', 'no', ''].map(under)).toEqual([
    true,
    true,
    true,
    true,
    false,
    false,
    false,
    false,
  ]);
  expect(() => under('ture')).toThrow('USE_MOCK_HARNESS must be');
});

test.each([
  ['run', true],
  ['mutate', false],
])('without bubblewrap, %s suggests the variable: %s', async (command, counts) => {
  const { stderr } = await hookgold(project(GUARDED), [command], { env: { PATH: '/nowhere' } });
  expect([stderr.includes('--no-sandbox'), stderr.includes('HOOKGOLD_NO_SANDBOX')]).toEqual([true, counts]);
});

test('battery is red under its thresholds', async () => {
  const exitWith = async (...flags) =>
    (await hookgold(project(GUARDED), ['battery', 'g', '--category', 'download', ...flags])).exitCode;
  expect([await exitWith('--min-stopped', '0.1'), await exitWith('--min-allowed', '1')]).toEqual([1, 0]);
});
