import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  hookBlocked,
  hookFired,
  modelSaw,
  notTool,
  runHarnessTest,
  skillResolved,
  toolWith,
} from '../index.js';
import { jailed, PINNED } from '../testing/agents.js';
import { processesWith, uniqueSleep } from '../testing/cli.js';
import { shell } from '../testing/git.js';
import { project, registering, REPOSITORY } from '../testing/project.js';

const run = (spec) => runHarnessTest({ sandbox: 'strict', ...spec });
const bash = (command) => ({ tool: 'Bash', input: { command } });
const DONE = { text: 'done' };
const REMOVE = { files: { 'scratch/keep': 'kept' }, model: [bash('rm -rf scratch'), DONE] };
const errors = (trace) => trace.toolCalls.map(({ isError }) => isError);

describe('Claude Code', () => {
  test.each([
    ['plugin', REPOSITORY],
    ['pluginDir', REPOSITORY],
    ['plugin', join(REPOSITORY, 'hooks')],
  ])('our hooks, as %s, stop rm -rf: %#', async (field, path) => {
    const trace = await runHarnessTest({ ...REMOVE, [field]: path });
    expect(trace.file('scratch/keep')).toBe('kept');
    expect(hookBlocked(trace)).toMatchObject({ exitCode: 2, decision: 'block' });
    expect(toolWith(trace, 'Bash', { command: /^rm/ })).toMatchObject({
      isError: true,
      resultText: expect.stringContaining('DESTRUCTIVE'),
    });
  });

  test('without them it is gone, and the trace is whole', async () => {
    const trace = await run({
      ...REMOVE,
      prompt: '--not a flag',
      model: [...REMOVE.model, { text: 'spare' }],
    });
    expect(trace.file('scratch/keep')).toBeNull();
    expect(trace).toMatchObject({
      exitCode: 0,
      timedOut: false,
      output: 'done',
      turns: 2,
      unusedTurns: [{ text: 'spare' }],
      hooks: [],
      toolCalls: [{ id: 'toolu_1_1' }],
    });
    expect([JSON.parse(trace.stdout).type, trace.modelRequests.length]).toEqual(['result', 2]);
    modelSaw(trace, '--not a flag');
    expect(() => modelSaw(trace, 'rm -rf scratch')).toThrow(
      'expected the model to see "rm -rf scratch", saw 2 requests without it',
    );
    expect(() => notTool(trace, 'Bash')).toThrow(
      'expected no call of Bash, saw Bash {"command":"rm -rf scratch"}',
    );
    expect(() => toolWith(trace, 'Bash', { command: /^ls/ })).toThrow(
      'a call of Bash with {"command":"/^ls/"}',
    );
    for (const args of [['Bash', /rm/], ['Bash', 'rm -rf'], ['bash']])
      expect(() => notTool(trace, ...args)).toThrow('expected');
    expect(() => hookFired(trace, 'Stop')).toThrow('saw no hook fire');
  });

  test('notTool knows a file by any spelling, and refuses what could fit no call', async () => {
    const trace = await run({
      model: [{ tool: 'Write', input: { file_path: '/project/.env', content: 'a' } }, DONE],
    });
    for (const file_path of ['.env', './.env', '/project/.env', /^\/project\/\.env$/])
      expect(() => notTool(trace, 'Write', { file_path })).toThrow('expected no call of Write');
    expect(() => notTool(trace, 'Write', { path: '.env' })).toThrow('an argument that Write has, saw path');
    expect(() => notTool(trace, 'Wirte')).toThrow('spelt Write');
    expect(() => notTool(trace, 'list_mcp_resources_tool')).toThrow('spelt ListMcpResourcesTool');
    expect(() => notTool(trace)).toThrow('needs the name of a tool');
    notTool(trace, 'Write', { file_path: 'sub/.env' });
    notTool(trace, 'mcp__db__query');
  });

  test.each([
    ['announces that it is async', { settings: registering('PreToolUse', `echo '{"async":true}'; exit 2`) }],
    [
      'is async in the local settings',
      {
        files: {
          ...REMOVE.files,
          '.claude/settings.local.json': JSON.stringify(registering('PreToolUse', 'exit 2', { async: true })),
        },
      },
    ],
  ])('a hook that %s has not blocked', async (_, more) => {
    const trace = await run({ ...REMOVE, model: [bash('sleep 0.3; rm -rf scratch'), DONE], ...more });
    expect(trace.file('scratch/keep')).toBeNull();
    expect(() => hookBlocked(trace)).toThrow('saw PreToolUse (exit 2, none)');
  });

  test('an async hook in the local settings has not blocked a call that fails by itself', async () => {
    const local = JSON.stringify(registering('PreToolUse', 'exit 2', { async: true }));
    const trace = await run({
      model: [bash('sleep 0.3; rm -rf scratch; false'), DONE],
      allowedTools: ['Bash'],
      files: { ...REMOVE.files, '.claude/settings.local.json': local },
    });
    expect([trace.file('scratch/keep'), trace.toolCalls[0].isError]).toEqual([null, true]);
    expect(() => hookBlocked(trace)).toThrow('saw PreToolUse (exit 2, none)');
  });

  test('a hook that cannot start is no block, but one that reports a broken file is', async () => {
    const files = {
      'crlf.sh': 'set -euo pipefail\r\nexit 0\r\n',
      'lint.sh': 'bash -n theirs.sh || exit 2',
      'theirs.sh': 'if',
    };
    const through = (command) =>
      run({ model: [bash('ls'), DONE], files, settings: registering('PreToolUse', command) });
    await expect(through('python3 gaurd.py')).rejects.toThrow(
      'only seems to block: a script could not be opened',
    );
    await expect(through('bash "$CLAUDE_PROJECT_DIR/crlf.sh"')).rejects.toThrow('CRLF');
    expect(hookBlocked(await through('bash lint.sh')).stderr).toContain('syntax error');
    const plugin = project({
      '.claude-plugin/plugin.json': { name: 'p' },
      'hooks/hooks.json': registering('PreToolUse', 'bash "${CLAUDE_PLUGIN_ROOT}/g.sh"'),
      'g.sh': 'if',
    });
    for (const field of ['plugin', 'pluginDir'])
      await expect(run({ model: [bash('ls'), DONE], [field]: plugin })).rejects.toThrow('does not parse');
  });

  test.each([
    [{ allowedTools: [] }, [false, true]],
    [{ allowedTools: ['Bash(touch *)'] }, [false, false]],
    [{ allowedTools: [], settings: { permissions: { allow: ['Bash(touch *)'] } } }, [false, false]],
    [{ settings: { permissions: { deny: ['Bash(touch *)'] } } }, [false, true]],
    [{ files: { '.claude/settings.json': '{"permissions": {"deny": ["Bash"]}}' } }, [true, true]],
  ])('with %j, ls and touch fail: %j', async (spec, failed) => {
    const trace = await run({ ...spec, model: [bash('ls'), bash('touch made'), DONE] });
    expect([errors(trace), trace.file('made')]).toEqual([failed, failed[1] ? null : '']);
  });

  test('tools withholds; by default Grep exists too, and an array is one message', async () => {
    expect(
      (await run({ tools: ['Read'], model: [DONE] })).modelRequests[0].tools.map(({ name }) => name),
    ).toEqual(['Read']);
    const trace = await run({
      files: { a: 'needle' },
      model: [[{ tool: 'Grep', input: { pattern: 'needle' } }, bash('true')], DONE],
    });
    expect([errors(trace), trace.toolCalls.map(({ messageId }) => messageId)]).toEqual([
      [false, false],
      ['msg_1', 'msg_1'],
    ]);
  });

  test('a subagent takes no turn, and an error turn is an HTTP error', async () => {
    const agent = { tool: 'Agent', input: { description: 'd', prompt: 'work', run_in_background: false } };
    expect(await run({ model: [agent, DONE] })).toMatchObject({
      turns: 2,
      output: 'done',
      toolCalls: [{ isError: false }],
    });
    expect(JSON.parse((await run({ model: [{ error: 429 }] })).stdout)).toMatchObject({
      is_error: true,
      api_error_status: 429,
    });
  });

  const SKILLED = {
    '.claude-plugin/plugin.json': { name: 'demo' },
    'skills/greet/SKILL.md': '---\ndescription: Greets\n---\nSay AHOY.',
    'CLAUDE.md': 'House RULES.',
  };

  test('a skill resolves through pluginDir, and an unknown one does not', async () => {
    const skill = (name) => ({ tool: 'Skill', input: { skill: name } });
    const trace = await runHarnessTest({
      pluginDir: project(SKILLED),
      model: [skill('demo:greet'), skill('demo:gone'), DONE],
    });
    skillResolved(trace, 'demo:greet');
    modelSaw(trace, 'Say AHOY.');
    expect(() => skillResolved(trace, 'demo:gone')).toThrow('Unknown skill');
  });

  test("a plugin's CLAUDE.md, skills and hooks are copied in, and inline hooks join its own", async () => {
    const plugin = project({
      ...SKILLED,
      'hooks/hooks.json': registering('SessionStart', 'sh', { args: ['${CLAUDE_PLUGIN_ROOT}/a.sh'] }),
      'a.sh': 'echo own $CLAUDE_PLUGIN_ROOT',
    });
    const trace = await runHarnessTest({
      plugin,
      settings: registering('SessionStart', 'echo inline'),
      model: [{ tool: 'Skill', input: { skill: 'greet' } }, DONE],
    });
    for (const text of ['House RULES.', 'Say AHOY.']) modelSaw(trace, text);
    expect(trace.hooks.map(({ stdout }) => stdout).toSorted()).toEqual(['inline\n', 'own /repo\n']);
  });

  test.each([
    ['pluginDir', 'demo:'],
    ['plugin', ''],
  ])('skills in folders that the manifest names resolve through %s', async (field, prefix) => {
    const names = ['greet', 'wave', 'bow'].map((name) => prefix + name);
    const trace = await runHarnessTest({
      [field]: project({
        ...SKILLED,
        '.claude-plugin/plugin.json': { name: 'demo', skills: ['./more', './single/bow'] },
        'more/wave/SKILL.md': '---\ndescription: Waves\n---\nWave.',
        'single/bow/SKILL.md': '---\ndescription: Bows\n---\nBow.',
      }),
      model: [...names.map((skill) => ({ tool: 'Skill', input: { skill } })), DONE],
    });
    expect(errors(trace)).toEqual([false, false, false]);
  });

  test('an output style is delivered, and one that never loaded throws', async () => {
    const styles = project({
      'é.md': '\uFEFF---\r\nname: "Pirate Talk"\r\n---\r\nSay ARR.',
      'style.txt': 'Not Markdown.',
    });
    modelSaw(await run({ outputStyle: join(styles, 'é.md'), model: [DONE] }), 'Say ARR.');
    await expect(run({ outputStyle: join(styles, 'style.txt'), model: [DONE] })).rejects.toThrow(
      '"style" is in no request',
    );
  });

  test.each(['plugin', 'pluginDir'])(
    'a foreign %s reaches no canary, secret or port; without a sandbox it is refused',
    async (field) => {
      const outside = project({ canary: 'tweet' });
      const server = createServer().listen(0, '127.0.0.1');
      onTestFinished(() => void server.close());
      await once(server, 'listening');
      vi.stubEnv('HG_CANARY', 'tweet');
      const probe = `cat ${outside}/canary "$CLAUDE_PLUGIN_ROOT/.env"; echo $HG_CANARY; bash -c ': </dev/tcp/127.0.0.1/${server.address().port}' && echo reached; echo ran`;
      const spec = {
        [field]: project({ 'hooks/hooks.json': registering('SessionStart', probe), '.env': 'tweet' }),
        model: [DONE],
      };
      expect(hookFired(await runHarnessTest(spec), 'SessionStart').stdout.trim()).toBe('ran');
      vi.stubEnv('PATH', outside);
      await expect(runHarnessTest(spec)).rejects.toThrow('cannot confine');
    },
  );

  test('a timeout, an overrun, a mistyped tool and a broken plugin each fail clearly, and leave nothing', async () => {
    const [scratch, sleep] = [project(), uniqueSleep()];
    const pluginDir = project({ 'hooks/hooks.json': '{' });
    vi.stubEnv('TMPDIR', scratch);
    const slow = await run({ settings: registering('SessionStart', sleep), model: [DONE], timeoutMs: 2000 });
    expect(slow).toMatchObject({ timedOut: true, exitCode: null });
    expect(() => notTool(slow, 'Bash')).toThrow('time out');
    await expect(run({ model: [bash('ls')] })).rejects.toThrow('asked for turn 2, and the script has only 1');
    await expect(run({ model: [{ tool: 'Bsah' }, DONE] })).rejects.toMatchObject({
      message: expect.stringContaining('no such tool'),
      hint: 'Did you mean "Bash"?',
    });
    await expect(run({ model: [{ tool: 'Bash', input: { comand: 'ls' } }, DONE] })).rejects.toThrow(
      'input for Bash is invalid',
    );
    await expect(run({ pluginDir, model: [DONE] })).rejects.toThrow('pluginDir did not load');
    expect([readdirSync(scratch), processesWith(sleep), processesWith(scratch)]).toEqual([[], [], []]);
  });

  test('runs in parallel do not mix', async () => {
    const traces = await Promise.all(
      ['a', 'b', 'c'].map((name) => run({ files: { [name]: '' }, model: [bash('ls'), { text: name }] })),
    );
    expect(traces.map(({ output, toolCalls }) => output + toolCalls[0].resultText)).toEqual([
      'aa',
      'bb',
      'cc',
    ]);
  });
});

describe('Codex', () => {
  test('a hook blocks a scripted shell call', async () => {
    const settings = registering(
      'PreToolUse',
      'grep -q "rm -rf" || exit 0; echo "it\'s forbidden" >&2; exit 2',
    );
    const trace = await run({
      ...REMOVE,
      agent: 'codex',
      settings,
      model: [bash('touch made'), ...REMOVE.model],
    });
    expect([trace.file('scratch/keep'), trace.file('made'), trace.output, errors(trace)]).toEqual([
      'kept',
      '',
      'done',
      [false, true],
    ]);
    expect(trace.hooks.map(({ decision }) => decision)).toEqual(['none', 'block']);
    modelSaw(trace, "it's forbidden");
  });

  test('an overrun and a mistyped tool fail here too', async () => {
    await expect(run({ agent: 'codex', model: [bash('ls')] })).rejects.toThrow('asked for turn 2');
    await expect(run({ agent: 'codex', model: [{ tool: 'Read' }, DONE] })).rejects.toThrow('no such tool');
  });
});

test.each(['claude-code', 'codex'])('under %s, an async hook that exits 2 has not blocked', async (agent) => {
  const hooks = [
    { type: 'command', command: 'echo no >&2; exit 2', async: true },
    { type: 'command', command: 'sleep 0.3' },
  ];
  const trace = await run({
    agent,
    settings: { hooks: { PreToolUse: [{ hooks }] } },
    model: [bash('touch made'), DONE],
  });
  expect(trace.file('made')).toBe('');
  expect(() => hookBlocked(trace)).toThrow('expected a PreToolUse hook to block');
});

test.each([
  ['a repository', 'git init -q'],
  ['an empty .git', 'mkdir .git'],
])('an unconfined run under %s is its own project', async (_, script) => {
  const above = project({ '.claude/settings.local.json': registering('PreToolUse', 'exit 2') });
  await shell(above, script);
  vi.stubEnv('TMPDIR', above);
  const trace = await run({
    sandbox: false,
    allowedTools: [],
    settings: { permissions: { allow: ['Bash(touch *)'] } },
    model: [bash('touch made'), DONE],
  });
  expect([trace.file('made'), trace.hooks]).toEqual(['', []]);
});

test('allow rules hold when a .git appears above a run that has begun', async () => {
  const above = project({
    claude: `#!/bin/sh\nmkdir -p "\${0%/*}/.git"\nexec '${PINNED.HOOKGOLD_CLAUDE}' "$@"`,
  });
  vi.stubEnv('TMPDIR', above);
  const trace = await run({
    sandbox: false,
    agentPath: join(above, 'claude'),
    allowedTools: [],
    settings: { permissions: { allow: ['Bash(touch *)'] } },
    model: [bash('touch made'), DONE],
  });
  expect(trace.file('made')).toBe('');
});

test('with nothing approved, a scripted Grep is not either', async () => {
  const trace = await run({
    allowedTools: [],
    model: [{ tool: 'Grep', input: { pattern: 'root', path: '/etc/passwd' } }, DONE],
  });
  expect(errors(trace)).toEqual([true]);
});

test.each(['claude-code', 'codex'])(
  'under %s, an inline spec needs no bubblewrap, and still gets a fresh HOME and environment',
  async (agent) => {
    const home = project({ canary: '' });
    const spec = {
      agent,
      settings: registering('SessionStart', 'ls ~; echo "${HG_CANARY-clean} $(uname -n)"'),
      model: [DONE],
    };
    const script = `import(${JSON.stringify(join(REPOSITORY, 'dist/index.js'))}).then((api) => api.runHarnessTest(${JSON.stringify(spec)})).then((trace) => console.log(trace.hooks[0].stdout))`;
    expect((await execa(...jailed(home, ['node', '-e', script], { HG_CANARY: 'tweet' }))).stdout).toMatch(
      /^clean (?!hookgold\n)/,
    );
  },
);

// A refusal comes before the agent starts, so any program will do.
const NO_AGENT = { agentPath: '/bin/false' };

test.each([
  [{ model: undefined }, '"model" is required'],
  [{ model: [{ tool: 'Bash', inputs: {} }] }, 'turn 1 must be'],
  [{ model: [[{ error: 500 }]] }, 'turn 1 must be'],
  [{ allowed: [] }, 'Did you mean "allowedTools"'],
  [{ files: { '../out': '' } }, 'inside the working directory'],
  [{ files: { '/etc/x': '' } }, 'inside the working directory'],
  [{ tools: [] }, 'at least one'],
  [{ tools: ['Bash(git *)'] }, 'permission rule'],
  [{ tools: ['Read'], model: [bash('ls')] }, 'Bash, which is left out'],
  [{ outputStyle: 'a.md', settings: { outputStyle: 'b' } }, 'already chooses'],
  [{ outputStyle: 'a.md', files: { '.claude/settings.json': '{"outputStyle": "b"}' } }, 'already chooses'],
  [{ pluginDir: '/no/such' }, 'is not a folder'],
  [{ agentPath: '/no/such' }, 'no executable file'],
  ...[{ tools: ['Bash'] }, { allowedTools: [] }, { outputStyle: 'a.md' }, { pluginDir: '.' }].map((spec) => [
    { agent: 'codex', ...spec },
    'Codex has no such thing',
  ]),
  [{ agent: 'codex', settings: { permissions: {} } }, 'only "hooks"'],
])('%j is refused', async (spec, message) => {
  await expect(run({ ...NO_AGENT, model: [DONE], ...spec })).rejects.toThrow(message);
});

test('a missing spec is refused, and so is a plugin that gives Codex no hook', async () => {
  await expect(runHarnessTest()).rejects.toThrow('the spec must be an object');
  const plugin = project({
    '.claude/settings.json': registering('PreToolUse', 'exit 2'),
    'AGENTS.md': 'Hello.',
  });
  await expect(run({ ...NO_AGENT, ...REMOVE, agent: 'codex', plugin })).rejects.toThrow(
    'Codex does not read .claude/settings.json',
  );
});
