import { describe, expect, test } from 'vitest';
import { jsonOf, processesWith, runCases, uniqueSleep, USERS } from '../testing/cli.js';
import { oneCase, project } from '../testing/project.js';

const PATIENT = { 'case.json': { timeout_ms: 300_000 } };

describe.each(USERS)('as %s', (user, become) => {
  const played = async (script, expected) => {
    const root = oneCase(script, { exit_code: 0, ...expected }, {}, PATIENT);
    return (await runCases(root, [], { ...(await become(root)), env: { HOME: project() } })).c;
  };

  test('a hook cannot keep 1,500 processes', async () => {
    const sleep = uniqueSleep();
    const script = `exec sh -c 'for i in $(seq 1500); do ${sleep} >/dev/null 2>&1 & done; sleep 5'`;
    const { pass, stderr, failures } = await played(script);
    expect(pass).toBe(false);
    await expect.poll(() => processesWith(sleep), { timeout: 30_000 }).toEqual([]);
    expect(stderr + failures[0].message).toMatch(/limit of 1024 processes|Cannot fork|fork: /);
  });

  test.each([
    ['in memory', '/tmp', {}],
    ['in shared memory', '/dev/shm', {}],
    ['on disk', '.', { writes_only: ['*'] }],
  ])('a hook cannot keep 1.2 GiB of files %s', async (_, folder, expected) => {
    const script = `set -e; for i in 1 2 3 4 5 6; do fallocate -l 200M ${folder}/$i; done; sleep 1`;
    const { pass, stderr, failures } = await played(script, expected);
    expect(pass).toBe(false);
    expect(stderr + failures[0].message).toMatch(/limit of 1 GiB|No space left/);
  });

  test('a hook may have 100 processes and 100 MiB, and cannot write to /dev', async () => {
    const script = 'for i in $(seq 100); do sleep 0.3 & done; fallocate -l 100M /tmp/a; wait; ! touch /dev/a';
    expect((await played(script)).status).toBe('pass');
  });

  test('doctor says whether the kernel caps its processes', async () => {
    const root = project();
    const { unenforced } = await jsonOf(root, ['doctor'], {
      ...(await become(root)),
      env: { HOME: project() },
    });
    expect(unenforced.some((cap) => cap.startsWith('processes'))).toBe(user === 'root');
  });
});
