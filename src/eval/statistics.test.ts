import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from './compare.js';
import { fisher, holm, permutation, studentInterval, wilsonInterval } from './statistics.js';

const hits = (count, n) => Array.from({ length: n }, (_, index) => Number(index < count));
const rounded = (values, digits) => values.map((value) => Number(value.toFixed(digits)));

test("Fisher's test gives the known values", () => {
  expect(fisher(hits(7, 10), hits(1, 10))).toBeCloseTo(0.0198, 4);
  // The lady tasting tea: 2 of 70 tables, and 34 of 70.
  expect([fisher(hits(4, 4), hits(0, 4)), fisher(hits(3, 4), hits(1, 4))]).toEqual([
    expect.closeTo(2 / 70, 9),
    expect.closeTo(34 / 70, 9),
  ]);
});

test('the intervals give the known values', () => {
  // The usual worked examples of the score method.
  expect(rounded([...wilsonInterval(81, 263), ...wilsonInterval(0, 20)], 4)).toEqual([
    0.2553, 0.3662, 0, 0.1611,
  ]);
  // Student's t at 97.5%, by degrees of freedom. One 1 among zeros has a standard error of 1/n.
  const t = (freedom) => studentInterval(hits(1, freedom + 1))[1] * (freedom + 1) - 1;
  expect(rounded([1, 2, 5, 9, 30].map(t), 3)).toEqual([12.706, 4.303, 2.571, 2.262, 2.042]);
});

test('the permutation test is close to the exact one', () => {
  expect(permutation([1, 2, 3, 4], [5, 6, 7, 8])).toBeCloseTo(2 / 70, 2);
  expect(permutation([0.1, 0.2], [0.2, 0.1])).toBe(1);
  expect(permutation(hits(7, 10), hits(1, 10))).toBeCloseTo(0.0198, 2);
});

test("Holm's correction steps down, keeps the order, and lies between p and Bonferroni's", () => {
  expect(rounded(holm([0.01, 0.04, 0.03, 0.005]), 6)).toEqual([0.03, 0.06, 0.06, 0.02]);
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true })), (values) => {
      const adjusted = holm(values);
      expect(
        values.filter((p, index) => !(adjusted[index] >= p && adjusted[index] <= p * values.length)),
      ).toEqual([]);
    }),
  );
});

test('a verdict has a direction, and needs half of the trials', () => {
  const arm = (name, value, length) => ({
    name,
    measures: Array.from({ length }, () => ({ up: value, down: value })),
  });
  const { comparisons } = compare([arm('base', 1, 10), arm('half', 2, 5), arm('fewer', 2, 4)], 10, ['down']);
  expect(comparisons.map(({ verdict }) => verdict)).toEqual(['better', 'worse', null, null]);
});
