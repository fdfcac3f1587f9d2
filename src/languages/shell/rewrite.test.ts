import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withFolder, withQuoted } from './rewrite.js';

const wordsOf = (line, TOP) => execaSync('/bin/sh', ['-c', `printf '<%s>' ${line}`], { env: { TOP } }).stdout;

test('a quoted line gives the same words with a space in the folder as the old one did without', () => {
  const word = fc.constantFrom(
    '$TOP/a',
    '${TOP}/a',
    '"$TOP"/a',
    '"$TOP/a b"',
    "'$TOP'",
    '\\$TOP',
    '--x=$TOP',
    '${TOP:-.}/a',
    '$(echo "$TOP")/a',
    'a',
  );
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      const line = words.join(' ');
      expect(wordsOf(withQuoted(line, /TOP/), '/x y')).toBe(wordsOf(line, '/x_y').replaceAll('_', ' '));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  ['./h/a.sh --x', '"$TOP"/h/a.sh --x'],
  ['bash "h/a.sh" && echo h/a.shx', 'bash "$TOP/h/a.sh" && echo h/a.shx'],
  ["[ -f h/a.sh ] && sh 'h/a.sh'", `[ -f "$TOP"/h/a.sh ] && sh "$TOP"/'h/a.sh'`],
  ['sh $PWD/h/a.sh', 'sh "$TOP"/h/a.sh'],
  ['sh -c "sh h/a.sh x"', 'sh -c "sh h/a.sh x"'],
  ['sh other/h/a.sh', 'sh other/h/a.sh'],
])('%s starts at the folder as %s', (line, mended) => {
  expect(withFolder(line, 'h/a.sh', '"$TOP"')).toBe(mended);
});
