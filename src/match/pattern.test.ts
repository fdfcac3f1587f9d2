import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePattern, foreignSyntaxHint } from './pattern.js';
import { matchText } from './text.js';

const exactText = fc.string({ unit: 'grapheme' }).filter((text) => !text.startsWith('~'));
const newlines = fc.nat(3).map((count) => '\n'.repeat(count));

test('exact text ignores trailing newlines on both sides, and nothing else', async () => {
  await fc.assert(
    fc.asyncProperty(exactText, newlines, newlines, async (text, a, b) => {
      const pattern = await compilePattern(text + a);
      expect(await pattern.test(text + b)).toBe(true);
      expect(await pattern.test(`${text} ${b}`)).toBe(false);
      expect(await pattern.test(`x${text}`)).toBe(false);
    }),
  );
});

test.each([
  ['~\\d+', '\\d'],
  ['~(?i)ok', '(?i)'],
  ['~(?:a|b)', '(?:'],
  ['~a(?!b)', '(?!'],
  ['~[\\w.]+', '[\\w.]'],
])('%s is explained', async (source, piece) => {
  expect(foreignSyntaxHint(await compilePattern(source))).toContain(`grep -E lacks ${piece};`);
});

test.each(['~\\\\d', '~\\(?a', '~\\w+\\s', '\\d'])('%s needs no explanation', async (source) => {
  expect(foreignSyntaxHint(await compilePattern(source))).toBeUndefined();
});

test('a difference far into a long text is still in the stored failure', async () => {
  const same = 'line\n'.repeat(5000);
  const [failure] = await matchText(
    'stdout_pattern',
    await compilePattern(`${same}old`),
    Buffer.from(`${same}new`),
  );
  expect(failure).toMatchObject({
    expected: expect.stringMatching(/old$/),
    actual: expect.stringMatching(/new$/),
  });
});
