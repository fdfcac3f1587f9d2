import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printable, printableJson, shellWord } from './safe-text.js';

const hostile = fc
  .array(
    fc.constantFrom(
      'a',
      'é',
      ' ',
      "'",
      '"',
      '$(echo x)',
      '`',
      '\\',
      '\n',
      '\r',
      '\u001B[2J',
      '\u009B',
      '\u202E',
      '::',
      '##[',
      '*',
      '~',
      '!',
      '=',
    ),
  )
  .map((pieces) => pieces.join(''));

test('printed text holds nothing that a terminal or a CI runner acts on', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(printable(text)).not.toMatch(/[\p{Cc}\u202E]|^\s*::|##\[/u);
      expect(printableJson(text)).not.toMatch(/[\p{Cc}\u202E]|##\[/u);
      expect(JSON.parse(printableJson(text))).toBe(text);
    }),
    { numRuns: 500 },
  );
});

test('a shell reads a quoted word back as it was', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      expect(execFileSync('bash', ['--norc', '-c', `printf '<%s>' ${shellWord(text)}`]).toString()).toBe(
        `<${text}>`,
      );
    }),
  );
});
