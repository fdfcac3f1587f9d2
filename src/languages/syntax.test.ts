import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { faultsIn } from '../testing/mutants.js';
import { project, write } from '../testing/project.js';
import { edited, lineAt } from './edits.js';
import { syntax as javascript } from './javascript/syntax.js';
import { syntax as python } from './python/syntax.js';
import { syntax as shell } from './shell/syntax.js';

test.each([
  ['sys.exit(2)', ['sys.exit(0)', 'sys.exit(1)', 'pass']],
  ['if a and b: pass', ['if not (a and b): pass', 'if a or b: pass']],
  ['BAD = ["a", "b"]', ['BAD = ["b"]', 'BAD = ["a"]']],
  ['BAD = r"rm|dd"', ['BAD = r"dd"', 'BAD = r"rm"']],
  ['x = {"decision": "block"}', ['x = {"decision": "approve"}']],
  ['"""if a or b: sys.exit(2)"""  # sys.exit(2)', []],
])('the faults in the Python %s', (source, faults) => {
  expect(new Set(faultsIn(python, source, 'g.py'))).toEqual(new Set(faults));
});

test.each([
  ['process.exit(2);', ['process.exit(0);', 'process.exit(1);', ';']],
  ['if (a && b) {}', ['if (!(a && b)) {}', 'if (a || b) {}']],
  ["const bad: string[] = ['a', 'b'];", ["const bad: string[] = ['b'];", "const bad: string[] = ['a'];"]],
  ['const bad = /rm|dd/;', ['const bad = /dd/;', 'const bad = /rm/;']],
  ["const x = { permissionDecision: 'deny' };", ["const x = { permissionDecision: 'allow' };"]],
  ["type Decision = 'deny' | 'ask'; // process.exit(2)", []],
])('the faults in the TypeScript %s', (source, faults) => {
  expect(new Set(faultsIn(javascript, source, 'g.ts'))).toEqual(new Set(faults));
});

const block = fc.letrec((tie) => ({
  block: fc.array(
    fc.oneof({ maxDepth: 2 }, fc.constant('say'), fc.tuple(fc.boolean(), tie('block'), tie('block'))),
    { minLength: 1, maxLength: 3 },
  ),
})).block;

test.each([
  ['sh', shell, 'echo N', (is) => [`if ${is}; then`, 'else', 'fi']],
  ['python3', python, 'print(N)', (is) => [`if ${Number(is)}:`, 'else:', '']],
  ['node', javascript, 'console.log(N)', (is) => [`if (${is}) {`, '} else {', '}']],
])('under %s, a statement leaves its mark exactly when it runs', (program, syntax, say, branch) => {
  const linesOf = (items, indent) =>
    items.flatMap((item) => {
      if (item === 'say') return indent + say;
      const [start, middle, end] = branch(item[0]).map((text) => indent + text);
      return [start, ...linesOf(item[1], `${indent}  `), middle, ...linesOf(item[2], `${indent}  `), end];
    });
  fc.assert(
    fc.property(block, (items) => {
      const lines = linesOf(items, '').map((line, index) => line.replace('N', index + 1));
      const source = `${lines.join('\n')}\n`;
      const [root, tree] = [project(), syntax.read(source, 'g.js')];
      write(root, { g: edited(source, tree.probes(`${root}/0.`)) });
      const { stdout } = execaSync(program, [join(root, 'g')]);
      const marked = readdirSync(root)
        .filter((name) => name !== 'g' && readFileSync(join(root, name)).length === 0)
        .map((name) => lineAt(source, tree.statements[name.slice(2)].start))
        .filter((line) => !lines[line - 1].includes('if '));
      expect(marked.toSorted((a, b) => a - b).join('\n')).toBe(stdout);
    }),
    { numRuns: 6 },
  );
});

test.each([
  'with (\n    open("a") as a,\n    open("b") as b,\n):\n    pass\nx = 1\n',
  'with (root / ")").open() as a, f(b):\n    pass\nx = 1\n',
  'match x:\n    case str() | [int(), 1]:\n        pass\n',
  'def first[T](items: list[T]) -> T:\n    return items[0]\n',
  'class Box[T: (int, str), *Ts, **P]:\n    pass\n',
  'type Pair[T = int] = tuple[T, T]\n',
  'try:\n    pass\nexcept* OSError:\n    pass\n',
])('newer Python parses: %j', async (source) => {
  expect(await python.parse([{ source }])).toEqual([true]);
});
