import { expect, test } from 'vitest';
import { hookgold } from '../../testing/cli.js';
import { project } from '../../testing/project.js';
import { TWINS } from '../../testing/twins.js';

const findingsOf = async (files) => {
  const root = project(files);
  const [ran, checked] = await Promise.all([
    hookgold(root, ['run', '--strict']),
    hookgold(root, ['check', '--json']),
  ]);
  return {
    codes: [ran.exitCode, checked.exitCode],
    levels: JSON.parse(checked.stdout).findings.map(({ level }) => level),
  };
};

// Each broken side was confirmed on the real CLI.
test.each(TWINS)('$name', { tags: ['slow'] }, async ({ level, broken, fixed }) => {
  expect(await findingsOf(fixed)).toEqual({ codes: [0, 0], levels: [] });
  if (level === 'none') return;
  const { codes, levels } = await findingsOf(broken);
  expect(codes.includes(1) ? 'fault' : (levels[0] ?? 'none')).toBe(level);
});
