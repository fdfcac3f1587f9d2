import { test } from 'vitest';
import { repository } from '../../testing/git.js';
import { project } from '../../testing/project.js';
import { TWINS } from '../../testing/twins.js';
import { run } from '../run/run.js';
import { checkRoot } from './check.js';

// `check` finds all that `run` finds, and names the cases that fail.
async function problemsOf(files, atEnd) {
  const needsGit = Object.keys(files).some((path) => path.endsWith('.gitignore'));
  const root = await (needsGit ? repository : project)(files, atEnd);
  const { result, failing } = await checkRoot({ root });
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
test.concurrent.for(TWINS)(
  '$name',
  async ({ level, finding: id, message, broken, fixed }, { expect, onTestFinished }) => {
    const [right, wrong] = await Promise.all(
      [fixed, ...(level === 'none' ? [] : [broken])].map((files) => problemsOf(files, onTestFinished)),
    );
    expect(faultsIn(right)).toEqual([]);
    if (level === 'none') return;
    expect(wrong).toContainEqual(
      expect.objectContaining({ id, level, message: expect.stringContaining(message) }),
    );
    expect(faultsIn(wrong).length > 0).toBe(level === 'fault');
    expect(right.map((problem) => problem.id)).not.toContain(id);
  },
);
