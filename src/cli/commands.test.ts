import { expect, test } from 'vitest';
import { hookgold } from '../testing/cli.js';
import { GUARDED, repository } from '../testing/git.js';
import { bashCall } from '../testing/project.js';
import { COMMANDS } from './commands.js';

const ROWS = [
  ['init', [], 0, /Nothing to do for 1 hook/],
  ['new', ['g', 'c', '--bash', 'deploy now'], 0, /block/],
  ['run', [], 0, /2 passed, 0 failed/],
  ['check', [], 0, /0 faults/],
  ['explain', ['--bash', 'deploy'], 0, /^block: /m],
  ['inspect', [], 0, /blocks "deploy"/],
  ['replay', ['history.jsonl'], 0, /^BLOCK g: Bash deploy/],
  ['bench', ['g/nope'], 2, /nope/],
  ['mutate', ['--shard', '1/4'], 0, /^Score 0\.\d/m],
  ['battery', ['g', '--category', 'download'], 0, /0 of \d+/],
  ['validate', ['--base', 'HEAD'], 0, /accepted/i],
  ['confirm', ['g/nope'], 2, /nope/],
  ['scenario', [], 2, /no scenario/],
  ['eval', [], 2, /no eval/],
  ['agent', ['run', 'claude', '--prompt', 'hi', '--use-mock-harness'], 0, /"type"/],
  ['doctor', [], 0, /bubblewrap/],
];

test.each(ROWS)('the built %s runs', async (name, args, exitCode, said) => {
  const root = await repository({ ...GUARDED, 'history.jsonl': JSON.stringify(bashCall('deploy')) });
  const ran = await hookgold(root, [name, args].flat());
  expect(`${ran.stdout}\n${ran.stderr}`).toMatch(said);
  expect(ran.exitCode).toBe(exitCode);
});

test('each command has a row', () => {
  const names = Object.values(COMMANDS).flatMap((entries) => entries.map(({ usage }) => usage.split(' ')[0]));
  expect(ROWS.map(([name]) => name)).toEqual(expect.arrayContaining(names));
});
