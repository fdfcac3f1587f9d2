import { expect, test } from 'vitest';
import { compare } from './compare.js';
import { seededRandom } from './statistics.js';

function shareWithVerdict(evals, shift) {
  const random = seededRandom(7);
  const arm = (name, by) => ({
    name,
    measures: Array.from({ length: 10 }, () => ({
      ok: random() < 0.5,
      cost: random() + by,
      calls: Math.floor(random() * 4),
    })),
  });
  const verdicts = Array.from({ length: evals }, () =>
    compare([arm('a', 0), arm('b', shift), arm('c', 0)], 10).comparisons.some(
      ({ verdict }) => verdict !== 'no-signal',
    ),
  );
  return verdicts.filter(Boolean).length / evals;
}

test('with identical arms at most 5% of evals give a verdict, and with a large difference most do', () => {
  expect(shareWithVerdict(400, 0)).toBeLessThanOrEqual(0.05);
  expect(shareWithVerdict(20, 0.8)).toBeGreaterThan(0.9);
});
