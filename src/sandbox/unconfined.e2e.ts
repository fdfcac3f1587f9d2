import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hookgold, runJson } from '../testing/cli.js';
import { oneCase } from '../testing/project.js';
import { pathMap } from './path-map.js';

test("paths are mapped on the way in and out, and the caller's environment stays out", async () => {
  const script = 'cat "$(jq -r .file)"; echo $PWD $HOME $TMPDIR $0 "$(realpath "$0")" ${HG_CANARY-clean}';
  const stdout_pattern =
    'found\n/project /home/user /tmp /repo/hooks/handlers/h.sh /repo/hooks/handlers/h.sh clean';
  const root = oneCase(
    script,
    { exit_code: 0, stdout_pattern },
    { file: '/project/a' },
    { 'fixture/a': 'found\n' },
  );
  const { hooks } = await runJson(root, ['--no-sandbox'], { env: { HG_CANARY: 'tweet' } });
  expect(hooks[0].cases[0].failures).toBeUndefined();
  expect(hooks[0].confined).toBe(false);
});

test('HOOKGOLD_NO_SANDBOX=1 runs unconfined and says so; 0 does not', async () => {
  const root = oneCase('', { exit_code: 0 });
  expect((await hookgold(root, [], { env: { HOOKGOLD_NO_SANDBOX: '1' } })).stdout).toContain('UNCONFINED');
  expect((await hookgold(root, [], { env: { HOOKGOLD_NO_SANDBOX: '0' } })).stdout).toContain(' confined');
});

const pairs = [
  ['/project', '/tmp/é (1)/project'],
  ['/tmp', '/tmp/é (1)/tmp'],
];

test('only whole paths are mapped', () => {
  const mapped = (text) => pathMap([['/project', '/X']])(Buffer.from(text)).toString();
  expect(mapped('"/project" /project/a a\\n/project file:///project in /project.')).toBe(
    '"/X" /X/a a\\n/X file:///X in /X.',
  );
  const untouched = '/projects /project-b /project.bak a/project ./project ~/project ${A}/project';
  expect(mapped(untouched)).toBe(untouched);
});

test('mapping there and back changes nothing', () => {
  const [there, back] = [pathMap(pairs), pathMap(pairs.map(([from, to]) => [to, from]))];
  const piece = fc.constantFrom('/project', '/tmp', '/', 'a', ' ', '"', '.', '\n', '\xff');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const bytes = Buffer.from(pieces.join(''), 'latin1');
      expect(back(there(bytes))).toEqual(bytes);
      // A map that does nothing would also come back.
      expect(there(Buffer.concat([bytes, Buffer.from(' /tmp')])).toString()).toMatch(/ \/tmp\/é \(1\)\/tmp$/);
    }),
    { numRuns: 500 },
  );
});
