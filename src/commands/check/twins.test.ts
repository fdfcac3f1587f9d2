import { expect, test } from 'vitest';
import { hookgold } from '../../testing/cli.js';
import { repository } from '../../testing/git.js';
import { TWINS } from '../../testing/twins.js';

const findingsOf = async (files) => {
  const root = await repository(files);
  const [ran, checked] = await Promise.all([
    hookgold(root, ['run', '--strict']),
    hookgold(root, ['check', '--json']),
  ]);
  return {
    codes: [ran.exitCode, checked.exitCode],
    ids: JSON.parse(checked.stdout).findings.map(({ id }) => id),
  };
};

// Each broken side was confirmed on the real CLI.
test.each(TWINS)('$name', { tags: ['slow'] }, async ({ level, broken, fixed }) => {
  const right = await findingsOf(fixed);
  expect(right.codes).toEqual([0, 0]);
  if (level === 'none') return;
  const { codes, ids } = await findingsOf(broken);
  expect(codes.includes(1) ? 'fault' : ids.some((id) => !right.ids.includes(id)) && 'advice').toBe(level);
});
