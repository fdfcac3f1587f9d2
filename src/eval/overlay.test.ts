import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { ownEvals, project } from '../testing/project.js';
import {
  firstTurnParallelism,
  higherIsBetter20Pct,
  lowerIsBetter20Pct,
  turnsToCompletion,
  uniqueFilesEdited,
} from './metrics.js';
import { checkFixtures, withOverlaySpec } from './overlay.js';

const fixture = {
  id: 'a',
  overlayPath: 'o.md',
  model: 'm',
  trials: 1,
  userPrompt: 'go',
  setupWorkspace() {},
  metric: () => 1,
  pass: () => true,
};

test('the metrics count what they say', () => {
  const call = (name, file_path, messageId) => ({ name, input: { file_path }, messageId });
  const toolCalls = [
    call('Read', 'c', 'm1'),
    call('Edit', '/project/a', 'm1'),
    call('Write', './x/../a', 'm2'),
    call('MultiEdit', 'b', 'm2'),
    call('Bash', '', 'm2'),
  ];
  const trace = { toolCalls, stdout: '{"type": "result", "num_turns": 6}' };
  expect([uniqueFilesEdited, firstTurnParallelism, turnsToCompletion].map((metric) => metric(trace))).toEqual(
    [2, 2, 6],
  );
  expect(firstTurnParallelism({ toolCalls: [] })).toBe(0);
  expect(turnsToCompletion({ stdout: `${trace.stdout}\n${trace.stdout}` })).toBe(12);
});

test.each([
  [[8], [10], true, false],
  [[8.1], [10], false, false],
  [[3.6], [3], false, true],
  [[0], [0], false, false],
  [[1], [0], false, true],
  [[], [1], false, false],
])('%j against %j is lower: %s, higher: %s', (overlay, off, lower, higher) => {
  expect([lowerIsBetter20Pct({ overlay, off }), higherIsBetter20Pct({ overlay, off })]).toEqual([
    lower,
    higher,
  ]);
});

test.each([
  [{}, 'two overlay fixtures have the id a'],
  [{ id: '../b' }, 'id must be letters'],
  [{ id: 'b', trials: 2.5 }, 'trials must be a whole number'],
  [{ id: 'b', overlayPath: '../o.md' }, 'inside the repository'],
  [{ id: 'b', overlayPath: 'gone.md' }, 'is missing'],
])('a second fixture with %j is refused', (change, message) => {
  expect(() => checkFixtures([fixture, { ...fixture, ...change }], project({ 'o.md': '' }))).toThrow(message);
});

test('the predicate says which way is better, whatever the label, and must answer at once', async () => {
  const lowerIsBetter = (change) =>
    withOverlaySpec({ ...fixture, ...change }, project({ 'o.md': '' }), async (spec) => spec.lowerIsBetter);
  expect(await lowerIsBetter({ pass: lowerIsBetter20Pct, direction: 'fewer calls' })).toEqual(['metric']);
  expect(await lowerIsBetter({ pass: higherIsBetter20Pct, direction: 'lower latency' })).toEqual([]);
  await expect(lowerIsBetter({ pass: async () => false })).rejects.toThrow('must return true or false');
});

test('the five fixtures that we ship load and run', async () => {
  const ids = ['dedicated-tools', 'trivial-effort', 'all-means-all', 'fan-out-toy', 'fan-out-audit'];
  const { stdout } = await hookgold(ownEvals(), ['eval', ...ids], { env: { USE_MOCK_HARNESS: '1' } });
  expect(
    stdout.match(/20Pct \(\w+ is better\): does not hold; significance: no-signal.*\nSCRIPTED/g),
  ).toHaveLength(5);
});
