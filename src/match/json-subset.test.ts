import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileJsonSubset } from './json-subset.js';
import { compilePattern } from './pattern.js';

const value = fc
  .jsonValue({ maxDepth: 3 })
  .map((json) => JSON.parse(JSON.stringify(json).replaceAll('~', '-')));
const contains = async (actual, expected) =>
  (await (await compileJsonSubset(expected, compilePattern))(Buffer.from(JSON.stringify(actual)))).length ===
  0;

test('a value contains itself, and an object any subset of its keys', async () => {
  await fc.assert(
    fc.asyncProperty(value, value, async (a, b) => {
      expect(await contains(a, a)).toBe(true);
      expect(await contains({ a, b }, { a })).toBe(true);
      expect(await contains({ a }, { a, b })).toBe(false);
      expect(await contains([a, b], [a])).toBe(false);
    }),
  );
});

test.each([
  [1, '1'],
  ['1', 1],
  [[], {}],
  [{}, []],
  [null, {}],
  [{}, { constructor: {} }],
])('%j does not contain %j', async (actual, expected) => {
  expect(await contains(actual, expected)).toBe(false);
});
