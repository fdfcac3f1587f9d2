import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, cpSync, openSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, runCases, USERS } from '../testing/cli.js';
import { golden, oneCase, project, REPOSITORY, write } from '../testing/project.js';

// Expecting an exit code that never comes makes the result carry what the hook printed.
const SHOW = { exit_code: 99 };

async function listen(address) {
  const server = createServer((socket) => socket.end()).listen(address);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address();
}

describe.each(USERS)('as %s', (_, become) => {
  // Each probe also runs unconfined, which shows that it can succeed.
  async function bothWays(root, folders = [], env = {}) {
    const options = { ...(await become(root, ...folders)), env: { HOME: project(), ...env } };
    const confined = (await runCases(root, [], options)).c;
    expect(confined.exit_actual).not.toBeNull();
    return {
      confined: confined.stdout,
      unconfined: async () => (await runCases(root, ['--no-sandbox'], options)).c.stdout,
    };
  }

  // Unconfined runs rewrite /tmp in inputs, so host paths are written into the script.
  test('a hook cannot write outside its scratch folders', async () => {
    const outside = project();
    const root = oneCase(
      `for d in ${outside} "$CLAUDE_PLUGIN_ROOT" hooks "$PWD" "$HOME" "$TMPDIR"; do touch "$d/x" && echo "$d"; done`,
      SHOW,
    );
    const { confined, unconfined } = await bothWays(root, [outside]);
    expect(confined).toBe('/project\n/home/user\n/tmp\n');
    expect([readdirSync(outside), readdirSync(join(root, 'hooks'))]).toEqual([[], ['handlers']]);
    await unconfined();
    expect(readdirSync(outside)).toEqual(['x']);
  });

  test('a hook cannot make the repository writable, and has no powers', async () => {
    const script = `mount -o remount,rw,bind /repo; unshare -Urm mount -o remount,rw,bind /repo; touch /repo/x
      for d in / /usr /etc /repo /repo/.harness-evals /proc/sys/kernel/hostname; do test -w $d && echo $d; done
      grep -E '^(CapEff|NoNewPrivs)' /proc/self/status; id -u`;
    const root = oneCase(script, SHOW);
    expect((await bothWays(root)).confined).toBe('CapEff:\t0000000000000000\nNoNewPrivs:\t1\n1000\n');
    expect(readdirSync(root)).not.toContain('x');
  });

  test("a hook cannot read the caller's HOME, not even beside a folder on PATH", async () => {
    const home = project({
      canary: 'home\n',
      'bin/a': '',
      'lib/a': '',
      '.local/bin/a': '',
      '.local/share/canary': 'local\n',
      '.cargo/bin/a': '',
      '.cargo/credentials.toml': 'cargo\n',
    });
    const root = oneCase(`cd ${home}; cat canary .local/share/canary .cargo/credentials.toml`, SHOW);
    const PATH = `${home}:${home}/bin:${home}/.local/bin:${home}/.cargo/bin:${process.env.PATH}`;
    const { confined, unconfined } = await bothWays(root, [home], { HOME: home, PATH });
    expect(confined).toBe('');
    expect(await unconfined()).toBe('home\nlocal\ncargo\n');
  });

  test("a hook cannot read the caller's environment, also through /proc", async () => {
    const root = oneCase(
      `env | grep -c ^HG_CANARY; cat /proc/[0-9]*/{environ,cmdline} | tr '\\0' '\\n' | grep -m1 ^HG_CANARY`,
      SHOW,
    );
    const { confined } = await bothWays(root, [], { HG_CANARY: 'tweet' });
    expect(confined).toBe('0\n');
  });

  test('a hook cannot read expected.json, .git or .env', async () => {
    const root = oneCase(
      'grep -Rhos "exit_code\\|twee[t]" "$CLAUDE_PLUGIN_ROOT"/ --exclude=h.sh --exclude-dir=results | sort',
      SHOW,
    );
    write(root, { '.git/config': 'tweet', '.env': 'tweet', 'secrets/prod': 'tweet' });
    symlinkSync('secrets/prod', join(root, '.env.prod'));
    const { confined, unconfined } = await bothWays(root);
    expect(confined).toBe('');
    expect(await unconfined()).toBe('exit_code\ntweet\ntweet\ntweet\ntweet\n');
  });

  test('a hook cannot reach a loopback port or a unix socket', async () => {
    const folder = project();
    const { port } = await listen({ host: '127.0.0.1', port: 0 });
    const targets = [{ host: '127.0.0.1', port }, { path: await listen({ path: join(folder, 's') }) }];
    const probe = `for (const t of ${JSON.stringify(targets)}) net.connect(t).on("connect", () => console.log("reached")).on("error", () => console.log("refused"))`;
    const { confined, unconfined } = await bothWays(oneCase(`node -e '${probe}'`, SHOW), [folder]);
    expect(confined).toBe('refused\nrefused\n');
    expect(await unconfined()).toBe('reached\nreached\n');
  });

  test('bash, jq, git, awk, node and python3 work', async () => {
    const script = `jq -n '"jq"' -r; git init -q . && git commit -q --allow-empty -m git && git log --format='%s %an'
      awk 'BEGIN { print "awk" }'; node -p 'os.userInfo().username'; python3 -c 'import json, socket; print(socket.gethostbyname("localhost"))'`;
    expect((await bothWays(oneCase(script, SHOW))).confined).toBe('jq\ngit user\nawk\nuser\n127.0.0.1\n');
  });

  test('tools that are installed under HOME work', async () => {
    const home = project({
      '.nvm/versions/node/v20/lib/marker': '',
      '.pyenv/shims/python3': '#!/bin/sh\nexec "${0%/*}/../versions/3/bin/python3"',
      '.pyenv/versions/3/bin/python3': '#!/bin/sh\necho pyenv',
      '.local/bin/.keep': '',
      '.local/share/jq/bin/jq': '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/name"',
      '.local/share/jq/lib/name': 'linked\n',
    });
    const node = join(home, '.nvm/versions/node/v20/bin/node');
    cpSync(process.execPath, node);
    symlinkSync(join(home, '.local/share/jq/bin/jq'), join(home, '.local/bin/jq'));
    const PATH = `${home}/.nvm/versions/node/v20/bin:${home}/.pyenv/shims:${home}/.local/bin:${process.env.PATH}`;
    const { confined } = await bothWays(oneCase('node -p process.execPath; python3; jq', SHOW), [home], {
      HOME: home,
      PATH,
    });
    expect(confined).toBe(`${node}\npyenv\nlinked\n`);
  });
});

test('the world is the same on every machine', async () => {
  const script =
    'echo $PWD $HOME $CLAUDE_PROJECT_DIR $(whoami) $(uname -n) $TZ $LC_ALL; find ~ /tmp -mindepth 1; ls /project/hooks/*';
  const root = oneCase(script, {
    exit_code: 0,
    stdout_pattern: '/project /home/user /project user hookgold UTC C.UTF-8\n/home/user/.claude\nh.sh',
  });
  expect(
    (await runCases(root, [], { env: { TZ: 'Asia/Tokyo', PATH: '/usr/bin:/bin' } })).c.failures,
  ).toBeUndefined();
});

test('stdio is sockets, as in Claude Code', async () => {
  const { c } = await runCases(
    oneCase('cat /dev/stdin || echo no > /dev/stderr || cat', { exit_code: 0, stdout_pattern: '{}' }),
  );
  expect(c.status).toBe('pass');
});

test("a worktree's .git file is hidden", async () => {
  const root = oneCase('cat /repo/.git', { exit_code: 0, stdout_pattern: '' });
  write(root, { '.git': 'gitdir: /elsewhere' });
  expect((await runCases(root)).c.status).toBe('pass');
});

test('expectations stay hidden behind a symlink and under a mount', async () => {
  const parent = project({ 'shared.txt': 'mounted\n' });
  const root = join(parent, 'repo');
  write(root, {
    'hooks/handlers/h.sh': `cat ${parent}/shared.txt; cat {/repo,${root}}/{cases/c,.harness-evals/golden/h/d}/expected.json | grep -c .`,
    '.harness-evals/config.json': { mounts: ['..'] },
    'cases/c/input.json': {},
    'cases/c/expected.json': SHOW,
    ...golden('h/d', SHOW),
  });
  symlinkSync('../../../cases/c', join(root, '.harness-evals/golden/h/c'));
  expect((await runCases(root, [], { env: { HOOKGOLD_MOUNTS: parent } })).c.stdout).toBe('mounted\n0\n');
});

test("a fixture's hooks folder is merged with the real one, which it cannot replace", async () => {
  const fixture = { 'fixture/hooks/useThing.ts': '', 'fixture/hooks/handlers/h.sh': 'replaced' };
  const root = oneCase(
    'ls hooks; head -c 2 hooks/handlers/h.sh',
    { exit_code: 0, stdout_pattern: 'handlers\nuseThing.ts\nls' },
    {},
    fixture,
  );
  expect((await runCases(root)).c.status).toBe('pass');
  expect((await runCases(root, ['--no-sandbox'])).c.status).toBe('pass');
});

const LIBRARY = `import(${JSON.stringify(join(REPOSITORY, 'dist/index.js'))}).then(({ run }) => run()).then(({ passed }) => console.log(passed, 'passed'))`;

test.each([[[CLI]], [['-e', LIBRARY]]])(
  'a descriptor that was inherited does not reach the hook: %#',
  async (args) => {
    const canary = join(project({ canary: '' }), 'canary');
    const root = oneCase('echo leaked >&40', { exit_code: 1 });
    const fd = openSync(canary, 'w');
    const child = spawn(process.execPath, args, {
      cwd: root,
      stdio: ['ignore', 'pipe', ...Array(38).fill('ignore'), fd],
    });
    closeSync(fd);
    expect(await text(child.stdout)).toContain('1 passed');
    expect(readFileSync(canary, 'utf8')).toBe('');
  },
);
