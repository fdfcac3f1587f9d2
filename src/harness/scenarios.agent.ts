import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { project, registering, resultFiles, under } from '../testing/project.js';

const model = [{ tool: 'Bash', input: { command: 'uname -n > host' } }, { text: 'done' }];
const scenarios = (specs) =>
  project(
    under(
      '.harness-evals/scenarios',
      Object.fromEntries(Object.entries(specs).map(([name, spec]) => [`${name}/scenario.json`, spec])),
    ),
  );

test('scenarios run confined, say what they missed, and write G2 results', async () => {
  const root = scenarios({
    good: {
      model,
      expect: { files: { host: 'hookgold' }, output: 'done', tool_calls: [{ name: 'Bash', isError: false }] },
    },
    missed: {
      model,
      expect: { hooks: [{ decision: 'block' }], model_sees: '~nowhere to be seen', files: { host: false } },
    },
    idle: { model, settings: registering('UserPromptSubmit', 'exit 2'), expect: { files: { host: false } } },
    denied: {
      model,
      settings: registering('PreToolUse', 'exit 2'),
      expect: { hooks: [{ decision: 'deny' }] },
    },
    dropped: {
      model,
      settings: registering('PreToolUse', 'exit 2', { timeout: '5' }),
      expect: { output: 'done' },
    },
    unstarted: { model, settings: registering('PreToolUse', 'bash gone.sh'), expect: { output: 'done' } },
    hollow: { model, expect: {} },
    escapes: { model, sandbox: false, expect: { output: 'done' } },
    borrows: { model, plugin: '/usr', expect: { output: 'done' } },
  });
  const { exitCode, stdout } = await hookgold(root, ['scenario']);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('rerun       hookgold scenario missed')]);
  const results = resultFiles(root).map((file) => ({ file, ...JSON.parse(readFileSync(file, 'utf8')) }));
  expect(results.find(({ hook }) => hook === 'good')).toMatchObject({
    file: expect.stringMatching(/-good-scenario.json$/),
    tier: 'scenario',
    pass_rate: 1,
    confined: true,
  });
  expect(
    Object.fromEntries(
      results.map(({ hook, cases: [{ status, failures = [] }] }) => [
        hook,
        [status, ...failures.map(({ check }) => check)].join(),
      ]),
    ),
  ).toEqual({
    good: 'pass',
    missed: 'fail,model_sees,files,hooks',
    idle: 'fail,turns',
    denied: 'pass',
    dropped: expect.stringMatching(/^fail,handler/),
    unstarted: 'fail,handler',
    hollow: 'error,case',
    escapes: 'error,case',
    borrows: 'error,case',
  });
});

test('without the agent, or the named scenario, it cannot run', async () => {
  const root = scenarios({ good: { model, expect: { output: 'done' } } });
  expect(await hookgold(root, ['scenario', 'god'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "good"'),
  });
  const { exitCode, stderr } = await hookgold(root, ['scenario'], {
    env: { HOOKGOLD_CLAUDE: '', PATH: project() },
  });
  expect([exitCode, stderr, resultFiles(root)]).toEqual([
    2,
    expect.stringContaining('npm install -g @anthropic-ai/claude-code'),
    [],
  ]);
});
