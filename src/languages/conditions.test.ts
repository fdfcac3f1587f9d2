import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project, write } from '../testing/project.js';
import { edited } from './edits.js';
import { syntax as javascript } from './javascript/syntax.js';
import { syntax as python } from './python/syntax.js';
import { syntax as shell } from './shell/syntax.js';

// Each gives a script that prints whether a test holds, from its parts and the words that join them.
const LANGUAGES = [
  [
    'bash',
    shell,
    (is) => `1 == ${is}`,
    ['&&', '||'],
    (all) => `set -e\nif [[ ${all} ]]; then echo 1; else echo 0; fi`,
  ],
  [
    'sh',
    shell,
    (is) => `[ 1 = ${is} ]`,
    ['&&', '||'],
    (all) => `set -e\nif ${all}; then echo 1; else echo 0; fi`,
  ],
  [
    'python3',
    python,
    (is) => `1 == ${is}`,
    ['and', 'or'],
    (all) => `if 0 == 1 == 1: pass\nelif ${all}: print(1)\nelse: print(0)`,
  ],
  [
    'node',
    javascript,
    (is) => `1 === ${is}`,
    ['&&', '||'],
    (all) => `let a = 0\n${all} ? (a = 1) : 0\nconsole.log(String(a))`,
  ],
];

test.each(LANGUAGES)(
  'under %s, a condition marks how it came out, and can be fixed',
  (program, syntax, part, joints, script) => {
    const parts = fc.array(fc.constantFrom(0, 1), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(parts, fc.constantFrom(0, 1), (values, isOr) => {
        const source = `${script(values.map(part).join(` ${joints[isOr]} `))}\n`;
        const tree = syntax.read(source, 'g.js');
        const conditions = tree.conditions().slice(-values.length);
        const run = (edits) => {
          const root = project();
          write(root, { g: edited(source, [...tree.probes(`${root}/0.`), ...edits(root)]) });
          const { stdout } = execaSync(program, [join(root, 'g')]);
          return [Number(stdout), readdirSync(root).filter((name) => name.startsWith('c'))];
        };
        const result = (all) => (isOr ? Math.max(...all) : Math.min(...all));
        const tested = values.slice(0, values.indexOf(isOr) + 1 || undefined);
        expect(run((root) => conditions.flatMap((each, at) => each.probes(`${root}/c${at}.`)))).toEqual([
          result(values),
          tested.map((value, at) => `c${at}.${value}`),
        ]);
        expect(run(() => conditions[0].fixed(!values[0]))[0]).toBe(
          result([1 - values[0], ...values.slice(1)]),
        );
      }),
      { numRuns: 12 },
    );
  },
);

test.each([
  [shell, 'f() { grep -q a; }\nwhile [[ $a ]]; do echo b && f && exit; done', ['grep -q a', 'f']],
  [
    python,
    'def f():\n  return not a and b.startswith("c")\nd = e or ""\nwhile d > 1: pass',
    ['a', 'b.startswith("c")'],
  ],
  [
    javascript,
    'const f = () => { return !a && b.test(c); };\nconst d = e || "";\nwhile (d > 1) {}',
    ['a', 'b.test(c)'],
  ],
])(
  'a default and the test of a loop are no conditions, and a named function is found (%#)',
  (syntax, source, texts) => {
    const tree = syntax.read(source, 'g.js');
    expect(tree.conditions().map(({ start, end }) => source.slice(start, end))).toEqual(texts);
    expect(tree.functions().map(({ name }) => name)).toEqual(['f']);
  },
);
