import { expect, test } from 'vitest';
import { runCases } from '../testing/cli.js';
import { golden, project } from '../testing/project.js';

// As uv 0.12 prints it.
const UV_OFFLINE =
  'error: Failed to fetch: `https://pypi.org/simple/six/`\n  cause: client error (Connect)\n  cause: dns error';
const saying = (program, text) => ({
  [`bin/${program}`]: `#!/bin/sh\ncat >&2 <<'END'\n${text}\nEND\nexit 2`,
});

// Each case expects the very exit code that comes, so only the launch error can turn it red.
async function statuses(hooks, flags = []) {
  const files = Object.entries(hooks).map(([file, [script, exit_code, more]]) => {
    const [name] = file.split('.');
    return {
      ...(script !== null && { [`hooks/handlers/${file}`]: script }),
      ...golden(`${name}/${name}`, { exit_code }, {}, more),
    };
  });
  const libraries = {
    'hooks/lib.sh': 'if then',
    'hooks/dash.sh': 'echo ${1//a/b}',
    'hooks/handlers/twice.py': '',
  };
  const cases = await runCases(project(Object.assign(libraries, ...files)), flags);
  return Object.fromEntries(Object.values(cases).map(({ name, status }) => [name, status]));
}

const all = (hooks, status) =>
  Object.fromEntries(Object.keys(hooks).map((file) => [file.split('.')[0], status]));

test.each([[[]], [['--no-sandbox']]])(
  'a handler that never really ran is an error, with the flags %j',
  async (flags) => {
    const hooks = {
      'missing.sh': [null, 127],
      'twice.sh': ['', 0],
      'syntax.sh': ['if true; then\necho', 2],
      'quote.sh': ['echo "a', 2],
      'conditional.sh': ['[[ a b ]]', 2],
      'library.sh': ['source hooks/lib.sh; exit 0', 0],
      'crlf.sh': ['exit 2\r\n', 2],
      'crlf-blank.sh': ['\r\ntrue', 0],
      'python-open.sh': ['exec python3 "$(dirname "$0")/gone.py"', 2],
      'python-project.sh': ['python3 scripts/gone.py', 2],
      'after-noise.sh': ['echo starting >&2; exec python3 "$CLAUDE_PROJECT_DIR/scripts/gone.py"', 2],
      'after-lint.sh': ['echo if > u.sh; bash -n u.sh\nif then', 2],
      'merged-streams.sh': ['exec 2>&1\nif then', 2],
      'long-line.sh': [`if then # ${'x'.repeat(20_000)}`, 2],
      'inline-python.sh': ['python3 -c "def f(:" || exit 2', 2],
      'inline-awk.sh': ["awk '{ if ( }' || exit 2", 2],
      'bashism.sh': ['exec sh /repo/hooks/dash.sh', 2],
      'inline-jq.sh': ["x=$(jq '.a |'); true", 0],
      'sh-open.sh': ['sh "$(dirname "$0")/gone.sh"', 2],
      'bash-open.sh': ['bash "$(dirname "$0")/gone.sh"', 127],
      'node-open.sh': ['node "$(dirname "$0")/gone.js"', 1],
      'perl-open.sh': ['perl "$(dirname "$0")/gone.pl"', 2],
      'awk-open.sh': ['awk -f "$(dirname "$0")/gone.awk"', 2],
      'jq-open.sh': ['jq -f "$(dirname "$0")/gone.jq"', 2],
      'jq-data.sh': ['jq --slurpfile rules "$(dirname "$0")/gone.json" .', 2],
      'grep-data.sh': ['grep -qf "$(dirname "$0")/gone.txt"', 2],
      'uv-offline.sh': ['uv run g.py', 2, saying('uv', UV_OFFLINE)],
      'uv-open.sh': [
        'uv run gone.py',
        2,
        saying('uv', 'error: Failed to spawn: `gone.py`\n  cause: No such file or directory (os error 2)'),
      ],
      'python-syntax.py': ['def f(:\n  pass', 1],
      'node-syntax.js': ['const = 1;', 1],
      'module-syntax.mjs': ['const = 1;', 1],
    };
    expect(await statuses(hooks, flags)).toEqual(all(hooks, 'error'));
  },
);

test('a hook that ran is not mistaken for one', async () => {
  const hooks = {
    'extglob.sh': ['shopt -s extglob\ncase rm in @(rm|dd)) exit 2;; esac', 2],
    'lints-shell.sh': ['bash -n /project/a.sh || exit 2', 2, { 'fixture/a.sh': 'if then' }],
    'lints-python.sh': ['python3 a.py || exit 2', 2, { 'fixture/a.py': 'def f(:' }],
    'lints-node.sh': ['node --check a.js || exit 2', 2, { 'fixture/a.js': 'const = 1' }],
    'relays.sh': ['python3 test.py; echo "so the tests failed" >&2; exit 2', 2],
    'lints-command.sh': ['echo "if then" | bash -n; sh -n -c "if then"; exit 2', 2],
    'lints-own-fixture.sh': ['bash -n hooks/user.sh', 2, { 'fixture/hooks/user.sh': 'if then' }],
    'compiles.sh': [`python3 -c 'compile("def f(:", "<string>", "exec")' || exit 2`, 2],
    'return-in-data.sh': ["[ $'5\\r' -gt 1 ] || exit 2", 2],
    'says-so.sh': ['echo "syntax error in your SQL: No such file or directory" >&2; exit 2', 2],
    'greps-users-file.sh': ['grep -q x /project/gone.txt', 2],
    'greps-included.sh': ['grep -q x docs/gone.md', 2, { 'case.json': { include: ['.'] } }],
    'checks-users-json.sh': ['jq . /project/gone.json', 2],
    'explains-uv.sh': ['uv lock || exit 2', 2, saying('uv', UV_OFFLINE)],
    'bad-json.js': ['JSON.parse("{")', 1],
  };
  expect(await statuses(hooks)).toEqual(all(hooks, 'pass'));
});
