import { expect, test } from 'vitest';
import { repository } from '../../testing/git.js';
import { TWINS } from '../../testing/twins.js';
import { run } from '../run/run.js';
import { checkRoot } from './check.js';

// `check` finds all that `run` finds, and names the cases that fail.
async function problemsOf(files) {
  const root = await repository(files);
  const { result, failing } = await checkRoot({ root, jobs: 1 });
  const failures = (failing.length > 0 ? (await run({ root })).hooks : []).flatMap(({ hook, cases }) =>
    cases.flatMap(({ name, failures = [] }) => failures.map(({ message }) => `${hook}/${name}: ${message}`)),
  );
  return [
    ...result.findings,
    ...failures.map((message) => ({ id: 'failing-case', level: 'fault', message })),
  ];
}

const faultsIn = (problems) => problems.filter(({ level }) => level === 'fault');

// Each broken side was confirmed on the real CLI.
test.each(TWINS)('$name', async ({ level, finding: id, message, broken, fixed }) => {
  const right = await problemsOf(fixed);
  expect(faultsIn(right)).toEqual([]);
  if (level === 'none') return;
  const wrong = await problemsOf(broken);
  expect(wrong).toContainEqual(
    expect.objectContaining({ id, level, message: expect.stringContaining(message) }),
  );
  expect(faultsIn(wrong).length > 0).toBe(level === 'fault');
  expect(right.map((problem) => problem.id)).not.toContain(id);
});
