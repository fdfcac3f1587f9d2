import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { hookgold, jsonOf } from '../testing/cli.js';
import { GUARDED } from '../testing/git.js';
import { bashCall, golden, project } from '../testing/project.js';

const HOSTILE = '<a>&amp; &lt; ]]> 100%\n::error::forged';
const mixed = () =>
  project({
    'hooks/handlers/h.sh': `printf '%s\\e' '${HOSTILE}'; exit 1`,
    ...golden('h/passes', { exit_code: 1 }, bashCall('ls')),
    ...golden('h/a,b: "<&>"', { exit_code: 0, stdout_pattern: '' }),
    ...golden('h/broken', '{'),
  });

test('the JUnit file is read back by another parser, with hook text as text', async () => {
  const root = mixed();
  await hookgold(root, ['--strict', '--junit', 'out/junit.xml']);
  const read = `import json, sys, xml.etree.ElementTree as E
r = E.parse(sys.argv[1]).getroot()
print(json.dumps([r.attrib, [[c.get("name"), [k.tag for k in c], c.findtext("system-out")] for c in r.iter("testcase")]]))`;
  expect(
    JSON.parse((await execa('python3', ['-c', read, join(root, 'out/junit.xml')])).stdout),
  ).toMatchObject([
    { tests: '4', failures: '2', errors: '1' },
    [
      ['a,b: "<&>"', ['failure', 'system-out'], `${HOSTILE}\uFFFD`],
      ['broken', ['error'], null],
      ['passes', [], null],
      ['h: exit-does-not-block', ['failure'], null],
    ],
  ]);
  expect((await hookgold(root, ['--junit', 'hooks'])).exitCode).toBe(2);
});

test('under GitHub Actions, the only workflow commands are our annotations', async () => {
  const root = mixed();
  const env = { GITHUB_ACTIONS: 'true' };
  const commands = (await hookgold(root, [], { env })).stdout
    .split('\n')
    .filter((line) => line.trim().startsWith('::'));
  expect(commands.map((line) => line.split('::')[1])).toEqual([
    'error file=.harness-evals/golden/h/a%2Cb%3A "<&>"/expected.json,title=h/a%2Cb%3A "<&>"',
    'error file=.harness-evals/golden/h/broken/expected.json,title=h/broken',
    'warning file=hooks/handlers/h.sh,line=2,title=h%3A exit-does-not-block',
  ]);
  expect(commands[0]).toContain('100%25');
  expect((await jsonOf(root, [], { env })).total).toBe(3);
});

test('annotations give faults before advice', async () => {
  const root = project({
    'hooks/handlers/a.sh': '',
    'hooks/handlers/z.sh': 'exit 1',
    ...golden('a/c', { exit_code: 0 }, bashCall('ls')),
    ...golden('z/c', { exit_code: 0 }, bashCall('ls')),
    'hooks/hooks.json': {
      hooks: {
        Stop: [{ hooks: [{ type: 'command', command: 'true', timeout: 5000 }] }],
        PreToolUse: [{ matcher: 'bash', hooks: [{ type: 'command', command: 'echo' }] }],
      },
    },
  });
  const { stdout } = await hookgold(root, ['check'], { env: { GITHUB_ACTIONS: 'true' } });
  expect(stdout.match(/^::\w+/gm).join('')).toMatch(/^(?:::error)+(?:::warning)+$/);
});

test('check writes JUnit too: a test for each sound hook, and a failure for each fault', async () => {
  const root = project({
    ...GUARDED,
    'hooks/handlers/h.sh': 'exit 1',
    ...golden('h/c', { exit_code: 1 }, bashCall('ls')),
  });
  expect((await hookgold(root, ['check', '--junit', 'j.xml'])).exitCode).toBe(1);
  const xml = readFileSync(join(root, 'j.xml'), 'utf8');
  expect(xml).toMatch(/<testcase classname="g" name="has no fault"[^>]*\/>/);
  expect(xml).toMatch(/name="h: exit-does-not-block"[^>]*>\s*<failure/);
});
