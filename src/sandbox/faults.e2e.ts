import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hookgold, processesWith, runCases, uniqueSleep, USERS } from '../testing/cli.js';
import { golden, oneCase, project, resultFiles } from '../testing/project.js';

const OK = { exit_code: 0 };
const patiently = { timeout: 15_000 };

describe.each(USERS)('as %s', (_, become) => {
  test('a hook that misbehaves costs at most its own case', async () => {
    const sleep = uniqueSleep();
    const outside = project({ canary: 'tweet' });
    const hooks = {
      hangs: [`trap '' TERM; ${sleep}`, OK],
      floods: ['yes', OK],
      deaf: ['exit 0', OK, { text: 'x'.repeat(5_000_000) }],
      children: [`${sleep} & setsid ${sleep} >/dev/null 2>&1 & echo done`, { ...OK, stdout_pattern: 'done' }],
      'kills-group': ["trap '' TERM; kill 0; exit 2", { exit_code: 2 }],
      killed: ['kill -9 $$', { exit_code: 137 }],
      locks: ['mkdir -p a/b; echo x > a/b/f; chmod 000 a/b a . ~', { ...OK, expect_file: 'a/b/f' }],
      deep: ['for i in {1..60}; do d=$(printf "%0200d" 1); mkdir $d; cd $d; done', OK],
      fifo: ['mkfifo out', { ...OK, expect_file: 'out' }],
      link: [`ln -s ${outside}/canary out`, { ...OK, expect_file: 'out' }],
      'link-parent': [`ln -s ${outside} dir`, { ...OK, expect_file: 'dir/canary' }],
      'big-file': ['truncate -s 300M big', { exit_code: 153 }],
      'big-memory': ['python3 -c "bytearray(3 << 30)"', { exit_code: 1, stderr_pattern: '~MemoryError' }],
    };
    const files = Object.entries(hooks).map(([name, [script, expected, input]]) => ({
      [`hooks/handlers/${name}.sh`]: script,
      ...golden(`${name}/${name}`, expected, input),
    }));
    const [root, scratch] = [project(Object.assign({}, ...files)), project()];
    const cases = await runCases(root, [], {
      ...(await become(root, scratch, outside)),
      env: { TMPDIR: scratch, HOME: project() },
    });

    const notPassed = Object.values(cases).filter(({ pass }) => !pass);
    expect(
      notPassed.map(({ name, status, failures }) => `${name} ${status}: ${failures[0].message}`),
    ).toEqual([
      'fifo fail: expected out to exist and not be empty, was a special file',
      'floods error: stdout is over the limit of 8 MiB',
      'hangs timeout: still running after 10000 ms',
      'link fail: expected out to exist and not be empty, was a symlink, or behind one',
      'link-parent fail: expected dir/canary to exist and not be empty, was a symlink, or behind one',
    ]);
    expect(cases.hangs.exit_actual).toBeNull();
    expect(cases.floods.stdout.length).toBeLessThan(5000);
    expect(processesWith(sleep)).toEqual([]);
    expect(readdirSync(scratch)).toEqual([]);
    expect(readFileSync(join(outside, 'canary'), 'utf8')).toBe('tweet');
  });
});

describe.each([[[]], [['--no-sandbox']]])('with the flags %j', (flags) => {
  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGKILL', undefined],
  ])('%s leaves no process, scratch folder or result', async (signal, exitCode) => {
    const sleep = uniqueSleep();
    const root = project({
      'hooks/handlers/a.sh': '',
      'hooks/handlers/b.sh': `${sleep} & ${sleep}`,
      ...golden('a/c', OK),
      ...golden('b/c', OK),
    });
    const scratch = project();
    const running = hookgold(root, flags, { env: { TMPDIR: scratch }, detached: true });
    await expect.poll(() => processesWith(sleep), patiently).toHaveLength(2);
    // A terminal signals the whole group.
    process.kill(-Number(running.pid), signal);
    expect((await running).exitCode).toBe(exitCode);
    await expect.poll(() => [...processesWith(sleep), ...readdirSync(scratch)], patiently).toEqual([]);
    expect(resultFiles(root)).toEqual([]);
  });

  test('output that a helper is still passing on is not lost', async () => {
    const expected = { exit_code: 2, stderr_pattern: 'blocked', expect_file: 'log' };
    const cases = Array.from({ length: 20 }, (_, index) => golden(`h/${index}`, expected));
    const root = project(
      Object.assign({ 'hooks/handlers/h.sh': 'exec 2> >(tee log >&2); echo blocked >&2; exit 2' }, ...cases),
    );
    expect((await hookgold(root, flags)).stdout).toContain('20 passed');
  });
});

test('three runs at once each keep their own results', async () => {
  const root = oneCase('test ! -e mine && touch mine && sleep 0.2', OK);
  const runs = await Promise.all([hookgold(root), hookgold(root), hookgold(root)]);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  expect(resultFiles(root).map((file) => JSON.parse(readFileSync(file, 'utf8')).pass_rate)).toEqual([
    1, 1, 1,
  ]);
});
