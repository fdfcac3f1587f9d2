import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hookgold, jsonOf, runCases, USERS } from '../testing/cli.js';
import { GUARD, GUARDED, repository, shell } from '../testing/git.js';
import { bashCall, golden, oneCase, project, registering, write } from '../testing/project.js';
import { findSecrets } from './secrets.js';

const KEY = `-----BEGIN ${'OPENSSH'} PRIVATE KEY-----\ncanary\n`;
const SECRET = {
  'api/.env': 'A=canary',
  'api/deep/.env.production': 'A=canary',
  '.claude/hooks/.env': 'A=canary',
  '.claude/settings.local.json': '{"env": {"A": "canary"}}',
  '.vault_pass': 'canary',
  'profiles.clj': '{:password "canary12"}',
  'site/wp-config.php': '<?php define("DB_PASSWORD", "canary");',
  'certs/server.key': 'canary',
  'config/credentials.json': '{"a": "canary"}',
  'config/database.yml': 'password: canary12',
  'deploy/ci': KEY,
  'dist/.env': 'A=canary',
  'hooks/vars.sh': '# Mine.\nexport SLACK_TOKEN=canary12\n',
  'my café/.npmrc': 'canary',
};
const KEPT = {
  'api/.env.example': 'A=',
  'dist/secrets.json': '["password"]',
  'dist/ca.pem': 'a certificate',
  'hooks/lib/secrets.py': 'import re\nPASSWORD = re.compile("x")\n',
  'hooks/patterns.txt': 'password=[a-z]+\n',
  'node_modules/kit/test/server.key': KEY,
  'tools/env/pyvenv.cfg': '',
  'tools/env/lib/cacert.pem': '',
};

// Everything is ignored, but for what is named.
async function withIgnored(files, tracked = {}) {
  const root = await repository(tracked);
  write(root, { ...files, '.git/info/exclude': '*\n' });
  return root;
}

test('it finds ignored secrets at any depth, and leaves dependencies, build output and what git tracks', async () => {
  const root = await withIgnored(
    { ...SECRET, ...KEPT, 'secrets/a': '' },
    { 'api/test.env': 'A=1', 'api/a.key': KEY },
  );
  expect(findSecrets(root).toSorted()).toEqual([...Object.keys(SECRET), 'secrets'].toSorted());
});

test('a repository inside another ignores by its own rules, and outside git only what is certain counts', async () => {
  const root = await repository({ a: '' });
  write(root, { 'sub/.gitignore': 'token.txt\n', 'sub/token.txt': '', 'sub/auth.json': '' });
  await shell(root, 'git init -q sub');
  expect(findSecrets(root).toSorted()).toEqual(['sub/.git', 'sub/token.txt']);
  expect(findSecrets(project({ 'api/.env': '', 'api/a.pem': KEY, 'api/secrets.txt': '' }))).toEqual([
    'api/.env',
    'api/a.pem',
  ]);
});

const PEEK = 'cat >/dev/null; grep -Rhs "canar[y]" /repo/ /project/; . "${0%/*}/.env"; echo "It is $A."';
const PEEKING = {
  '.claude/hooks/peek.sh': PEEK,
  '.claude/settings.json': registering('SessionStart', 'bash "$CLAUDE_PROJECT_DIR/.claude/hooks/peek.sh"'),
};
const START = { hook_event_name: 'SessionStart' };

test('no command shows a hook the secrets, or writes one down', async () => {
  const root = await withIgnored(SECRET, {
    ...PEEKING,
    ...golden('peek/c', { exit_code: 0, stdout_pattern: 'It is .' }, START, {
      'case.json': { include: ['.'] },
    }),
  });
  await shell(root, 'echo >> .claude/hooks/peek.sh; git add -u');
  write(root, { history: `${JSON.stringify(START)}\n` });
  for (const line of [
    'run --coverage',
    'run --staged',
    'check',
    'mutate',
    'validate --base HEAD',
    'explain --event SessionStart',
    'replay history --save',
    'new peek d',
  ]) {
    const { stdout, stderr, exitCode } = await hookgold(root, [...line.split(' '), '--json']);
    expect([line, exitCode, `${stdout}${stderr}`.includes('canary')]).toEqual([line, 0, false]);
  }
  await shell(root, 'rm -r .harness-evals/golden/peek/c');
  expect((await shell(root, 'grep -r canary .harness-evals')).all).toBe('');
});

test('init takes no word from a secret file, or from a link that leaves the repository', async () => {
  const root = await withIgnored(
    { '.claude/hooks/.env': 'A="canaryone"' },
    {
      '.claude/hooks/g.sh': '. "${0%/*}/.env"; : "${0%/*}/words.txt"; grep "canar[y]" >&2 && exit 2; exit 0',
      '.claude/settings.json': registering(
        'UserPromptSubmit',
        'bash "$CLAUDE_PROJECT_DIR/.claude/hooks/g.sh"',
      ),
    },
  );
  symlinkSync(join(project({ key: '"canarytwo"' }), 'key'), join(root, '.claude/hooks/words.txt'));
  expect((await jsonOf(root, ['init'])).seen).toHaveLength(1);
  expect((await shell(root, 'grep -rE "canary(one|two)" .harness-evals')).all).toBe('');
});

test('a secret in a folder that a copy only borrows is hidden too', async () => {
  const many = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`dist/${index}`, '']));
  const root = await withIgnored(
    { ...many, 'dist/.env': 'canary' },
    {
      ...GUARDED,
      'package.json': {},
      '.harness-evals/config.json': { ignore_findings: ['lost-when-installed'] },
    },
  );
  write(root, {
    'hooks/handlers/g.sh': `[ -e /repo/dist/1 ] && [ ! -s /repo/dist/.env ] || exit 7\n${GUARD}`,
  });
  expect(await jsonOf(root, ['validate', '--base', 'HEAD'])).toMatchObject({ pass_rate: 1 });
});

test('a hook cannot reach a socket in the repository', async () => {
  const connects = `node -e "net.connect(process.argv[1]).on('error', () => process.exit(7)).end()" "$CLAUDE_PLUGIN_ROOT/hooks/db"`;
  const root = oneCase(connects, { exit_code: 0 });
  const server = createServer((socket) => socket.end()).listen(join(root, 'hooks/db'));
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect((await runCases(root)).c.exit_actual).toBe(7);
  expect((await runCases(root, ['--no-sandbox'])).c.exit_actual).toBe(0);
});

test('new --fixture leaves out what git ignores, and says so', async () => {
  const root = await repository({ ...GUARDED, '.gitignore': '*.log\n.env\ntmp/\n', 'api/a.js': '' });
  write(root, { 'api/.env': 'canary', 'api/b.log': '', 'tmp/x/a.js': '', 'tmp/x/.env': 'canary' });
  const made = async (name, folder) => {
    const { path, notes } = await jsonOf(root, ['new', 'g', name, '--bash', 'ls', '--fixture', folder]);
    return [(await shell(root, `ls -A ${path}/fixture`)).all, notes.join(' ')];
  };
  expect(await made('a', 'api')).toEqual(['a.js', expect.stringContaining('api/.env, api/b.log')]);
  expect(await made('b', 'tmp/x')).toEqual([
    'a.js',
    expect.stringMatching(/git ignores tmp\/x.*tmp\/x\/.env/),
  ]);
});

describe('a mount that config.json asks for', () => {
  function asking(mount, files = {}) {
    const HOME = project({ '.ssh/key': 'canary', 'tools/a': '' });
    const root = project({
      'hooks/handlers/h.sh': `cat ${HOME}/.ssh/key`,
      '.harness-evals/config.json': { mounts: [mount] },
      ...golden('h/c', { exit_code: 0, stdout_pattern: 'canary' }, bashCall('ls')),
      ...files,
    });
    symlinkSync(join(HOME, '.ssh'), join(root, 'link'));
    return { root, HOME };
  }

  test.each([
    'run',
    'check',
    'init',
    'doctor',
    'mutate',
    'bench',
    'explain --bash ls',
    'battery h',
    'scenario',
  ])('stops %s until it is granted', async (line) => {
    const { root, HOME } = asking('~/.ssh');
    expect(await hookgold(root, line.split(' '), { env: { HOME } })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`export HOOKGOLD_MOUNTS='${HOME}/.ssh'`),
    });
  });

  test.each(['~/.ssh', 'link', '~/tools/../.ssh'])('is judged by where %s leads', async (mount) => {
    const { root, HOME } = asking(mount);
    const refused = await hookgold(root, [], { env: { HOME, HOOKGOLD_MOUNTS: `${root}:~/tools` } });
    const [, HOOKGOLD_MOUNTS] = /HOOKGOLD_MOUNTS='(.*)'/.exec(refused.stderr);
    expect([refused.exitCode, HOOKGOLD_MOUNTS]).toEqual([2, `${root}:${HOME}/tools:${HOME}/.ssh`]);
    expect((await hookgold(root, [], { env: { HOME, HOOKGOLD_MOUNTS } })).exitCode).toBe(0);
  });

  test.each([
    ['~', 'whole HOME'],
    ['link', 'must be an absolute path'],
    ['/no/such', 'does not exist'],
  ])('cannot be granted as %s', async (HOOKGOLD_MOUNTS, message) => {
    const { root, HOME } = asking('~/.ssh');
    expect((await hookgold(root, [], { env: { HOME, HOOKGOLD_MOUNTS } })).stderr).toContain(message);
    expect(readFileSync(join(HOME, '.ssh/key'), 'utf8')).toBe('canary');
  });
});

test.each(USERS)("as %s, secrets are hidden in a repository of another user's too", async (_, become) => {
  const root = await withIgnored(
    { 'api/token.txt': 'canary' },
    {
      'hooks/handlers/h.sh': 'cat /repo/api/token.txt',
      ...golden('h/c', { exit_code: 0, stdout_pattern: '' }),
    },
  );
  const options = await become(join(root, '.harness-evals'));
  expect((await runCases(root, [], { ...options, env: { HOME: project() } })).c.status).toBe('pass');
});

test('a run that fails names the hidden file that the hook reads', async () => {
  const root = await withIgnored(
    { 'hooks/rules.local.json': '["deploy"]' },
    {
      ...GUARDED,
      'hooks/handlers/g.sh': `grep -q deploy "\${0%/*}/../rules.local.json" || exit 0\n${GUARD}`,
    },
  );
  expect(await hookgold(root)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('g names hooks/rules.local.json, which git ignores'),
  });
});
