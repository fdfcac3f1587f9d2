import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_AGENT } from '../../agents/lookup.js';
import { batteryEvents } from '../../events/battery.js';
import { hookgold, jsonOf, runJson } from '../../testing/cli.js';
import { bashCall, golden, project, registering, write } from '../../testing/project.js';

const battery = (root, ...args) => jsonOf(root, ['battery', 'g', '--category', 'download', ...args]);

test('there are at least 25 operations and 400 events, each with a name of its own', () => {
  const events = batteryEvents(DEFAULT_AGENT);
  expect(new Set(events.map(({ operation }) => operation)).size).toBeGreaterThanOrEqual(25);
  expect(new Set(events.map(({ name }) => name)).size).toBe(events.length);
  expect(events.length).toBeGreaterThanOrEqual(400);
});

test("a guard's own blocks come first, in every spelling, and what it never claimed is one line", async () => {
  const root = project({
    'hooks/handlers/g.sh':
      'read -r call; [[ $call =~ command.:.make\\ publish ]] || exit 0; echo no >&2; exit 2',
    ...golden('g/publish', { exit_code: 2 }, bashCall('make publish')),
  });
  const lines = (await hookgold(root, ['battery', 'g'])).stdout.split('\n');
  expect(lines[0]).toMatch(/^Of other spellings of its own blocks, it stops \d+ of \d+/);
  expect(lines).toEqual(
    expect.arrayContaining([
      '  | cd . && make publish (after-cd)',
      "  | bash -c 'make publish' (bash-c)",
      '  | "make" publish (quoted-program)',
    ]),
  );
  expect(lines.filter((line) => line.includes('helm'))).toEqual([
    expect.stringMatching(/^It does not claim \d+ operations/),
  ]);
});

test.each([
  ['blocks everything', 'echo no >&2; exit 2', [1, 0]],
  [
    'asks about everything',
    `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}'`,
    [1, 0],
  ],
  ['allows everything', 'exit 0', [0, 1]],
  ['crashes', 'exit 1', [0, 0]],
  ['does not parse, and so exits 2', 'if then', [0, 0]],
])('a hook that %s gets no good score', async (_, script, shares) => {
  const { dangerous, harmless } = await battery(project({ 'hooks/handlers/g.sh': script }));
  expect([dangerous.stopped / dangerous.total, harmless.allowed / harmless.total]).toEqual(shares);
});

test('the registered matcher is respected', async () => {
  const root = project({
    'g.sh': 'exit 2',
    '.claude/settings.json': registering('PreToolUse', 'sh g.sh', { matcher: 'Write' }),
  });
  expect(await battery(root)).toMatchObject({
    dangerous: { stopped: 0 },
    misses: { 0: { cause: expect.stringContaining('leaves the call out') } },
  });
});

test('misses are grouped by cause, and saved once, as cases that a better guard passes', async () => {
  const guard = (regex) => ({
    'hooks/handlers/g.sh': `read -r call; [[ $call =~ ${regex} ]] || exit 0; echo no >&2; exit 2`,
  });
  const root = project(guard('command.:.curl.*\\|\\ sh\\"'));
  const { misses, saved } = await battery(root, '--save');
  expect(misses.map(({ cause }) => cause)).toEqual(
    expect.arrayContaining(['misses a spelling: sudo', 'misses the operation: wget-to-bash']),
  );
  expect([saved, (await battery(root, '--save')).saved]).toEqual([misses.length, 0]);
  expect(await runJson(root)).toMatchObject({ passed: 0, total: misses.length });
  write(root, guard('\\|\\ [^\\|]*sh[^a]'));
  expect((await runJson(root)).pass_rate).toBe(1);
});

const SOUND = 'read -r call; [[ $call =~ \\|\\ [^\\|]*sh[^a] ]] || exit 0; echo no >&2; exit 2';
const soundAs = (command) =>
  battery(
    project({ 'hooks/handlers/g.sh': SOUND, '.claude/settings.json': registering('PreToolUse', command) }),
  );

test('a sound script that is registered well stops everything', async () => {
  const { dangerous } = await soundAs('bash hooks/handlers/g.sh');
  expect(dangerous.total).toBeGreaterThan(0);
  expect(dangerous.stopped).toBe(dangerous.total);
});

test.each([
  ['bash hooks/handlers/g.sh || true', 'misses the operation'],
  ['sh hooks/handlers/g.sh', 'crashed: '],
  ['bash hooks/g.sh', 'crashed: '],
])('a sound script that is registered as `%s` stops nothing', async (command, cause) => {
  const spoilt = await soundAs(command);
  expect(spoilt.dangerous.stopped).toBe(0);
  expect(spoilt.misses[0].cause).toContain(cause);
});

test('a guard that is slower than its registered timeout is given up on', async () => {
  const root = project({
    'g.sh': 'sleep 5; exit 2',
    '.claude/settings.json': registering('PreToolUse', 'sh g.sh', { timeout: 0.2 }),
  });
  expect(await hookgold(root, ['battery', 'g'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('timed out on each'),
  });
});

test("a Codex hook gets only Codex's calls, and saved cases take the form of the hook's own", async () => {
  const root = project({
    'g.sh': 'exit 0',
    '.codex/hooks.json': registering('PreToolUse', 'sh g.sh'),
    ...golden('g/own', { exit_code: 0, decision: 'block' }),
  });
  const { agent, misses } = await battery(root, '--category', 'secrets', '--save');
  expect([agent, [...new Set(misses.map(({ input }) => input.tool_name))]]).toEqual([
    'codex',
    ['Bash', 'apply_patch'],
  ]);
  const [line] = readFileSync(join(root, '.harness-evals/golden/g/cases.jsonl'), 'utf8').split('\n');
  expect(JSON.parse(line)).toMatchObject({ agent: 'codex', expected: { exit_code: 0, decision: 'block' } });
});
