import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, vi, expect, test } from 'vitest';
import { hookgold, jsonOf } from '../../testing/cli.js';
import { GUARD_MOUNTS, GUARD_PROJECTS } from '../../testing/guards.js';
import {
  write,
  bashCall,
  golden,
  oneCase,
  project,
  registering,
  resultFiles,
} from '../../testing/project.js';
import { mutateHooks } from './mutate.js';

beforeEach(() => void vi.stubEnv('HOOKGOLD_MOUNTS', GUARD_MOUNTS));

const GUARD = 'read -r call\ncase $call in *deploy* | *release*)\n  echo no >&2\n  exit 2\nesac\n';
const BLOCKS = { exit_code: 2, stderr_pattern: 'no' };
const mutation = (root, args = [], options) => jsonOf(root, ['mutate', ...args], options);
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
    project({
      'p.pl': 'exit 0;',
      '.harness-evals/golden/p/hook.json': { command: 'perl p.pl' },
      ...golden('p/c', { exit_code: 0 }),
    }),
    ['mutate', '--json'],
  );
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    2,
    { score: null, hooks: [{ score: null, not_mutated: expect.any(String) }] },
  ]);
});

test('code that cannot be mutated is named', async () => {
  const { hooks } = await mutation(
    project({
      'hooks/handlers/g.sh': `. "$(dirname "$0")/../lib/words.sh"\n${GUARD}`,
      'hooks/lib/words.sh': 'echo words',
      'hooks/handlers/odd.sh': Buffer.from('echo \xe9', 'latin1'),
      'hooks/handlers/wrapper.sh': 'exec perl "$CLAUDE_PLUGIN_ROOT/hooks/lib/impl.pl"',
      'hooks/lib/impl.pl': 'exit 0;',
      ...golden('g/deploy', BLOCKS, bashCall('deploy')),
      ...golden('odd/c', { exit_code: 0 }),
      ...golden('wrapper/c', { exit_code: 0 }),
    }),
  );
  expect(hooks).toMatchObject([
    { mutants: expect.arrayContaining([expect.objectContaining({ file: 'hooks/lib/words.sh' })]) },
    { score: null, not_mutated: expect.stringContaining('not UTF-8') },
    { helpers: ['hooks/lib/impl.pl'] },
  ]);
});

test('the script that is mutated is the one that runs', async () => {
  const cases = {
    ...golden('g/deploy', BLOCKS, bashCall('deploy')),
    ...golden('g/release', BLOCKS, bashCall('release')),
  };
  const linked = project({ ...cases, 'shared/real.sh': GUARD, 'hooks/handlers/README': '' });
  symlinkSync('../../shared/real.sh', join(linked, 'hooks/handlers/g.sh'));
  const twins = project({
    ...cases,
    '.harness-evals/golden/g/hook.json': { agent: 'codex' },
    '.claude/hooks/g': GUARD,
    '.codex/hooks/g': GUARD,
    '.claude/settings.json': registering('PreToolUse', 'sh .claude/hooks/g'),
    '.codex/hooks.json': registering('PreToolUse', 'sh .codex/hooks/g'),
  });
  expect([(await mutation(linked, ['--no-sandbox'])).score, (await mutation(twins)).score]).toEqual([1, 1]);
});

test('a mutant that does not parse is invalid even where the hook hides its errors', async () => {
  const script = 'exec 2>/dev/null\nshopt -s extglob\ncase a in @(a)) exit 0;; esac';
  expect(outcomes(await mutation(oneCase(script, { exit_code: 0 })))).toContain('2 invalid');
});

test.each(GUARD_PROJECTS.filter(([name]) => !/behind|module/.test(name)))(
  'in %s, the library is mutated, and using coverage changes no outcome',
  async (_, files) => {
    const root = project(files);
    const quick = await mutateHooks({ root });
    expect(quick).toEqual(await mutateHooks({ root, exhaustive: true }));
    const ofLibrary = quick.hooks[0].mutants.filter(({ file }) => file.includes('rules'));
    const dropping = (word) =>
      ofLibrary.find(
        ({ before, after }) => before.includes(word) && !after.includes(word) && after.includes('e'),
      );
    expect(ofLibrary.filter(({ line }) => line === 3).map(({ outcome }) => outcome)).not.toContain('caught');
    expect(dropping('deploy').outcome).toBe('caught');

    const missed = ofLibrary.find(({ name, outcome }) => name.includes(':drop-') && outcome === 'missed');
    expect([missed.after.includes('deploy'), missed.after.includes('release')]).toEqual([true, false]);
    write(root, golden('g/release', BLOCKS, bashCall('release')));
    expect((await mutation(root, ['--only', missed.name])).hooks).toMatchObject([
      { mutants: [{ ...missed, outcome: 'caught' }] },
    ]);
  },
);

test('a name that no mutant has is an error', async () => {
  expect(await hookgold(oneCase('exit 0', { exit_code: 0 }), ['mutate', '--only', 'x'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no mutant is named "x"'),
  });
});
