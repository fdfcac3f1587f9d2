import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allExamplesOf, examplesOf } from './examples.js';
import { wordsOf } from './words.js';

const tested = (source, options) =>
  wordsOf(source, options).flatMap(({ text, pattern }) => (pattern === undefined ? [] : text));

test.each([
  ['case $c in "make publish"*|*.pem) exit 2;; esac', ['make publish', '.pem']],
  ['PROTECTED=(main release)', ['main', 'release']],
  ['for dir in vendor/ dist/; do', ['vendor/', 'dist/']],
  ['grep -q FAILED <<<"$out"', ['FAILED']],
  ['[ "$name" != "DESIGN.md" ] && exit 0', ['DESIGN.md']],
  ['if cmd.startswith("kubectl delete") or "--all" in cmd:', ['kubectl delete', '--all']],
  ['    (r"drop\\s+(table|schema)", "Drops data"),', ['drop table', 'drop schema']],
  ['    ".tex": "compile it",', ['.tex']],
  ["  { id: 'no-sudo', regex: /\\bsudo\\s/, reason: 'No sudo' },", ['sudo x']],
  [`[ -n "$(git diff --cached -- '*.java')" ]`, ['.java']],
  [`python3 -c "import sys; sys.exit('drop db' in sys.stdin.read())"`, ['drop db']],
  ['  "npm publish"*|"yarn publish"*) decide ask "It needs a human" ;;', ['npm publish', 'yarn publish']],
  ['case $branch in main|release/*) exit 2;; esac', ['main', 'release/']],
  ["  'chmod\\s+777@@world-writable'", ['chmod 777']],
  ['out = subprocess.run(["git", "diff", "--name-only"])', []],
  ['for skip in SKIP_DIRS:', []],
  ['HIDDEN = [".env.*", "*.pem"]', ['.env.local', '.pem']],
  ['echo "Use yarn instead" >&2', []],
  ['# if "secret" in text:', []],
])('the words that %s tests for', (line, words) => {
  expect(tested(line)).toEqual(words);
});

test.each([
  ['make publish\r\n# a remark\r\nhelm uninstall\r\n'],
  ['deny:\n  - make publish\n  - "helm uninstall"\n'],
  ['{\n  "deny": [\n    "make publish",\n    "helm uninstall"\n  ]\n}\n'],
  ['{"deny": ["make publish", "helm uninstall"]}'],
  ['- name: Publishing\n  pattern: make publish\n- name: "Removal"\n  pattern: helm uninstall\n'],
  ['{"re": "make publish", "why": "Loses work"},\n{"re": "helm uninstall", "action": "refuse"}'],
  ['deny = ["make publish", "helm uninstall"]\n'],
])('the entries of the list %j', (text) => {
  expect(tested(text, { isList: true })).toEqual(['make publish', 'helm uninstall']);
});

test('a regex that is written over several lines is one', () => {
  const source =
    "re.compile(\n    r'^git add ('  # All of it.\n    r'--all|'\n    r'\\.)',\n)\nif 'frob' in x:";
  expect(wordsOf(source, { isShell: false }).map(({ line, text }) => `${line} ${text}`)).toEqual([
    '2 git add --all',
    '2 git add .',
    '6 frob',
  ]);
});

test('each word of any text stands on one of its lines, and is text that an input can hold', () => {
  const piece = fc.constantFrom(
    '"',
    "'",
    '/',
    '\\',
    '(',
    ')',
    '[',
    ']',
    '|',
    '*',
    ' in ',
    '==',
    '=~ ',
    'rm',
    ' ',
    '\n',
    '{9}',
    'é',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), fc.boolean(), (pieces, isList) => {
      const source = pieces.join('');
      for (const { text, line } of wordsOf(source, { isList })) {
        expect(text).toMatch(/^[\n -~]{2,140}$/);
        expect(source.split('\n')[line - 1]?.trim()).toBeTruthy();
      }
    }),
  );
});

test("an example of a regex is one of the regex's matches", () => {
  const atom = fc.constantFrom(
    'rm',
    '-rf',
    '\\s+',
    '\\s*',
    '\\.',
    '[a-z]{3}',
    '\\d+',
    '(a|bc)',
    '(?:x|y)?',
    '.*',
    '[^ ]+',
    '\\w',
  );
  fc.assert(
    fc.property(fc.array(atom, { minLength: 1, maxLength: 6 }), (atoms) => {
      for (const example of examplesOf(atoms.join(''))) expect(example).toMatch(new RegExp(atoms.join('')));
    }),
  );
});

test('some example of a regex misses it once an optional part, a repeat or a member is taken away', () => {
  const pairs = [
    ['(sudo )?', ''],
    ['s?', ''],
    [' +', ' '],
    ['[xyz]', '[xy]'],
    ['(-f|-r)', '-f'],
    [' .*-', ' -'],
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pairs), { minLength: 1, maxLength: 3 }),
      fc.nat(),
      (parts, pick) => {
        const regex = (narrowed) =>
          `^go${parts.map((pair, at) => pair[Number(at === narrowed)]).join('_')}end$`;
        const examples = allExamplesOf(regex(-1)).filter((text) => new RegExp(regex(-1)).test(text));
        expect(examples.filter((text) => !new RegExp(regex(pick % parts.length)).test(text))).not.toEqual([]);
      },
    ),
  );
});
