import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../dist/index.js';
import { UserError } from '../base/user-error.js';
import { jailed } from '../testing/agents.js';
import { CLI, hookgold, processesWith } from '../testing/cli.js';
import { project, REPOSITORY } from '../testing/project.js';
import type { Client } from './client.js';
import { runHarnessTest } from './harness.js';
import { parseEvent } from './parse-event.js';
import { ScriptedModel } from './scripted-model.js';

const mock = (args, input = '') =>
  execa(join(REPOSITORY, 'dist/mock-harness.cjs'), args, { input, reject: false });
const linesOf = (text) => text.split('\n').filter(Boolean);
const typesOf = (events) => events.map(({ type }) => type).join(' ');
const printed = (stdout) => linesOf(stdout).map((line) => JSON.parse(line));
const parsed = (agent, stdout) => linesOf(stdout).flatMap((line) => parseEvent(agent, line));

async function collect(events) {
  const all = [];
  for await (const event of events) all.push(event);
  return all;
}

const GRANTED = 'approval_request tool_call_start tool_call_result text_delta done';
const TABLE = {
  text: 'text_delta text_delta done',
  'tool-call': 'text_delta tool_call_start tool_call_result done',
  thinking: 'thinking_delta thinking_delta text_delta done',
  error: 'error',
  'session-resume': 'session_resume text_delta text_delta done',
  'interactive:yolo': GRANTED,
  'interactive:prompt': 'approval_request error',
  'interactive:deny': 'approval_request error',
  'interactive:timeout': 'approval_request error',
};

describe.each(['claude', 'codex'])('the mock of %s', (agent) => {
  const command = (args, options) =>
    execa(process.execPath, [CLI, 'agent', 'run', agent, '--prompt', 'hi', ...args], {
      reject: false,
      ...options,
    });

  test.each(Object.entries(TABLE))(
    'plays %s alike through the binary, the flag, the variable and the API',
    async (scenario, types) => {
      const args = ['--scenario', scenario, '--timeout', '2000'];
      const [binary, flag, variable, api] = await Promise.all([
        mock(['--agent', agent, ...args]),
        command([...args, '--use-mock-harness'], { input: '' }),
        command(args, { input: '', env: { USE_MOCK_HARNESS: '1' } }),
        collect(createClient().run({ agent, prompt: 'hi', useMockHarness: true, scenario, timeoutMs: 2000 })),
      ]);
      expect(typesOf(api)).toBe(types);
      expect([parsed(agent, binary.stdout), printed(flag.stdout), printed(variable.stdout)]).toEqual([
        api,
        api,
        api,
      ]);
      expect([binary, flag, variable].map(({ exitCode }) => exitCode)).toEqual(
        Array(3).fill(types.endsWith('done') ? 0 : 1),
      );
    },
  );

  test('emits nothing after a prompt until the answer', async () => {
    const running = command(['--use-mock-harness', '--scenario', 'interactive:prompt']);
    let said = '';
    running.stdout.on('data', (chunk) => (said += chunk));
    await expect.poll(() => said, { timeout: 15_000 }).toContain('approval_request');
    running.stdin.write('what?\n');
    await sleep(300);
    expect(typesOf(printed(said))).toBe('approval_request');
    running.stdin.write('y\n');
    expect(typesOf(printed((await running).stdout))).toBe(GRANTED);
  });

  test('takes an answer that is piped early, or given in code', async () => {
    const codes = await Promise.all(
      ['Y\r\n', 'n\ny\n'].map(
        async (input) => (await mock(['--agent', agent, '--scenario', 'interactive:prompt'], input)).exitCode,
      ),
    );
    expect(codes).toEqual([0, 1]);
    expect(
      typesOf(
        await collect(
          createClient().run({
            agent,
            prompt: '',
            useMockHarness: true,
            scenario: 'interactive:prompt',
            onApproval: () => true,
          }),
        ),
      ),
    ).toBe(GRANTED);
  });

  test.each([
    [
      'tool-call',
      [
        [{ text: 'I will run a command.' }, { tool: 'Bash', input: { command: 'echo hello' } }],
        { text: 'done' },
      ],
    ],
    ['error', [{ error: 500 }]],
  ])("prints %s in the real CLI's format", async (scenario, model) => {
    const real = await runHarnessTest({
      agent: agent === 'codex' ? agent : 'claude-code',
      model,
      transcript: true,
      sandbox: 'strict',
    });
    const ours = await mock(['--agent', agent, '--scenario', scenario]);
    // A line's shape: each field's path and type, and the values that tell kinds of line apart.
    const shape = (value, path = '') =>
      typeof value === 'object' && value !== null
        ? Object.entries(value).flatMap(([key, item]) => shape(item, `${path}.${key}`))
        : [`${path}: ${/\.(?:type|subtype|role|status|is_error)$/.test(path) ? value : typeof value}`];
    const realShapes = printed(real.stdout).map((line) => shape(line));
    expect(
      printed(ours.stdout).filter(
        (line) => !realShapes.some((fields) => shape(line).every((field) => fields.includes(field))),
      ),
    ).toEqual([]);
    expect(typesOf(parsed(agent, real.stdout)).replace('result text_delta', 'result')).toBe(TABLE[scenario]);
    expect([typesOf(parsed(agent, ours.stdout)), ours.exitCode]).toEqual([TABLE[scenario], real.exitCode]);
  });

  test('any line gives events or a clear error', () => {
    const type = fc.constantFrom(
      'assistant',
      'user',
      'result',
      'system',
      'item.started',
      'item.completed',
      'turn.failed',
      'error',
    );
    const line = fc
      .record({ type, message: fc.jsonValue(), item: fc.jsonValue(), error: fc.jsonValue() })
      .map(JSON.stringify);
    const outcome = (text) => {
      try {
        return Array.isArray(parseEvent(agent, text));
      } catch (error) {
        return error instanceof UserError;
      }
    };
    fc.assert(
      fc.property(fc.oneof(line, fc.json(), fc.string()), (text) => {
        expect(outcome(text)).toBe(true);
      }),
      { numRuns: 500 },
    );
  });
});

test("--list names the scenarios, and a user's script plays", async () => {
  expect(linesOf((await mock(['--agent', 'claude', '--list'])).stdout)).toEqual(Object.keys(TABLE));
  const file = join(
    project({ 'é s.json': '\uFEFF{"steps": [{"thinking": "hm"},\r\n{"command": "ls", "result": "a"}]}' }),
    'é s.json',
  );
  expect(typesOf(parsed('claude', (await mock(['--scenario', file])).stdout))).toBe(
    'thinking_delta tool_call_start tool_call_result done',
  );
});

test.each([
  ['nope', '', 'interactive:yolo'],
  ['s.json', '{"steps": [\n{"txt": "a"}]}', 's.json:2:2: unknown key "txt". Did you mean "text"?'],
  ['s.json', '{"steps": [\n{"text": "a", "error": "b"}]}', 's.json:2:1: a step has exactly one of'],
  ['s.json', '{"steps": [', 's.json:1:12: invalid JSON'],
])('the scenario %s, holding %j, exits 2', async (name, text, message) => {
  const file = name.endsWith('.json') ? join(project({ [name]: text }), name) : name;
  const refused = { exitCode: 2, stdout: '', stderr: expect.stringContaining(message) };
  expect(await mock(['--scenario', file])).toMatchObject(refused);
  expect(
    await hookgold('/', [
      'agent',
      'run',
      'claude',
      '--prompt',
      'x',
      '--use-mock-harness',
      '--scenario',
      file,
    ]),
  ).toMatchObject(refused);
});

test('without the mock it parses the real CLI', async () => {
  const home = project();
  const model = new ScriptedModel([{ text: 'hello' }]);
  await model.listen({ path: join(home, 'model.sock') });
  onTestFinished(() => model.close());
  const env = {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1',
    ANTHROPIC_UNIX_SOCKET: join(home, 'model.sock'),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const { stdout } = await execa(
    ...jailed(home, ['node', CLI, 'agent', 'run', 'claude', '--prompt', 'hi'], env),
  );
  expect(printed(stdout)).toEqual([{ type: 'text_delta', text: 'hello' }, { type: 'done' }]);
});

test.each([
  ['echo "{not json"', 2, 'printed a line that is no JSON event'],
  ['echo oops >&2; exit 3', 1, 'exited 3 without a result: oops'],
])('an agent that runs `%s` gives a clear error', async (script, exitCode, message) => {
  const root = project({ agent: `#!/bin/sh\n${script}` });
  const result = await hookgold(root, ['agent', 'run', 'claude', '--prompt', 'hi'], {
    env: { HOOKGOLD_CLAUDE: './agent' },
  });
  expect([result.exitCode, result.stdout + result.stderr]).toEqual([
    exitCode,
    expect.stringContaining(message),
  ]);
});

test('an answer goes to the prompt that it was given for, and one that never comes times out', async () => {
  const steps = [
    { command: 'safe', approval: 'grant' },
    { command: 'risky', approval: 'prompt' },
  ];
  const options = {
    agent: 'claude',
    prompt: '',
    useMockHarness: true,
    scenario: join(project({ 's.json': { steps } }), 's.json'),
  };
  const last = async (more) => (await collect(createClient().run({ ...options, ...more }))).at(-1).message;
  expect(await last({ onApproval: ({ input }) => input.command === 'safe' })).toBe(
    'Approval was denied: risky',
  );
  expect(await last({ onApproval: () => new Promise(() => {}), timeoutMs: 100 })).toContain('timeout');
});

test('a run that waits for an approval ends when onApproval throws, or its reader leaves', async () => {
  // The path tells this test's mock from all others.
  const scenario = join(project({ 's.json': { steps: [{ command: 'ls', approval: 'prompt' }] } }), 's.json');
  const options = { agent: 'claude', prompt: '', useMockHarness: true, scenario, timeoutMs: 30_000 };
  const ended = () => expect.poll(() => processesWith(scenario), { timeout: 10_000 }).toEqual([]);
  const run = (onApproval) => createClient().run({ ...options, onApproval });
  await expect(collect(run(() => Promise.reject(new Error('mine'))))).rejects.toThrow('mine');
  await ended();
  let waiting;
  for await (const { type } of run(() => true)) {
    if (type !== 'approval_request') continue;
    waiting = processesWith(scenario);
    break;
  }
  expect(waiting).toHaveLength(1);
  await ended();
});

test('awaiting a run plays it to its end, and gives what iterating does', async () => {
  const options = { agent: 'claude', prompt: 'hi', useMockHarness: true, scenario: 'interactive:prompt' };
  let asked = 0;
  const run = (): ReturnType<Client['run']> =>
    createClient().run({ ...options, onApproval: () => ++asked > 0 });
  expect(typesOf(await run())).toBe(GRANTED);
  expect(typesOf(await collect(run()))).toBe(GRANTED);
  expect(typesOf(await collect(await run()))).toBe(GRANTED);
  expect(asked).toBe(3);
  await expect(createClient().run({ ...options, scenario: 'nope' })).rejects.toThrow('nope');
});
