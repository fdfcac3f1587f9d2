import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shrink } from './shrink.js';

const withNeeded = fc
  .uniqueArray(fc.nat(), { maxLength: 60 })
  .chain((all) => fc.tuple(fc.constant(all), fc.subarray(all)));

test('it keeps just the needed items, in their order', () =>
  fc.assert(
    fc.asyncProperty(withNeeded, async ([all, needed]) => {
      const holds = async (items) => needed.every((item) => items.includes(item));
      expect(await shrink(all, holds)).toEqual({ items: needed, isLeast: true });
    }),
  ));

test('out of tries, it says so, and what it gives still holds', () =>
  fc.assert(
    fc.asyncProperty(withNeeded, fc.nat(10), async ([all, needed], tries) => {
      let calls = 0;
      const holds = async (items) => ++calls > 0 && needed.every((item) => items.includes(item));
      const { items, isLeast } = await shrink(all, holds, tries);
      expect(calls).toBeLessThanOrEqual(tries);
      expect(items.filter((item) => isLeast || needed.includes(item))).toEqual(needed);
    }),
  ));
