import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project } from '../testing/project.js';
import { discover } from './discover.js';
import { loadCase } from './load-case.js';
import { withRows, withValues } from './table-edit.js';
import { readTable } from './table-reader.js';
import { rowsIn } from './table.js';

const rows = (text) => rowsIn(readTable(text, 'cases.yaml').entries, 'cases.yaml');
const values = (text) => rows(text).map(({ row, broken }) => row?.document.value ?? broken.message);

// What is wrong with each broken case of a table.
function errorsIn(text) {
  const root = project({ '.harness-evals/golden/h/cases.yaml': text });
  return discover(root)[0].cases.flatMap((entry) => {
    try {
      loadCase(root, entry);
      return [];
    } catch (error) {
      return error.message.replace('.harness-evals/golden/h/cases.yaml:', '');
    }
  });
}

const listing = (item) => `- decision: none\n  bash:\n    - ls\n    - ${item}\n    - pwd\n`;

test.each([
  ['git commit -m "fix: typo"', '": " in this text'],
  ['echo a:', '": " in this text'],
  ['echo a # b', '" #" in this text'],
  ['echo a\t#b', '" #" in this text'],
  ['true', 'a bare true for a boolean'],
  ['no', 'a bare no'],
  ['Yes', 'a bare Yes'],
  ['~', 'a bare ~'],
  ['null', 'no value at all'],
  ['404', 'a bare 404 for a number'],
  ['#!/bin/sh', 'no value here'],
  ['! grep x', 'for a tag'],
  ['&>/dev/null ls', 'for an anchor'],
  ['*.txt', 'for an alias'],
  ['[ -f x ]', 'square brackets'],
  ['{ ls }', 'in braces'],
  ['git push\n      - git pull', 'joins this line with the next'],
  ['ls', 'line 3 has the same input'],
])('the item %j breaks itself alone', (item, cause) => {
  expect(errorsIn(listing(item))).toEqual([expect.stringMatching(/^4: /)]);
  expect(errorsIn(listing(item))[0]).toContain(cause);
});

test.each([
  ['- decision: none\n  bash: git commit -m "fix: typo"\n', '2: YAML takes the ": "'],
  ['- decision: none\n  bash: [ -f x ]\n', '2: YAML takes a command in square brackets'],
  ['- decision: none\n  bash: [cut -d, -f1 x]\n', '2: in square brackets'],
  ['- decision: none\n  bash: |\n    - ls\n    - pwd\n', '2: after "|" or ">"'],
  ['- decision: none\n\tbash: ls\n', '2: a tab cannot indent'],
  ['- decision: none\n  bash: ls\n  bash: pwd\n', '3: the key "bash" is given twice'],
  ['- decision: none\n  model_sees: ~\n', '2: YAML takes a bare ~'],
  ['- decision: none\n  model_sees:\n', '2: there is no value here'],
  ['- decision: none\n  model_sees: ~see #12\n', '2: YAML takes the " #"'],
  ['- decision: none\n  model_sees: "~\\bword"\n', '2: in double quotes, YAML takes \\b'],
  ['- decision: none\n  model_sees: "~a\\.b"\n', '2: in double quotes, YAML takes a backslash'],
  ['- decision: none\n  model_sees: [a, 5]\n', '2: YAML takes a bare 5'],
  ['- decision: none\n  files: {a: no}\n', '2: some readers of YAML take a bare no'],
  ['- decision: none\n  env: {A: 1}\n', '2: YAML takes a bare 1 for a number'],
  ['- decision: none\n  input: {mode: 0755}\n', '2: YAML takes 0755 for the number 755'],
  ['- decision: none\n  bsh: ls\n', '2: unknown key "bsh". Did you mean "bash"?'],
  ['- bash: ls\n  model_sees: x\n', '1: the key "exit_code" is required where no "decision" is stated'],
  ['- bash: ls\n  decision: null\n', '1: the key "exit_code" is required'],
  ['- decision: none\n  bash: []\n', '2: bash is an empty list'],
  ['- decision: none\n  tool: [Read]\n  file: [a]\n', '2: only one of file and tool can be a list'],
  ['- decision: none\n  input: {}\n  bash: ls\n', '3: "input" is the whole input'],
  ['- decision: none\n  state: gone\n', '2: there is no state "gone"'],
  ['- {name: a, decision: none}\n- {name: a, exit_code: 0}\n', '2: the case at line 1 is named "a" too'],
  ['- decision: none\n---\n- decision: block\n', '2: a second YAML document'],
  ['decision: none\n', '1: must be a list'],
  ['- git push\n', '1: an entry must hold keys and values'],
  ['- &a [*a]\n', '1: YAML takes a word that starts with "*"'],
])('%j is refused at its line', (text, message) => {
  expect(errorsIn(text).map((error) => error.slice(0, message.length))).toEqual([message]);
});

test('aliases and merges work however often they are used, and are bounded', () => {
  const many = `- &usual {decision: block, bash: a0}\n${Array.from({ length: 500 }, (_, n) => `- {<<: *usual, bash: b${n}}\n`).join('')}`;
  expect(values(many).at(-1)).toEqual({ decision: 'block', bash: 'b499' });
  const levels = Array.from({ length: 12 }, (_, n) => `    l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]\n`);
  expect(errorsIn(`- decision: none\n  input:\n    l0: &l0 x\n${levels.join('')}`)).toEqual([
    expect.stringContaining('larger than the limit of 32 MiB'),
  ]);
});

test.each(['\r\n', '\r'])('lines may end in %j', (end) => {
  const text = '# About.\n- decision: none\n  bash: |\n    a\n    b\n';
  expect(values(text.replaceAll('\n', end))).toEqual([{ decision: 'none', bash: 'a\nb\n' }]);
});

test('a comment is fine wherever it cannot be part of a command', () => {
  const text = `# all\n- decision: none # why\n  model_sees: ~x # note\n  bash:\n    # above\n    - 'a # b' # beside\n    - a#b\n`;
  expect(values(text)).toEqual(
    ['a # b', 'a#b'].map((bash) => ({ decision: 'none', model_sees: '~x', bash })),
  );
});

const TEXT = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc
    .array(
      fc.constantFrom(
        ': ',
        ' #',
        '\n',
        '"',
        "'",
        '~',
        'no',
        'true',
        '- ',
        '[',
        '*',
        '!',
        '\\b',
        ' ',
        'a',
        '1',
      ),
      { maxLength: 5 },
    )
    .map((parts) => parts.join('')),
);
const COMMANDS = fc.uniqueArray(TEXT, { minLength: 1, maxLength: 5 });

test('any text that is written to a table comes back as it was, under a name that no order changes', () => {
  const start = fc.constantFrom(
    '',
    '# only a comment',
    '  - {decision: ask}\r\n',
    '[{decision: ask}]\n',
    '[]',
  );
  fc.assert(
    fc.property(start, COMMANDS, (before, bash) => {
      const written = (list) => withRows(before, 'cases.yaml', [{ decision: 'none', bash: list }]);
      expect(values(written(bash))).toEqual([
        ...values(before),
        ...bash.map((each) => ({ decision: 'none', bash: each })),
      ]);
      const names = (list) =>
        rows(written(list))
          .map(({ name }) => name)
          .toSorted();
      expect(names(bash.toReversed())).toEqual(names(bash));
    }),
    { seed: 1, numRuns: 500 },
  );
});

describe('changing values', () => {
  const edit = (text, change) =>
    withValues(
      text,
      'cases.yaml',
      new Map(
        rows(text).flatMap(({ name, row }) => {
          const now = change(row.document.value);
          return now ? [[name, now]] : [];
        }),
      ),
    );
  const TABLE = `# Head.
- decision: block   # why
  model_sees: 'old' # text
  bash:
    # first
    - a
    - 'b' # second

# Next.
- {decision: none, bash: [c, d, e]}
`;

  test('touches only the value where a whole entry changes', () => {
    expect(edit(TABLE, (row) => row.model_sees && { ...row, model_sees: "it's" })).toBe(
      TABLE.replace("'old'", "'it''s'"),
    );
  });

  test('splits an entry where its cases come to differ, and each item keeps its comments', () => {
    expect(edit(TABLE, (row) => ['a', 'd'].includes(row.bash) && { ...row, decision: 'ask' })).toBe(`# Head.
- decision: block   # why
  model_sees: 'old' # text
  bash:
    - 'b' # second
- decision: ask   # why
  model_sees: 'old' # text
  bash:
    # first
    - a

# Next.
- {decision: none, bash: [c, e]}
- {decision: ask, bash: [d]}
`);
  });

  test('refuses to change a value that another case takes by an alias', () => {
    const text =
      '- {bash: a, decision: block, model_sees: &m old}\n- {bash: b, decision: block, model_sees: *m}\n';
    expect(edit(text, (row) => row.bash === 'a' && { ...row, model_sees: 'new' })).toBeUndefined();
    expect(edit(text, (row) => row.bash === 'b' && { ...row, model_sees: 'new' })).toBe(
      text.replace('*m', '"new"'),
    );
  });

  test('gives each case its new keys, in any layout', () => {
    const layouts = [
      TABLE,
      TABLE.replaceAll('\n', '\r\n'),
      TABLE.trimEnd(),
      '-\n  bash:\n  - a\n  - |\n    b\n  model_sees:\n  - x\n  - y\n  decision: block',
      '- model_sees: |\n    x\n  decision: block\n  files:\n    f: x\n  bash: [\n    a,\n    b,\n   ]\n',
      '[{"decision": "block", "bash": ["a", "b"]},\n {"decision": "none", "bash": "c"}]',
    ];
    const change = fc.option(
      fc.record(
        {
          model_sees: fc.oneof(TEXT, COMMANDS),
          exit_code: fc.nat(3),
          decision: fc.constantFrom('ask', undefined),
        },
        { requiredKeys: [] },
      ),
      { freq: 3 },
    );
    fc.assert(
      fc.property(
        fc.constantFrom(...layouts),
        fc.array(change, { minLength: 5, maxLength: 5 }),
        (text, changes) => {
          const wanted = values(text).map((row, index) =>
            JSON.parse(JSON.stringify({ ...row, ...changes[index] })),
          );
          const edited = edit(text, (row) => wanted.find(({ bash }) => bash === row.bash));
          expect(values(edited).toSorted((a, b) => (a.bash < b.bash ? -1 : 1))).toEqual(wanted);
          expect(new Set(edited.match(/# (?:Head|first|second|Next)/g))).toEqual(
            new Set(text.match(/# (?:Head|first|second|Next)/g)),
          );
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});
