import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GIT_TOP } from './command-line.js';
import { findScripts } from './scripts.js';

const variables = (name) => ({ PWD: '/p', [GIT_TOP]: '/top', HOME: '/h', DIR: '/d' })[name];
const started = (line) =>
  findScripts(line, variables).flatMap(({ path, role }) => (role === 'argument' ? [] : path));

test.each([
  ['./g.sh # was (./old.sh); ./older.sh', ['/p/g.sh']],
  ["cat <<'END'\n./quoted.sh\nEND\n./g.sh", ['/p/g.sh']],
  ['cat <<END\n$(./g.sh)\nEND', ['/p/g.sh']],
  ['case $1 in ./a.sh) ./g.sh ;; esac', ['/p/g.sh']],
  ['[[ $a < ./b.sh ]] > ./log.sh', []],
  ['python3 -X utf8 -W ignore g.py', ['/p/g.py']],
  ['python3 -X pycache_prefix=/tmp/c -u "$DIR/g.py" x.py', ['/d/g.py']],
  ['python3 -m json.tool x.py', []],
  ['node -r ./preload.js --import tsx g.ts', ['/p/g.ts']],
  ['node -e "a.b()"', []],
  ['bash -euo pipefail ~/g.sh', ['/h/g.sh']],
  ['uv run --with six --python 3.12 g.py', ['/p/g.py']],
  ['uv run python -X utf8 g.py', ['/p/g.py']],
  ['npx -y tsx g.ts', ['/p/g.ts']],
  ['npx prettier --config c.js', []],
  ['jq -r -f g.jq', ['/p/g.jq']],
  ['jq .tool_input.command', []],
  ['env -u X A=1 timeout -s KILL 5 ./g.sh', ['/p/g.sh']],
  [`bash -o pipefail -c 'cd "$DIR" && ./g.sh'`, ['/d/g.sh']],
  ['"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"/g.sh', ['/top/g.sh']],
  ['`pwd`/g.sh; "${NONE:-$DIR}/h.sh"', ['/p/g.sh', '/d/h.sh']],
  ['"$NONE/g.sh"; cd "$NONE"; ./h.sh', []],
  ["'$DIR/g.sh'", ['/p/$DIR/g.sh']],
  [['python3', '-X', 'utf8', 'a b.py'], ['/p/a b.py']],
])('%j starts %j', (line, scripts) => {
  expect(started(line)).toEqual(scripts);
});

test('a variable outside quotes, and a test for the script, are noticed', () => {
  const [bare, tested] = findScripts('$DIR/a.sh; [[ ! -x b.sh ]] || "$DIR"/b.sh', variables);
  expect([bare, tested]).toMatchObject([
    { unquoted: ['/d'], isOptional: false },
    { unquoted: [], isOptional: true },
  ]);
});

test('no comment and no quoted here-document changes what a line starts', () => {
  const text = fc
    .array(fc.constantFrom('./x.sh', ' ', ';', '(', ')', '$(', '"', "'", '`', '|', 'python3 y.py'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (comment, body) => {
      expect(started(`./g.sh <<'END' # ${comment}\n${body}\nEND`)).toEqual(['/p/g.sh']);
    }),
  );
});
