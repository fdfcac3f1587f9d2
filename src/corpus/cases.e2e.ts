import { mkdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { hookgold, runCases, runJson } from '../testing/cli.js';
import { golden, oneCase, project, under } from '../testing/project.js';

const G = '.harness-evals/golden';
const OK = { exit_code: 0 };

test('each broken case is an error that says where and why, and the others still run', async () => {
  const outside = project({ secret: 'canary' });
  const root = project({
    'hooks/handlers/h.sh': 'exit 0',
    ...golden('h/good', OK),
    ...golden('h/typo', '{\n  "exit_code": 0,\n  "stderr_patern": "x"\n}'),
    ...golden('h/no-code', {}),
    ...golden('h/string-code', { exit_code: '0' }),
    ...golden('h/bad-regex', { ...OK, stdout_pattern: '~(a' }),
    ...golden('h/bad-input', OK, '{\n  "a": ,\n}'),
    ...golden('h/array-input', OK, []),
    ...golden('h/utf16', Buffer.from('\uFEFF{"exit_code": 0}', 'utf16le')),
    ...golden('h/two-inputs', OK, {}, { 'input.txt': '' }),
    ...golden('h/escape', { ...OK, expect_file: '../x' }),
    ...golden('h/big-input', OK),
    ...golden('h/big-fixture', OK, {}, { 'fixture/big': '' }),
    ...golden('h/fifo-fixture', OK, {}, { 'fixture/a': '' }),
    ...golden('h/linked-out', OK),
    ...under(`${G}/h`, { 'no-input/expected.json': OK, 'no-expected/input.json': {}, 'expected.json': OK }),
  });
  const at = (path) => join(root, G, 'h', path);
  mkdirSync(at('empty'));
  symlinkSync('gone', at('dangling'));
  symlinkSync(outside, at('linked-out/fixture'));
  truncateSync(at('big-input/input.json'), 17 * 2 ** 20);
  truncateSync(at('big-fixture/fixture/big'), 257 * 2 ** 20);
  await execa('mkfifo', [at('fifo-fixture/fixture/pipe')]);

  const { good, ...broken } = await runCases(root);
  expect(good.status).toBe('pass');
  const said = Object.entries(broken).map(([name, result]) => [
    name,
    `${result.status} ${result.failures?.[0].message.replace(`${G}/h/`, '')}`,
  ]);
  expect(Object.fromEntries(said)).toEqual({
    typo: 'error typo/expected.json:3:3: unknown key "stderr_patern". Did you mean "stderr_pattern"?',
    'no-code':
      'error no-code/expected.json:1:1: the key "exit_code" is required where no "decision" is stated',
    'string-code': 'error string-code/expected.json:2:3: exit_code must be an integer, got "0"',
    'bad-regex': expect.stringContaining('error bad-regex/expected.json:3:3: invalid regex /(a/: Unmatched'),
    'bad-input': 'error bad-input/input.json:2:8: invalid JSON: value expected',
    'array-input': 'error array-input/input.json:1:1: must hold a JSON object',
    utf16: 'error utf16/expected.json:1: is not UTF-8 text',
    'two-inputs': 'error two-inputs: has both input.json and input.txt; keep one',
    escape:
      'error escape/expected.json:3:3: "../x" must be a relative path inside the working directory, or start with ~/',
    'big-input': 'error big-input/input.json: is over the limit of 16 MiB',
    'big-fixture': 'error big-fixture/fixture: is over the limit of 256 MiB',
    'fifo-fixture': 'error fifo-fixture/fixture/pipe: is not a file, folder or symlink',
    'linked-out': 'error linked-out/fixture: is a symlink that leaves the repository',
    'no-input': 'error no-input: has no input.json',
    'no-expected': 'error no-expected: has no expected.json',
    'expected.json': expect.stringContaining('belongs in a case folder'),
    empty: 'error empty: has no input.json',
    dangling: 'error dangling: is a symlink to nothing',
  });
});

test('loose files are passed over, odd names are not, and the order is sorted', async () => {
  const names = ['.dot', 'B', '[a] (1)', 'a', 'café 1'];
  const root = project({
    'hooks/handlers/h.sh': 'exit 0',
    ...under(G, { 'README.md': '', 'h/.DS_Store': '', 'h/.idea/x.xml': '', 'h/a/notes.txt': '' }),
    ...Object.assign({}, ...names.map((name) => golden(`h/${name}`, OK))),
  });
  const { hooks, pass_rate } = await runJson(root);
  expect(hooks[0].cases.map(({ name }) => name)).toEqual(names);
  expect(pass_rate).toBe(1);
});

test('however input.json is saved, the hook gets one compact line', async () => {
  const saved = '\uFEFF{\r\n  "a": "\\u00e9",\r\n  "b": [ 1 ]\r\n}\r\n';
  const expected = `\uFEFF${JSON.stringify({ ...OK, stdout_pattern: '{"a":"é","b":[1]}\nend' }, null, 2).replaceAll('\n', '\r\n')}`;
  const root = project(
    under('mes hooks é', { 'hooks/handlers/h.sh': 'cat; echo end', ...golden('h/c', expected, saved) }),
  );
  expect((await runCases(join(root, 'mes hooks é'))).c.status).toBe('pass');
  expect((await runCases(join(root, 'mes hooks é'), ['--no-sandbox'])).c.status).toBe('pass');
});

test('input.txt is sent byte for byte', async () => {
  const root = oneCase(
    'od -An -tx1',
    { ...OK, stdout_pattern: ' ef bb bf ff 0d 0a 00' },
    {},
    { 'input.txt': Buffer.from('efbbbfff0d0a00', 'hex') },
  );
  rmSync(join(root, G, 'h/c/input.json'));
  expect((await runCases(root)).c.status).toBe('pass');
});

test('the fixture is copied verbatim, and the hook changes only the copy', async () => {
  const script = './run.sh; cat .dot; readlink link; echo changed > .dot';
  const root = oneCase(
    script,
    { ...OK, stdout_pattern: 'ran\ndot\n.dot' },
    {},
    { 'fixture/run.sh': '#!/bin/sh\necho ran', 'fixture/.dot': 'dot\n' },
  );
  symlinkSync('.dot', join(root, G, 'h/c/fixture/link'));
  expect((await runCases(root)).c.status).toBe('pass');
  expect((await runCases(root)).c.status).toBe('pass');
});

test.each([
  ['{"jobs": 0}', 'config.json:1:2: jobs must be >= 1, got 0'],
  ['{"sandbox": false}', 'unknown key "sandbox"'],
  ['{"mounts": ["/no/such"]}', 'the mount /no/such does not exist'],
  ['{"mounts": ["/"]}', 'would show your whole HOME'],
  ['{"mounts": ["~"]}', 'would show your whole HOME'],
  ['{', 'config.json:1:2: invalid JSON'],
])('the config %s stops the run', async (config, message) => {
  const root = project({
    'hooks/handlers/h.sh': '',
    ...golden('h/c', OK),
    '.harness-evals/config.json': config,
  });
  expect(await hookgold(root)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('a file that is nearly cases.jsonl or hook.json is a broken case', async () => {
  const near = ['Cases.jsonl', 'case.jsonl', 'cases.json', 'hooks.json'];
  const files = Object.fromEntries([...near, 'notes.json'].map((name) => [`${G}/h/${name}`, '{}']));
  const cases = await runCases(project({ 'hooks/handlers/h.sh': '', ...golden('h/c', OK), ...files }));
  const broken = Object.values(cases).filter(({ status }) => status === 'error');
  expect(broken.map(({ name }) => name).toSorted()).toEqual(near);
  expect(broken.find(({ name }) => name === 'case.jsonl').failures[0].hint).toBe(
    'Did you mean "cases.jsonl"?',
  );
});
