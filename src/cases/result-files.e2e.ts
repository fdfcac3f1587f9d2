import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { hookgold, runJson } from '../testing/cli.js';
import { golden, oneCase, project, REPOSITORY, resultFiles, write } from '../testing/project.js';
import { writeResults } from './result-files.js';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const SCRIPT = 'echo out; echo err >&2; exit 2';
const mixed = () =>
  project({
    'hooks/handlers/h.sh': SCRIPT,
    ...golden('h/a', { exit_code: 2, stdout_pattern: null }),
    ...golden('h/b', { exit_code: 0, stdout_pattern: 'out', stderr_pattern: '~^no', expect_file: 'log' }),
    ...golden('h/c', '{'),
  });

test('the file holds what the contract says, and fits the shipped schema', async () => {
  const root = mixed();
  const printed = await runJson(root);
  const [file, ...others] = resultFiles(root);
  const result = read(file);
  expect(others).toEqual([]);
  expect(basename(file)).toBe(`${result.ts.replaceAll(/[-:.]/g, '')}-h-smoke.json`);
  expect(basename(file)).toMatch(/^\d{8}T\d{9}Z-/);
  expect(printed).toEqual({
    version: 1,
    pass_rate: 1 / 3,
    passed: 1,
    total: 3,
    hooks: [result],
    findings: [],
  });
  expect(result).toMatchObject({
    version: 1,
    hook: 'h',
    tier: 'smoke',
    pass_rate: 1 / 3,
    confined: true,
    handler_sha256: createHash('sha256').update(SCRIPT).digest('hex'),
    cases: [
      {
        name: 'a',
        pass: true,
        status: 'pass',
        exit_expected: 2,
        exit_actual: 2,
        stdout_match: true,
        stderr_match: true,
        file_match: true,
      },
      {
        name: 'b',
        pass: false,
        status: 'fail',
        stdout_match: true,
        stderr_match: false,
        file_match: false,
        stdout: 'out\n',
        stderr: 'err\n',
      },
      { name: 'c', pass: false, status: 'error', exit_expected: null, exit_actual: null },
    ],
  });
  expect(result.cases[1].failures.map(({ check }) => check)).toEqual([
    'exit_code',
    'stderr_pattern',
    'expect_file',
  ]);
  const fits = (schema, value) =>
    new Ajv({ strict: false }).validate(read(join(REPOSITORY, `dist/schemas/${schema}.schema.json`)), value);
  expect([fits('result', result), fits('run', printed), fits('result', printed)]).toEqual([
    true,
    true,
    false,
  ]);
});

test('two runs differ only in ts and duration_ms', async () => {
  const root = mixed();
  const stable = async (jobs) =>
    JSON.stringify(await runJson(root, ['--jobs', jobs]), (key, value) =>
      ['ts', 'duration_ms'].includes(key) ? 0 : value,
    );
  expect(await stable('1')).toBe(await stable('3'));
});

test("a single case writes no file, even a hook's only one", async () => {
  const root = oneCase('', { exit_code: 0 });
  expect((await hookgold(root, ['run', 'h/c'])).exitCode).toBe(0);
  expect(resultFiles(root)).toEqual([]);
  await hookgold(root, ['run', '--hook', 'h']);
  expect(resultFiles(root)).toHaveLength(1);
});

test('runs in the same millisecond do not overwrite each other', () => {
  const root = project();
  for (const passed of [1, 2]) {
    writeResults({
      root,
      complete: ['h'],
      result: { hooks: [{ hook: 'h', tier: 'smoke', ts: '2026-01-15T10:30:00.123Z', passed }] },
    });
  }
  expect(resultFiles(root).map((file) => [basename(file), read(file).passed])).toEqual([
    ['20260115T103000123Z-h-smoke.json', 1],
    ['20260115T103000124Z-h-smoke.json', 2],
  ]);
});

test('results that cannot be written are an error, not a green', async () => {
  const root = oneCase('', { exit_code: 0 });
  write(root, { '.harness-evals/results': 'a file' });
  expect(await hookgold(root, ['--json'])).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining('cannot write the results'),
  });
});
