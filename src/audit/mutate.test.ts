import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { bashCall, golden, oneCase, project, registering, resultFiles } from '../testing/project.js';

const GUARD = 'read -r call\ncase $call in *deploy* | *release*)\n  echo no >&2\n  exit 2\nesac\n';
const BLOCKS = { exit_code: 2, stderr_pattern: 'no' };
const mutation = async (root, args = [], options) =>
  JSON.parse((await hookgold(root, ['mutate', '--json', ...args], options)).stdout);
const outcomes = ({ hooks }) =>
  hooks.flatMap(({ mutants }) => mutants.map(({ line, outcome }) => `${line} ${outcome}`));

test.each([
  ['hooks/handlers/g.sh', []],
  ['hooks/handlers/g.sh', ['--no-sandbox']],
  ['.claude/hooks/g.sh', []],
  ['.claude/hooks/g.sh', ['--no-sandbox']],
])('for %s with %j, the missed mutant shows which case is missing', async (file, flags) => {
  const root = project({
    [file]: GUARD,
    '.claude/settings.json': registering('PreToolUse', `bash ${file}`),
    ...golden('g/deploy', BLOCKS, bashCall('deploy')),
  });
  const { exitCode, stdout } = await hookgold(root, ['mutate', '--min-score', '1', ...flags]);
  expect(stdout.match(/^MISSED.*\n.*\n.*/gm)).toEqual([
    `MISSED ${file}:2\n  - case $call in *deploy* | *release*)\n  + case $call in *deploy*)`,
  ]);
  expect([exitCode, readFileSync(join(root, file), 'utf8'), resultFiles(root)]).toEqual([1, GUARD, []]);
});

test('with that case it scores 1, and the shards hold every mutant once', async () => {
  const root = project({
    'hooks/handlers/g.sh': GUARD,
    ...golden('g/deploy', BLOCKS, bashCall('deploy')),
    ...golden('g/release', BLOCKS, bashCall('release')),
  });
  const [whole, ...parts] = await Promise.all(
    [[], ['--shard', '1/2'], ['--shard', '2/2']].map((args) => mutation(root, args)),
  );
  expect(whole.score).toBe(1);
  const sorted = (list) => list.toSorted((a, b) => a.localeCompare(b));
  expect(sorted(parts.flatMap(outcomes))).toEqual(sorted(outcomes(whole)));
});

test('a timeout and a mutant that does not parse are not caught', async () => {
  const script = `filter='.a|(.b|.c)|(.d|"x)")'\nwhile [ -z "$done" ]; do\n  done=1\ndone\njq -n "$filter"`;
  const {
    score,
    hooks: [{ mutants }],
  } = await mutation(oneCase(script, { exit_code: 0, stdout_pattern: '"x)"' }));
  const count = (kind) => mutants.filter(({ outcome }) => outcome === kind).length;
  expect(Math.min(count('timeout'), count('invalid'))).toBeGreaterThan(0);
  expect(score).toBe(count('caught') / (count('caught') + count('missed')));
});

test('it needs a green baseline, runs confined whatever the variable says, and gives another language no score', async () => {
  expect(await hookgold(oneCase('exit 2', { exit_code: 0 }), ['mutate'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('green baseline'),
  });
  expect(
    (
      await mutation(oneCase('uname -n', { exit_code: 0, stdout_pattern: 'hookgold' }), [], {
        env: { HOOKGOLD_NO_SANDBOX: '1' },
      })
    ).score,
  ).toBe(1);
  const { exitCode, stdout } = await hookgold(
    project({ 'hooks/handlers/p.py': '', ...golden('p/c', { exit_code: 0 }) }),
    ['mutate', '--json'],
  );
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    2,
    { score: null, hooks: [{ score: null, not_mutated: expect.any(String) }] },
  ]);
});
