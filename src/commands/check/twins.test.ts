import { test } from 'vitest';
import { repository } from '../../testing/git.js';
import { WITHOUT_SPELLINGS, project } from '../../testing/project.js';
import { TWINS } from '../../testing/twins.js';
import { run } from '../run/run.js';
import { checkRoot } from './check.js';

// `check` finds all that `run` finds, and names the cases that fail.
async function problemsOf(files, atEnd) {
  const needsGit = Object.keys(files).some((path) => path.endsWith('.gitignore'));
  const root = await (needsGit ? repository : project)(files, atEnd);
  const { result, failing, fixable } = await checkRoot({ root });
  const failures = (failing.length + fixable > 0 ? (await run({ root })).hooks : []).flatMap(
    ({ hook, cases }) =>
      cases.flatMap(({ name, failures = [] }) =>
        failures.map(({ message }) => `${hook}/${name}: ${message}`),
      ),
  );
  return [
    ...result.findings,
    ...failures.map((message) => ({ id: 'failing-case', level: 'fault', message })),
  ];
}

const faultsIn = (problems) => problems.filter(({ level }) => level === 'fault');

const namesOf = ({ id, examples = [] }) => [
  id,
  ...examples.map(({ variation }) => [id, variation].join(':')),
];

// Each file's header says what the real CLI does with its broken side.
test.concurrent.for(TWINS)(
  '$name',
  async ({ level, finding, message, broken, fixed }, { expect, onTestFinished }) => {
    const [right, wrong] = await Promise.all(
      [fixed, ...(level === 'none' ? [] : [broken])].map((files) =>
        problemsOf(
          { ...(!/^(?:bypassed|blocks-harmless)/.test(finding) && WITHOUT_SPELLINGS), ...files },
          onTestFinished,
        ),
      ),
    );
    expect(faultsIn(right)).toEqual([]);
    expect(right.flatMap(namesOf)).not.toContain(finding);
    if (level === 'none') return;
    expect(wrong.filter((problem) => namesOf(problem).includes(finding))).toContainEqual(
      expect.objectContaining({ level, message: expect.stringContaining(message) }),
    );
    expect(faultsIn(wrong).length > 0).toBe(level === 'fault');
  },
);
