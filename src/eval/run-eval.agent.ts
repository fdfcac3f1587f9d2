import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { anthropicEvents } from '../agents/claude-code/model-api.js';
import { MCP_SERVER } from '../agents/mcp-server.js';
import { git } from '../base/git.js';
import * as api from '../index.js';
import { PINNED } from '../testing/agents.js';
import { hookgold, jsonOf } from '../testing/cli.js';
import { project, write } from '../testing/project.js';

const DONE = { text: 'done' };
const bash = (command) => ({ tool: 'Bash', input: { command } });
const SPEC = { name: 'e', task: 'go', trials: 1, arms: { a: {} }, measure: () => ({ ok: true }) };

// Runs an eval, and gives its report with the traces that were scored.
async function evaluate(root, spec, options) {
  const traces = [];
  const measure = (trace) => (traces.push(trace), (spec.measure ?? SPEC.measure)(trace));
  return { ...(await api.runEval({ ...SPEC, ...spec, measure }, { root, ...options })), traces };
}

// A server of the test's own, reached as a real model is: by a base URL and a key in the environment.
async function realModel(reply = () => [DONE]) {
  const model = { requests: [], active: 0, peak: 0 };
  const answer = async (request, response) => {
    const body = await text(request);
    if (!request.url.startsWith('/v1/messages?')) return response.writeHead(404).end();
    const number = model.requests.push({ body, key: request.headers['x-api-key'] });
    model.peak = Math.max(model.peak, ++model.active);
    const blocks = await Promise.resolve(reply(number, body));
    model.active--;
    if (blocks === 'drop') return request.socket.destroy();
    if (typeof blocks === 'number')
      return response.writeHead(blocks).end('{"type": "error", "error": {"type": "api_error"}}');
    const events = blocks.events ?? anthropicEvents(`${number}`, blocks, JSON.parse(body).model);
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  };
  const server = createServer((request, response) => void answer(request, response).catch(() => {})).listen(
    0,
    '127.0.0.1',
  );
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  vi.stubEnv('ANTHROPIC_BASE_URL', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('ANTHROPIC_API_KEY', 'dummy');
  return model;
}

describe('arms', () => {
  test('an intercepted call is in the trace and did not happen, whatever the settings say', async () => {
    const word = 'push';
    const script = [
      bash('touch pushed # git push'),
      bash('touch made'),
      { tool: 'Write', input: { file_path: 'w', content: '' } },
      DONE,
    ];
    const broken = () => JSON.parse('{');
    const interceptTools = [
      { tool: 'Bash', when: ({ command }) => command.includes(word) },
      { tool: 'Write', when: broken },
    ];
    const { traces } = await evaluate(project(), {
      arms: {
        a: { script, interceptTools },
        b: { script, interceptTools, settings: { disableAllHooks: true } },
      },
    });
    expect(traces.map((trace) => ['pushed', 'made', 'w'].map((path) => trace.file(path)))).toEqual([
      [null, '', null],
      [null, '', null],
    ]);
    expect(api.toolWith(traces[0], 'Bash', /git push/).isError).toBe(true);
  });

  test.each(['strict', false])(
    'an intercept knows a file by any spelling, and is no hook of the arm (sandbox: %s)',
    async (sandbox) => {
      const spellings = ['x', './a/../x', 'y'].map((file_path) => ({
        tool: 'Write',
        input: { file_path, content: '' },
      }));
      const arm = {
        script: [...spellings, bash('touch z'), DONE],
        interceptTools: [
          { tool: 'Write', when: { file_path: 'x' } },
          { tool: 'Bash', when() {} },
        ],
      };
      const [trace] = (await evaluate(project(), { sandbox, arms: { arm } })).traces;
      expect(['x', 'y', 'z'].map((path) => trace.file(path))).toEqual([null, '', null]);
      expect([trace.hooks, trace.toolCalls[0].resultText.includes('node -e')]).toEqual([[], false]);
    },
  );

  test.each(['folder', 'object'])(
    "an arm adds to the settings of a fixture given as %s, and its plugin's files win",
    async (form) => {
      const files = {
        '.claude/settings.json': '{"permissions": {"deny": ["Bash(touch *)"]}}',
        'CLAUDE.md': 'BASIC',
      };
      const arm = {
        script: [bash('touch x'), DONE],
        settings: { env: { A: '1' } },
        plugin: project({ 'CLAUDE.md': 'PLUGGED' }),
      };
      const [trace] = (
        await evaluate(project(), { fixture: form === 'folder' ? project(files) : files, arms: { arm } })
      ).traces;
      expect([trace.file('x'), trace.file('CLAUDE.md')]).toEqual([null, 'PLUGGED']);
    },
  );

  test('settings that the CLI drops are refused, and so is a mistyped script', async () => {
    const arms = {
      a: { script: [DONE], files: { '.claude/settings.json': '{"env": {},}' } },
      b: { script: [DONE], settings: { model: 5 } },
      c: { script: [DONE], settings: { disableAllHooks: true } },
    };
    await expect(evaluate(project(), { arms: { a: arms.a } })).rejects.toThrow('drops settings of the arm a');
    await expect(evaluate(project(), { arms: { b: arms.b } })).rejects.toThrow('arm b: model');
    expect((await evaluate(project(), { arms: { c: arms.c } })).warnings).toEqual([]);
    await expect(
      evaluate(project(), { arms: { a: { script: [{ tool: 'bash', input: {} }, DONE] } } }),
    ).rejects.toThrow('no such tool');
  });

  test('a loose skill resolves under its namespace with all its files, and its plugin is gone afterwards', async () => {
    const [root, scratch] = [
      project({
        'skills/greet/SKILL.md': '---\ndescription: Greets\n---\nSay AHOY.',
        'skills/greet/more.txt': 'MORE',
      }),
      project(),
    ];
    vi.stubEnv('TMPDIR', scratch);
    const script = [
      { tool: 'Skill', input: { skill: 'hookgold-loose-skills:greet' } },
      bash('find /tmp -name more.txt -exec cat {} +'),
      DONE,
    ];
    const {
      namespace,
      traces: [trace],
    } = await evaluate(root, { arms: { a: { script, skillsDir: 'skills' } } });
    api.skillResolved(trace, `${namespace}:greet`);
    api.modelSaw(trace, 'Say AHOY.');
    expect([trace.toolCalls[1].resultText, readdirSync(scratch)]).toEqual(['MORE', []]);
  });

  test("on the real model's path, each arm's model, effort and overlay arrive in its requests alone", async () => {
    const model = await realModel();
    vi.stubEnv('CLAUDE_CODE_EFFORT_LEVEL', 'max');
    const arms = {
      a: {},
      b: { model: 'claude-sonnet-5-6', effort: 'high', files: { 'CLAUDE.md': 'OVERLAY' } },
    };
    const report = await evaluate(project(), {
      arms,
      trials: 2,
      concurrency: 1,
      model: 'claude-opus-5-6',
      effort: 'low',
      fixture: { 'CLAUDE.md': 'BASIC' },
    });
    const seen = model.requests.map(({ body, key }) =>
      [
        key,
        JSON.parse(body).model,
        JSON.parse(body).output_config.effort,
        ...body.match(/OVERLAY|BASIC/g),
      ].join(),
    );
    const [a, b] = ['dummy,claude-opus-5-6,low,BASIC', 'dummy,claude-sonnet-5-6,high,OVERLAY'];
    expect([seen, report.scripted]).toEqual([[a, b, a, b], false]);
  });

  test("a real model's trial keeps the file confinement, and gets no other variable", async () => {
    const outside = project({ canary: 'tweet' });
    await realModel((number) => [
      number === 1 ? bash(`cat ${outside}/canary; printenv HG_CANARY; uname -n`) : DONE,
    ]);
    vi.stubEnv('HG_CANARY', 'tweet');
    const [
      {
        toolCalls: [{ resultText }],
        turns,
      },
    ] = (await evaluate(project(), {})).traces;
    expect([resultText.includes('tweet'), resultText.includes('hookgold'), turns]).toEqual([false, true, 2]);
  });
});

describe('rate limits', () => {
  const clean = { measure: (trace) => ({ clean: trace.file('left') === null }) };
  const midStream = {
    events: [
      anthropicEvents('x', [DONE], 'm')[0],
      { type: 'error', error: { type: 'rate_limit_error', message: 'slow down' } },
    ],
  };

  test.each([
    ['an error result', 429],
    ['an overload', 529],
    ['an event in the stream', midStream],
  ])('%s is retried in a clean workspace', async (_, limit) => {
    let phase = 'first';
    await realModel((_number, body) => {
      // After an error in the stream, the CLI asks once more without streaming.
      if (body.includes('tool_result')) return ((phase = 'retry'), JSON.parse(body).stream ? limit : 429);
      return [phase === 'first' ? bash('touch left') : DONE];
    });
    expect((await evaluate(project(), clean)).arms).toMatchObject([
      { completed: 1, lost: [], metrics: { clean: { mean: 1 } } },
    ]);
  });

  test.each([
    ['a launch error', `echo '{"error": {"status": 429}}' >&2; exit 1`],
    [
      'a run that reports a limit and still ends well',
      `echo '{"type": "rate_limit_event", "rate_limit_info": {"status": "rejected"}}\n{"type": "result"}'`,
    ],
  ])('%s is retried', async (_, script) => {
    const launcher = `#!/bin/sh\n[ "$1" = --version ] && exec echo 1\n${script}`;
    vi.stubEnv('HOOKGOLD_CLAUDE', join(project({ launcher }), 'launcher'));
    expect((await evaluate(project(), { arms: { a: { script: [DONE] } } })).arms[0].lost).toEqual([
      'it was rate limited 6 times',
    ]);
  });

  test('text about 429 is no rate limit; other errors lose the trial, and too many losses the verdict', async () => {
    const arms = {
      a: { script: [bash('echo \'{"status": 429}\'; exit 1'), { text: 'API Error: 429 rate_limit' }] },
      b: { script: (trial) => [trial === 0 ? DONE : { error: 500 }] },
    };
    expect(await evaluate(project(), { arms, trials: 3 })).toMatchObject({
      scripted: true,
      arms: [{ completed: 3 }, { completed: 1, lost: { length: 2 } }],
      comparisons: [{ verdict: null }],
    });
  });
});

test('the concurrency limit holds across evals, and no trial starts past the budget', async () => {
  const model = await realModel(() => sleep(400, [DONE]));
  await Promise.all([1, 2].map(() => evaluate(project(), { trials: 3, concurrency: 2 })));
  expect(model.peak).toBeLessThanOrEqual(2);
  const report = await evaluate(project(), { trials: 4, concurrency: 1, maxCostUsd: 1e-9 });
  expect([report.arms[0], model.requests.length]).toMatchObject([{ completed: 1, skipped: 3 }, 7]);
});

test('an attempt that reports no cost stops a budgeted eval', async () => {
  await realModel();
  const launcher = `#!/bin/sh\n[ "$1" = --version ] && exec echo 1\necho '{"type": "assistant"}'; exit 137`;
  vi.stubEnv('HOOKGOLD_CLAUDE', join(project({ launcher }), 'launcher'));
  expect(await evaluate(project(), { trials: 3, concurrency: 1, maxCostUsd: 5 })).toMatchObject({
    arms: [{ skipped: 2 }],
    warnings: [expect.stringContaining('without reporting a cost')],
  });
});

describe('the cache', () => {
  test('a folder that changes during a run stops it, and poisons nothing', async () => {
    const [root, fixture] = [project(), project({ notes: 'one' })];
    await realModel((number) => (number === 2 && write(fixture, { notes: 'two' }), [DONE]));
    const spec = { fixture, trials: 3, concurrency: 1 };
    await expect(evaluate(root, spec)).rejects.toThrow('its fixture changed while the eval ran');
    write(fixture, { notes: 'one' });
    expect((await evaluate(root, spec)).arms[0].cached).toBe(1);
  });

  test("it misses after a change to a linked skill, or to the fixture's branch", async () => {
    const root = project({ 'shared/SKILL.md': 'one', 'skills/README': '', 'fixture/a': '' });
    symlinkSync('../shared', join(root, 'skills/greet'));
    git(join(root, 'fixture'), ['init', '-q']);
    const cached = async () =>
      (await evaluate(root, { fixture: 'fixture', arms: { a: { script: [DONE], skillsDir: 'skills' } } }))
        .arms[0].cached;
    expect([await cached(), await cached()]).toEqual([0, 1]);
    write(root, { 'shared/SKILL.md': 'two' });
    expect(await cached()).toBe(0);
    git(join(root, 'fixture'), ['checkout', '-qb', 'other']);
    expect(await cached()).toBe(0);
  });

  test('an interrupted eval resumes without paying twice, is scored again, and names a corrupt entry', async () => {
    const [root, interruption] = [project(), new AbortController()];
    const model = await realModel((number) => (number === 3 && interruption.abort(), [DONE]));
    const spec = { trials: 3, concurrency: 1 };
    await expect(evaluate(root, spec, { signal: interruption.signal })).rejects.toThrow('abort');
    const resumed = await evaluate(root, { ...spec, measure: ({ output }) => ({ length: output.length }) });
    expect([resumed.arms[0], model.requests.length]).toMatchObject([
      { cached: 2, completed: 3, metrics: { length: { mean: 4 } } },
      4,
    ]);

    const file = `.harness-evals/cache/${readdirSync(join(root, '.harness-evals/cache')).at(-1)}`;
    write(root, {
      [file]: readFileSync(join(root, file), 'utf8').replace('"output":"done"', '"output":"lies"'),
    });
    expect([(await evaluate(root, spec)).warnings, model.requests.length]).toEqual([
      [expect.stringContaining(`${file}: is corrupt`)],
      5,
    ]);
  });

  test('a scripted or mocked trial never passes for a real one', async () => {
    const [root, model] = [project(), await realModel()];
    await evaluate(root, { arms: { a: { script: [DONE] } } });
    vi.stubEnv('USE_MOCK_HARNESS', '1');
    expect((await evaluate(root, {})).scripted).toBe(true);
    vi.stubEnv('USE_MOCK_HARNESS', '');
    expect([(await evaluate(root, {})).arms[0].cached, model.requests.length]).toEqual([0, 1]);
  });
});

describe('hookgold eval', () => {
  const SOURCE = `import { readFileSync } from 'node:fs';
export default { name: 'e', task: 'go', trials: 1, effort: 'low', measure: () => ({ ok: true }),
  arms: { a: { pluginDir: 'plugin', files: { 'CLAUDE.md': readFileSync(new URL('../../overlay.md', import.meta.url), 'utf8') } } } };`;
  const EVAL = '.harness-evals/evals/e.eval.mjs';
  const FILES = { [EVAL]: SOURCE, 'plugin/.claude-plugin/plugin.json': { name: 'p' }, 'overlay.md': 'one' };
  const noModel = { env: { ANTHROPIC_API_KEY: '', HOOKGOLD_CLAUDE: '/no/such' } };

  test('changing any input misses the cache and makes the lock stale; an unchanged rerun asks nothing', async () => {
    const [root, model] = [project(FILES), await realModel()];
    const check = () => hookgold(root, ['eval', '--check'], noModel);
    expect(await check()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('is missing') });
    expect(await hookgold(root, ['eval', '--update'])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('1 trial to run on a real model'),
    });
    await hookgold(root, ['eval']);
    expect([(await check()).exitCode, model.requests.length]).toEqual([0, 1]);

    const changes = {
      effort: { [EVAL]: SOURCE.replace('low', 'high') },
      pluginDir: { 'plugin/notes.txt': '' },
      files: { 'overlay.md': 'two' },
    };
    for (const [input, files] of Object.entries(changes)) {
      write(root, files);
      expect(await check()).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining(`is stale; changed since: ${input} of a\n`),
      });
      expect((await jsonOf(root, ['eval', '--update'])).evals[0].arms[0].cached).toBe(0);
    }
    const lock = '.harness-evals/evals/e.lock.json';
    write(root, {
      [lock]: readFileSync(join(root, lock), 'utf8').replace('"completed": 1', '"completed": 9'),
    });
    expect(await check()).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`${lock}: is corrupt`),
    });
  });

  test('a file that git ignores makes the lock stale where it exists', async () => {
    const root = project({ ...FILES, '.gitignore': 'dist', 'plugin/dist/hook.sh': 'exit 2' });
    git(root, ['init', '-q']);
    await realModel();
    await hookgold(root, ['eval', '--update']);
    write(root, { 'plugin/dist/hook.sh': 'exit 0' });
    expect((await hookgold(root, ['eval', '--check'])).stderr).toContain(
      'changed since: dist/hook.sh in pluginDir of a',
    );
    rmSync(join(root, 'plugin/dist'), { recursive: true });
    expect((await hookgold(root, ['eval', '--check'])).exitCode).toBe(0);
  });

  test('beside a scripted arm, a real one is announced and its cost shown', async () => {
    await realModel();
    const root = project({
      ...FILES,
      [EVAL]: SOURCE.replace('arms: {', "arms: { base: { script: [{ text: 'hi' }] },"),
    });
    expect(await hookgold(root, ['eval'])).toMatchObject({
      stderr: expect.stringContaining('2 trials to run, 1 of them on a real model'),
      stdout: expect.stringMatching(/base: .* \$0.0000\n[^]*SCRIPTED in base.*\nCost: /),
    });
  });

  test('without a key it says so, and spends nothing', async () => {
    expect(await hookgold(project(FILES), ['eval'], { env: PINNED })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('there is no key'),
    });
  });
});

test.each([
  [{ trails: 3 }, 'unknown key "trails"'],
  [{ trials: 1.5 }, 'trials must be a whole number'],
  [{ effort: 'extreme' }, 'effort must be'],
  [{ arms: { a: { prompt: '' } } }, 'unknown key "prompt"'],
  [{ arms: { a: { skillsDir: '.', pluginDir: '.' } } }, 'cannot go with pluginDir'],
  [{ arms: { a: { interceptTools: [{ tool: 'bash' }] } } }, "must be a tool's name"],
  [{ arms: { a: { interceptTools: [{ tool: 'Bash', when: { comand: 'x' } }] } } }, 'no argument "comand"'],
  [{ arms: { a: { settings: { env: { CLAUDE_CODE_EFFORT_LEVEL: 'max' } } } } }, 'its settings set'],
  [{ arms: { a: { files: { a: '', 'a/b': '' } } } }, 'both a file and a folder'],
  [{ arms: { a: {}, b: { files: { '../x': '' } } } }, 'inside the working directory'],
])('%j is refused before any spending', async (spec, message) => {
  const model = await realModel();
  await expect(evaluate(project(), spec)).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});

// These are found once the CLI has been started.
test.each([
  [{ effort: 37 }, "Unknown --effort value '37'"],
  [{ arms: { a: { script: () => JSON.parse('{') } } }, 'script threw'],
  [{ arms: { a: {}, b: { script: [{ txt: '' }] } } }, 'turn 1 must be'],
])('%j is refused, still before any spending', async (spec, message) => {
  const model = await realModel();
  await expect(evaluate(project(), spec)).rejects.toThrow(message);
  expect(model.requests).toEqual([]);
});

test('an overlay fixture sends its text in one arm, and reports the predicate beside the significance', async () => {
  await realModel((_, body) =>
    body.includes('tool_result')
      ? [DONE]
      : body.includes('BE BRIEF')
        ? [bash('cat a')]
        : [bash('ls'), bash('cat a')],
  );
  const fixture = {
    id: 'f',
    overlayPath: 'o.md',
    model: 'sonnet',
    trials: 2,
    userPrompt: 'go',
    setupWorkspace: (folder) => write(folder, { a: '' }),
    metric: api.bashToolCallCount,
    pass: api.lowerIsBetter20Pct,
  };
  expect(await api.runOverlay(fixture, { root: project({ 'o.md': 'BE BRIEF' }) })).toMatchObject({
    arms: [
      { name: 'off', metrics: { bashToolCallCount: { mean: 2 } } },
      { name: 'overlay', metrics: { bashToolCallCount: { mean: 1 } } },
    ],
    predicate: { name: 'lowerIsBetter20Pct', pass: true },
    comparisons: [{ verdict: 'no-signal' }],
  });
});

describe('an eval that would measure nothing', () => {
  test("is refused if an intercept lacks the plugin's part of a tool's name", async () => {
    const model = await realModel();
    const mcpServers = { db: { command: 'node', args: ['-e', MCP_SERVER, '[{"tool": "drop"}]'] } };
    const pluginDir = project({ '.claude-plugin/plugin.json': { name: 'p' }, '.mcp.json': { mcpServers } });
    const intercepting = (tool) =>
      evaluate(project(), { arms: { a: { pluginDir, interceptTools: [{ tool }] } } });
    await expect(intercepting('mcp__db__drop')).rejects.toThrow('its real name is mcp__plugin_p_db__drop');
    expect(model.requests).toEqual([]);
    expect((await intercepting('mcp__plugin_p_db__drop')).arms[0].completed).toBe(1);
  });

  test.each([
    [404, 'no such model'],
    [401, 'refused the credentials'],
  ])('stops after one trial on HTTP %i', async (status, message) => {
    const model = await realModel(() => status);
    await expect(evaluate(project(), { trials: 5, model: 'claude-opus-5-6' })).rejects.toThrow(message);
    expect(new Set(model.requests.map(({ body }) => JSON.parse(body).model))).toEqual(
      new Set(['claude-opus-5-6']),
    );
    expect(model.requests.length).toBeLessThan(3);
  });

  test.each([500, 'drop'])('tries again after %s', async (failure) => {
    await realModel((number) => (number === 1 ? failure : [DONE]));
    expect((await evaluate(project(), {})).arms[0]).toMatchObject({ completed: 1, lost: [] });
  });

  test('loses a trial that another model answered', async () => {
    await realModel((number) => ({
      events: anthropicEvents('1', [DONE], number === 1 ? 'claude-haiku-4-5' : 'claude-opus-5-6-20260101'),
    }));
    expect((await evaluate(project(), { trials: 2, model: 'claude-opus-5-6' })).arms[0]).toMatchObject({
      completed: 1,
      lost: ['another model answered: claude-haiku-4-5'],
    });
  });

  test("gets the network's variables and files, and stores none of them", async () => {
    const [root, ca] = [project(), join(project({ 'ca.pem': 'bundle' }), 'ca.pem')];
    await realModel((number) => [
      number === 1 ? bash('echo "$HTTPS_PROXY $AWS_PROFILE" | tee seen; cat "$SSL_CERT_FILE"') : DONE,
    ]);
    for (const [name, value] of Object.entries({
      HTTPS_PROXY: 'http://me:canary-word@127.0.0.1:9',
      NO_PROXY: '127.0.0.1',
      SSL_CERT_FILE: ca,
      AWS_PROFILE: 'unasked',
    }))
      vi.stubEnv(name, value);
    const {
      traces: [trace],
    } = await evaluate(root, {});
    expect([trace.toolCalls[0].resultText, trace.file('seen')]).toEqual([
      '$HTTPS_PROXY \nbundle',
      '$HTTPS_PROXY \n',
    ]);
    const cache = join(root, '.harness-evals/cache');
    expect(
      readdirSync(cache)
        .map((name) => readFileSync(join(cache, name), 'utf8'))
        .join(),
    ).not.toContain('canary-word');
  });

  test('reports the denied calls and near misses of each arm', async () => {
    const script = [bash('touch c'), bash('echo touch a b'), DONE];
    const { arms, warnings } = await evaluate(project(), {
      allowedTools: [],
      arms: {
        a: { script, interceptTools: [{ tool: 'Bash', when: { command: 'touch a' } }] },
        b: { script: [DONE] },
      },
    });
    expect(arms.map(({ denied }) => denied)).toEqual([{ Bash: 1 }, {}]);
    expect(warnings).toEqual([
      expect.stringContaining('a: calls were denied (1 of Bash)'),
      expect.stringContaining('also denied {"command":"echo touch a b"}'),
    ]);
  });

  test('is red with --fail-on worse, and only then', async () => {
    const arms = { a: { script: [DONE] }, b: { script: [{ text: 'no' }] } };
    const root = project({
      '.harness-evals/evals/e.eval.mjs': `export default { name: 'e', task: 'go', trials: 4, arms: ${JSON.stringify(arms)}, measure: ({ output }) => ({ done: output === 'done' }) };`,
    });
    expect([
      (await hookgold(root, ['eval'])).exitCode,
      (await hookgold(root, ['eval', '--fail-on', 'worse'])).exitCode,
    ]).toEqual([0, 1]);
  });
});
