import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { project, REPOSITORY } from '../src/testing/project.js';

// A machine that lacks bubblewrap and jq, with a package manager that only records its calls.
async function setUpAs(uid) {
  const root = project({
    'scripts/setup.sh': readFileSync(join(REPOSITORY, 'scripts/setup.sh')),
    'bin/id': `#!/bin/sh\necho ${uid}`,
    'bin/uname': '#!/bin/sh\necho Linux',
    'bin/apt-get': '#!/bin/sh\necho "apt-get $*" >> calls',
    'bin/npm': '#!/bin/sh\necho "npm $1" >> calls',
  });
  for (const name of ['sh', 'dirname'])
    symlinkSync((await execa('sh', ['-c', `command -v ${name}`])).stdout, join(root, 'bin', name));
  const { exitCode, stderr } = await execa('/bin/sh', ['scripts/setup.sh'], {
    cwd: root,
    env: { PATH: join(root, 'bin') },
    reject: false,
  });
  return {
    exitCode,
    stderr,
    calls: existsSync(join(root, 'calls')) ? readFileSync(join(root, 'calls'), 'utf8') : '',
  };
}

test('root is told of missing packages, and gets them', async () => {
  const { exitCode, stderr, calls } = await setUpAs(0);
  expect(stderr).toMatch(/^setup: installing system packages: .*jq bubblewrap/);
  expect(calls).toMatch(/^apt-get update.*\napt-get install .*jq bubblewrap.*\nnpm ci\nnpm run\n$/);
  expect(exitCode).toBe(0);
});

test('a user without the right is given the one command', async () => {
  const { exitCode, stderr, calls } = await setUpAs(1000);
  expect(stderr).toMatch(/sudo sh -c 'apt-get update .* install .*jq bubblewrap.*'$/);
  expect([exitCode, calls]).toEqual([2, '']);
});
