import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { PINNED } from '../../src/testing/agents.js';
import { project, REPOSITORY } from '../../src/testing/project.js';

const conformance = (...args) =>
  execa('tsx', ['scripts/conformance/main.ts', '--only', 'PreToolUse permission_deny tool pre', ...args], {
    cwd: REPOSITORY,
    preferLocal: true,
    reject: false,
  });

test('a CLI that behaves differently is listed', async () => {
  // A release in which stdout no longer counts.
  const release = project({ 'node_modules/claude': '#!/bin/sh\n: > reply.out\nexec "${0%/*}/real" "$@"' });
  cpSync(PINNED.HOOKGOLD_CLAUDE, join(release, 'node_modules/real'));
  expect(await conformance()).toMatchObject({ exitCode: 0, stdout: 'conformance: 1 passed, 0 failed' });
  expect(await conformance('--path', join(release, 'node_modules/claude'))).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/rules +stops.*\n +CLI +goes ahead/),
  });
});
