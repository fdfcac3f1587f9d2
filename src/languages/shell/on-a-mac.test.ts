import { expect, test } from 'vitest';
import { withoutUncalled } from './called.js';
import { lackedOnAMac, withEmptyArraysUnset } from './on-a-mac.js';

const lacks = (source) => lackedOnAMac(withoutUncalled([source], '')[0], source).map(({ name }) => name);

test.each([
  [
    'grep-p',
    `x=$(echo "$a" | grep -oP 'a\\K.' || true)`,
    `x=$(grep -oP 'a' f 2>/dev/null || grep -oE 'a' f)`,
  ],
  ['grep-p', `grep -q -P a f && exit 2`, `grep -q 'a -P b' f; grep -e -P`],
  ['sed-i', `sed -i 's/a/b/' f`, `sed -i.bak 's/a/b/' f`],
  [
    'sed-i',
    `sed -i -e 's/a/b/' f`,
    `if [[ $OSTYPE == darwin* ]]; then sed -i '' s/a/b/ f; else sed -i s/a/b/ f; fi`,
  ],
  ['sed-escape', `sed -E 's/^\\s*//'`, `sed -E 's/^[[:space:]]*\\+//'`],
  ['sed-escape', `sed 's/a\\+//'`, `sed 's/\\\\s//'`],
  [
    'date-d',
    `date -u -d '1 day ago' +%s || echo 0`,
    `date -d "$t" +%s 2>/dev/null || date -j -f %F "$t" +%s`,
  ],
  ['date-fraction', 'date +%s%3N', 'date +%s'],
  ['stat-c', 'stat -c %Y f', 'stat -c %Y f 2>/dev/null || stat -f %m f'],
  ['timeout', 'timeout 5 lint', 'if command -v timeout >/dev/null; then timeout 5 lint; else lint; fi'],
  ['timeout', `bash -c 'timeout 5 lint'`, 'echo "timeout 5"; timeout=5'],
  ['md5sum', 'echo a | md5sum', 'echo a | md5sum 2>/dev/null || echo a | md5'],
  ['tac', 'last() { tac f; }; main() { last; }; main', 'last() { tac f; }; main() { last; }'],
  ['regex-escape', `re='^git\\s'; [[ $a =~ $re ]]`, `re='^git[[:space:]]'; [[ $a =~ $re ]]`],
])('%s: %s', (name, wrong, right) => {
  expect([lacks(wrong), lacks(right)]).toEqual([[name], []]);
});

test('only a bare expansion of a whole array ends an older bash', () => {
  expect(withEmptyArraysUnset('f "${a[@]}" ${#a[@]} "${a[@]:-}" "${a[0]}" "$@"')).toBe(
    'f "${a[@]?unbound variable}" ${#a[@]} "${a[@]:-}" "${a[0]}" "$@"',
  );
});
