// How many calls a command makes. A wrapper around bubblewrap counts them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callerPath, findCommand } from '../../base/paths.js';
import { hookgold } from '../../testing/cli.js';
import { GUARD, GUARDED, repository, shell } from '../../testing/git.js';
import { bashCall, golden, project, registering } from '../../testing/project.js';

async function callsOf(root, args) {
  const folder = project();
  const bin = project({
    bwrap: `#!/bin/sh\necho "$*" | grep -o '[a-z]*\\.sh' >>${folder}/calls\nexec ${findCommand('bwrap', callerPath())} "$@"\n`,
  });
  const { stdout } = await hookgold(root, args, { env: { PATH: `${bin}:${process.env.PATH}` } });
  const scripts = readFileSync(join(folder, 'calls'), 'utf8').split('\n');
  return { stdout, of: (script) => scripts.filter((each) => each === script).length };
}

const blocking = (count) =>
  Object.assign(
    {},
    ...Array.from({ length: count }, (_, at) =>
      golden(`g/more-${at}`, { exit_code: 2 }, bashCall(`deploy ${at}`)),
    ),
  );

test('more cases of one behaviour cost check one call each', async () => {
  const [few, many] = [
    await repository({ ...GUARDED, ...blocking(30) }),
    await repository({ ...GUARDED, ...blocking(50) }),
  ];
  expect((await callsOf(many, ['check'])).of('g.sh') - (await callsOf(few, ['check'])).of('g.sh')).toBe(20);
});

test('a later case is still found out, also where a long text is blocked for its length', async () => {
  const root = await repository({
    ...GUARDED,
    ...blocking(8),
    'hooks/handlers/g.sh': `read -r call
[ \${#call} -lt 9999 ] || { echo 'too long' >&2; exit 2; }
[[ $call == *deploy* || $call == *'"danger":true'* ]] || exit 0\necho no >&2\nexit 2\n`,
    ...golden('g/z', { exit_code: 2 }, { ...bashCall('ls'), danger: true }),
  });
  expect((await hookgold(root, ['check'])).stdout).toContain('g/z: dead-on-real-input');
});

test('each branch that shares one message is varied', async () => {
  const words = ['one', 'two', 'three', 'four', 'five', 'six'].map((word) => `wipe${word}`);
  const root = await repository({
    ...GUARDED,
    'hooks/handlers/g.sh': `read -r call; deny() { echo no >&2; exit 2; }
case $call in *deploy*|${words
      .slice(0, -1)
      .map((word) => `*${word}*`)
      .join('|')}) deny;; *'wipesix"'*) deny;; esac\n`,
    ...Object.assign(
      {},
      ...words.map((word, at) => golden(`g/more-${at}`, { exit_code: 2 }, bashCall(word))),
    ),
  });
  expect((await hookgold(root, ['check'])).stdout).toContain('g/more-5: fails-open');
});

test.each([
  ['a variable', { env: { LIST: 'policy/allow.md' } }, '$LIST'],
  ['another file', {}, '$(cat "$CLAUDE_PROJECT_DIR/.claude/where" 2>/dev/null)'],
])('validate sees a file that a hook finds through %s', async (_, settings, path) => {
  const root = await repository({
    ...GUARDED,
    'hooks/hooks.json': {},
    'hooks/handlers/g.sh': `grep -qs deploy "$CLAUDE_PROJECT_DIR/${path}" && exit 0\n${GUARD}`,
    '.claude/settings.json': {
      ...settings,
      ...registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR"/hooks/handlers/g.sh'),
    },
    '.claude/where': 'policy/allow.md',
    'policy/allow.md': 'ls\n',
  });
  await shell(root, 'echo deploy >>policy/allow.md');
  expect((await hookgold(root, ['validate', '--base', 'HEAD'])).stdout).toContain(
    'g/blocks loses its verdict',
  );
});

test('validate only runs the cases of a hook that the change cannot affect, and once', async () => {
  const root = await repository({
    ...GUARDED,
    'hooks/handlers/other.sh': GUARDED['hooks/handlers/g.sh'],
    ...golden('other/blocks', { exit_code: 2 }, bashCall('deploy')),
    ...golden('other/allows', { exit_code: 0 }, bashCall('ls')),
  });
  await shell(root, 'echo : >>hooks/handlers/g.sh');
  const { stdout, of } = await callsOf(root, ['validate', '--base', 'HEAD']);
  expect([stdout, of('other.sh')]).toEqual(['accepted: 4 passed, 0 failed', 2]);
});
