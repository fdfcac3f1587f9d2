import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, vi, expect, test } from 'vitest';
import { loadCase } from '../corpus/load-case.js';
import { altered, playOfCase } from '../play/plan.js';
import { play } from '../play/play.js';
import { withSession } from '../play/session.js';
import { loadProject } from '../project/project.js';
import { hookgold, runJson } from '../testing/cli.js';
import { GUARD_MOUNTS, GUARD_PROJECTS } from '../testing/guards.js';
import { golden, oneCase, project, REPOSITORY } from '../testing/project.js';
import { CodeReader } from './code.js';
import { measure } from './measure.js';

beforeEach(() => void vi.stubEnv('HOOKGOLD_MOUNTS', GUARD_MOUNTS));

const missedIn = ({ coverage }) =>
  Object.fromEntries(coverage.files.map(({ file, missed }) => [file.replace(/^.*\//, ''), missed]));

test.each(
  GUARD_PROJECTS.flatMap(([name, files]) => [
    [name, [], files],
    [name, ['--no-sandbox'], files],
  ]),
)('in %s with %j, the one line that no case runs is in the library', async (_, flags, files) => {
  const result = await runJson(project(files), ['--coverage', ...flags]);
  expect(result).toMatchObject({ pass_rate: 1, coverage: { unmeasured: [] } });
  expect(Object.entries(missedIn(result)).filter(([, missed]) => missed.length > 0)).toEqual([
    [expect.stringMatching(/^rules/), [3]],
  ]);
});

test.each(GUARD_PROJECTS.filter(([name]) => /Python|CommonJS/.test(name)))(
  '%s with a byte order mark and CRLF is measured like a clean file',
  async (_, files) => {
    const saved = Object.entries(files).map(([path, text]) => [
      path,
      path.includes('/hooks/') ? `\uFEFF${text.replaceAll('\n', '\r\n')}` : text,
    ]);
    const [odd, clean] = await Promise.all(
      [Object.fromEntries(saved), files].map((each) => runJson(project(each), ['--coverage'])),
    );
    expect(odd.coverage).toEqual(clean.coverage);
  },
);

test('--min-coverage is red below the ratio, and the table and lcov.info have the missed line', async () => {
  const root = oneCase('if false; then\n  echo never\nfi\nexit 0\n', { exit_code: 0 });
  const { exitCode, stdout } = await hookgold(root, ['run', '--min-coverage', '0.7']);
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/h\.sh +3 +2 +66\.6% +2\n/)]);
  expect(readFileSync(join(root, '.harness-evals/results/lcov.info'), 'utf8')).toBe(
    'TN:\nSF:hooks/handlers/h.sh\nDA:1,1\nDA:2,0\nDA:4,1\nLF:3\nLH:2\nend_of_record\n',
  );
  expect((await hookgold(root, ['run', '--min-coverage', '0.6'])).exitCode).toBe(0);
});

test('what cannot be measured is named, counts as missed, and keeps its verdict', async () => {
  const result = await runJson(
    project({
      'hooks/handlers/wrapper.sh': 'perl "$CLAUDE_PLUGIN_ROOT/hooks/impl.pl"',
      'hooks/impl.pl': 'exit 0;',
      'hooks/handlers/vain.sh': 'wc -c <"$0"',
      'hooks/handlers/untested.sh': 'exit 0',
      ...golden('wrapper/c', { exit_code: 0 }),
      ...golden('vain/c', { exit_code: 0, stdout_pattern: '~^11$' }),
    }),
    ['--coverage'],
  );
  expect(result.pass_rate).toBe(1);
  expect(missedIn(result)).toEqual({ 'impl.pl': [1], 'untested.sh': [1], 'vain.sh': [1], 'wrapper.sh': [] });
  expect(result.coverage.unmeasured.map(({ file }) => file)).toEqual([
    'hooks/handlers/vain.sh',
    'hooks/impl.pl',
  ]);
});

test('measuring changes no verdict, output or written file in the starter corpus', async () => {
  const starter = loadProject(REPOSITORY);
  const reader = new CodeReader(REPOSITORY);
  const work = starter.hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const seen = ({ status, results }) => [
    status,
    results.map(({ code, stdout, stderr, effect }) => [code, stdout, stderr, effect.writes]),
  ];
  await withSession(starter, {}, undefined, (session) =>
    session.each(work, async ({ hook, entry }) => {
      const plan = altered(playOfCase(hook, loadCase(REPOSITORY, entry)), { records: { writes: true } });
      const { played, reached } = await measure(session, plan, await reader.of(hook));
      expect(reached.size).toBe(1);
      expect(seen(played)).toEqual(seen(await play(session, plan)));
    }),
  );
  expect(work.length).toBeGreaterThan(100);
});

test.each([
  ['h.sh', 'grep -q never && exit 2\nexit 0\n'],
  ['h.js', 'process.argv[9] && process.exit(2)\nprocess.exitCode = 0;\n'],
])('in %s, a line whose second half never ran is listed', async (file, source) => {
  const root = project({ [`hooks/handlers/${file}`]: source, ...golden('h/c', { exit_code: 0 }) });
  expect((await runJson(root, ['--coverage'])).coverage.files).toMatchObject([{ missed: [], partly: [1] }]);
  expect(readFileSync(join(root, '.harness-evals/results/lcov.info'), 'utf8')).toMatch(/^BRDA:1,0,\d,0$/m);
});
