import fc from 'fast-check';
import { expect, test } from 'vitest';
import { droppedAlternatives } from '../alternatives.js';
import { faultsIn } from '../../testing/mutants.js';
import { syntax } from './syntax.js';

const faults = (source) => faultsIn(syntax, source, 'a.sh');

test.each([
  ['f() { exit 2; }', ['f() { exit 0; }', 'f() { exit 1; }', 'f() { :; }']],
  ['if a | b; then c; fi', ['if ! { a | b; }; then c; fi', 'if a | b; then :; fi']],
  ['a &&\n  b || c', ['a ||', '  b && c']],
  [
    '[[ -n $a && $b =~ ^(x|y) ]]',
    ['[[ -n $a || $b =~ ^(x|y) ]]', '[[ -n $a && $b =~ ^(y) ]]', '[[ -n $a && $b =~ ^(x) ]]'],
  ],
  ['case $a in x | y) b;; esac', ['case $a in y) b;; esac', 'case $a in x) b;; esac']],
  [
    `grep -E "é(a|$b)|[|]"`,
    [`grep -E "é($b)|[|]"`, `grep -E "é(a)|[|]"`, `grep -E "[|]"`, `grep -E "é(a|$b)"`],
  ],
  ['echo no >&2; echo yes', ['echo no ; echo yes', 'echo no >&2; echo yes >&2']],
  [`jq -n '{permissionDecision: "deny"}'`, [`jq -n '{permissionDecision: "allow"}'`]],
  ['cat <<E\n{"decision": "block"}\nE', ['{"decision": "approve"}']],
  [`grep 'a\\|\\(b\\|c\\)'`, [`grep 'a'`, `grep '\\(b\\|c\\)'`, `grep 'a\\|\\(b\\)'`, `grep 'a\\|\\(c\\)'`]],
  [`grep -E '(^| \\|| )(a|b)'`, [`grep -E '(^| \\|| )(a)'`]],
  ['[[ $a =~ (x|y)" |" ]]', ['[[ $a =~ (x)" |" ]]']],
  [`jq '.a | test("x|y")'`, [`jq '.a | test("x")'`, `jq '.a | test("y")'`]],
  ['[[ $a == @(x|y) ]]', ['[[ $a == @(x) ]]']],
  ['grep -e a -e b', ['grep  -e b', 'grep -e a ']],
  [
    'P=("a b" c); for p in x y; do :; done',
    ['P=(c); for p in x y; do :; done', 'P=("a b" c); for p in x; do :; done'],
  ],
  ['cat <<E >&2\nno\nE', [': <<E >&2', 'cat <<E ']],
  ['{ a; } >&2; exit $code', ['{ a; } ; exit $code', '{ a; } >&2; exit 0']],
  ['[ -n "$a" -o -n "$b" ]', ['[ -n "$a" -a -n "$b" ]']],
  [`jq -n --arg d deny '{decision: $d}'`, [`jq -n --arg d allow '{decision: $d}'`]],
])('%j has the mutants %j', (source, wanted) => {
  expect(faults(source)).toEqual(expect.arrayContaining(wanted));
});

test('comments, pipes in other languages and a last exit 0 are left alone', () => {
  expect(faults(`# exit 2 && (a|b)\nx=$(jq '.a|.b')\nexit 0`)).toEqual([':', 'x=$(:)', 'exit 2']);
});

test('dropping an alternative leaves a regex that matches no more than before', () => {
  const { regex } = fc.letrec((tie) => ({
    regex: fc.array(tie('branch'), { minLength: 1, maxLength: 3 }).map((branches) => branches.join('|')),
    branch: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', 'b', '[|(]', '\\|a', '\\('),
      tie('regex').map((inner) => `a(${String(inner)})`),
    ),
  }));
  fc.assert(
    fc.property(regex, fc.stringMatching(/^[ab|(]{0,4}$/), (source, text) => {
      const mutants = droppedAlternatives(source, 0).map(
        ({ start, end }) => source.slice(0, start) + source.slice(end),
      );
      // Each bar parts two alternatives, unless it is escaped or in brackets.
      const bars = source.replaceAll(/\\\||\[\|/g, '').split('|').length - 1;
      expect(mutants.length).toBeGreaterThanOrEqual(bars === 0 ? 0 : bars + 1);
      const matches = (pattern) => new RegExp(`^(?:${pattern})$`).test(text);
      expect(
        mutants.filter((mutant) => mutant.length >= source.length || (matches(mutant) && !matches(source))),
      ).toEqual([]);
    }),
    { numRuns: 300 },
  );
});
