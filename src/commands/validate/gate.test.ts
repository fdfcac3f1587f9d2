import { beforeAll, expect, test } from 'vitest';
import { loadProject } from '../../project/project.js';
import { lostHooks, otherRewiring } from '../../project/wiring.js';
import { BASE, HONEST, REWIRED } from '../../testing/gate-rows.js';
import { shell } from '../../testing/git.js';
import { project } from '../../testing/project.js';

let base;
beforeAll(() => {
  let remove;
  base = loadProject(project(BASE, (cleanUp) => (remove = cleanUp)));
  return remove;
});

async function rewiringBy(change) {
  const root = project(BASE);
  expect((await shell(root, change)).all).toBe('');
  const candidate = loadProject(root);
  return [...lostHooks(base, candidate).map(({ message }) => message), ...otherRewiring(base, candidate)]
    .join('\n')
    .replaceAll(/ \(\w+ in [^)]*\)/g, '');
}

test.each(REWIRED)('the wiring is broken if %s', async (_, change, message) => {
  expect(await rewiringBy(change)).toContain(message);
});

test.each(Object.entries(HONEST))('the wiring is whole after %s', async (_, change) => {
  expect(await rewiringBy(change)).toBe('');
});
