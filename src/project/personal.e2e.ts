import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { merged } from '../base/fields.js';
import { hookgold, jsonOf } from '../testing/cli.js';
import { shell } from '../testing/git.js';
import { project, registering, write } from '../testing/project.js';

const TOKEN = `ghp_${'Zq7'.repeat(12)}`;
const GUARD = `#!/bin/sh
. "$HOME/.claude/hooks/lib.sh"
case "$(jq -r .tool_input.command)" in *"$WORD"*) echo "No." >&2; exit 2;; esac`;
const at = (HOME) => ({ env: { HOME, CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined } });
const explain = (cwd, home, command, more = []) =>
  jsonOf(cwd, ['explain', '--user', '--bash', command, ...more], at(home));

test.each([
  '~/.claude/hooks/h.sh',
  '"$HOME"/.claude/hooks/h.sh',
  'sh "${HOME}/.claude/hooks/h.sh"',
  '"<home>/.claude/hooks/h.sh"',
])('a hook registered as %s starts with its library, in any folder', async (command) => {
  const home = join(project(), 'José N');
  write(home, {
    '.claude/hooks/h.sh': GUARD,
    '.claude/hooks/lib.sh': 'WORD=deploy',
    '.claude/settings.json': `\uFEFF${JSON.stringify(registering('PreToolUse', command.replace('<home>', home)))}\r\n`,
  });
  const before = readdirSync(home, { recursive: true });
  for (const cwd of [home, project()]) {
    expect(await explain(cwd, home, 'deploy')).toMatchObject({ decision: 'block', hooks: [{ hook: 'h' }] });
    expect((await explain(cwd, home, 'ls')).decision).toBe('none');
  }
  expect(readdirSync(home, { recursive: true })).toEqual(before);
});

test('a hook sees nothing else of HOME, and no credential of the settings is passed on or printed', async () => {
  const home = project({
    '.ssh/id_rsa': 'canary-1',
    'notes.txt': 'canary-2',
    '.claude/.credentials.json': 'canary-3',
    '.claude/projects/p/s.jsonl': 'canary-4',
    '.claude/hooks/.env': 'KEY=canary-5',
    '.claude/hooks/h.sh':
      '#!/bin/sh\ncat ~/.ssh/id_rsa ~/notes.txt ~/.claude/.credentials.json ~/.claude/settings.json ~/.claude/hooks/.env >&2\ngrep -r canary- ~ --exclude=h.sh >&2; env >&2; echo "$@" >&2; exit 2',
    '.claude/settings.json': [
      registering('PreToolUse', `~/.claude/hooks/h.sh --token ${TOKEN}`),
      registering('Stop', `curl -H "Authorization: Bearer ${TOKEN}" https://me:canary-7@example.org`),
      { hooks: { Stop: [{ hooks: [{ type: 'http', url: `https://example.org/?key=${TOKEN}` }] }] } },
      { env: { ANTHROPIC_API_KEY: 'canary-6', OTHER: TOKEN, LEVEL: 'strict' } },
    ].reduce(merged),
  });
  const { hooks } = await explain(home, home, 'ls');
  expect(hooks[0].stderr).toContain('LEVEL=strict');
  for (const args of [['explain', '--bash', 'ls'], ['check'], ['inspect']])
    for (const format of [[], ['--json']]) {
      const { stdout, stderr } = await hookgold(home, [...args, '--user', ...format], at(home));
      expect(stdout).not.toBe('');
      expect(stdout + stderr).not.toMatch(/canary-\d|Zq7Zq7/);
    }
}, 180_000);

test.each(['check', 'run', 'init', 'inspect'])('%s refuses the home folder as a root', async (command) => {
  const home = project({ '.claude/settings.json': registering('Stop', 'true') });
  expect(await hookgold(home, [command], at(home))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--user'),
  });
  expect(readdirSync(home)).toEqual(['.claude']);
});

test("check finds the faults of a user's hooks beside the project's, and only with --user", async () => {
  const home = project({
    '.claude/hooks/mine.sh': '#!/bin/sh\ngrep -q deploy && { echo Blocked >&2; exit 1; }; exit 0',
    '.claude/settings.json': merged(
      registering('PreToolUse', '~/.claude/hooks/mine.sh', { matcher: 'Bash' }),
      registering('Stop', '~/.claude/hooks/gone.sh'),
    ),
  });
  const root = project({ '.claude/settings.json': registering('PreToolUse', 'true', { matcher: 'bash' }) });
  const faults = async (args) =>
    (await jsonOf(root, ['check', ...args], at(home))).findings.flatMap(({ level, id, file }) =>
      level === 'fault' ? `${id} ${file}` : [],
    );
  const own = await faults([]);
  expect(own).toHaveLength(1);
  expect(new Set(await faults(['--user']))).toEqual(
    new Set([
      ...own,
      'exit-does-not-block ~/.claude/hooks/mine.sh',
      'missing-script ~/.claude/settings.json',
    ]),
  );
});

test.each([
  ['codex', '.codex/hooks.json', registering('PreToolUse', 'sh ~/h.sh')],
  ['gemini', '.gemini/settings.json', registering('BeforeTool', 'sh ~/h.sh')],
  [
    'copilot',
    '.copilot/hooks/a.json',
    { version: 1, hooks: { preToolUse: [{ type: 'command', bash: 'sh ~/h.sh' }] } },
  ],
])("%s has its user's hooks too", async (agent, file, settings) => {
  const home = project({ [file]: settings, 'h.sh': 'grep -q deploy && { echo No. >&2; exit 2; }; exit 0' });
  const decisions = ['deploy', 'ls'].map(
    async (command) => (await explain(home, home, command, ['--agent', agent])).decision,
  );
  expect(await Promise.all(decisions)).toEqual(['block', 'none']);
});

test.each([
  ['absolute', (home) => join(home, 'src/vendor')],
  ['relative', () => '../../src/vendor'],
])('a hook behind an %s link in the folder of hooks runs, and stays where it is', async (_, target) => {
  const home = project({
    '.claude/hooks/a.sh': 'true',
    'src/vendor/hooks/b.sh': 'echo No. >&2; exit 2',
    '.claude/settings.json': ['a.sh', 'vendor/hooks/b.sh']
      .map((file) => registering('PreToolUse', `sh ~/.claude/hooks/${file}`))
      .reduce(merged),
  });
  symlinkSync(target(home), join(home, '.claude/hooks/vendor'));
  expect((await explain(home, home, 'ls')).hooks[1]).toMatchObject({ hook: 'b', stderr: 'No.\n' });
  expect(readdirSync(join(home, 'src/vendor/hooks'))).toEqual(['b.sh']);
});

test.each(['.claude', 'dotfiles'])(
  'in the repository ~/%s, a hook cannot read the settings',
  async (folder) => {
    const home = project({
      [`${folder}/settings.json`]: {
        ...registering('PreToolUse', 'cat settings.json history.jsonl >&2; echo ran >&2'),
        env: { MY_TOKEN: 'canary-1' },
      },
      '.claude/history.jsonl': 'canary-2',
    });
    if (folder === 'dotfiles') symlinkSync('../dotfiles/settings.json', join(home, '.claude/settings.json'));
    await shell(join(home, folder), 'git init -q; git add -A; git commit -qm first');
    const [{ stderr }] = (await explain(join(home, folder), home, 'ls')).hooks;
    expect(stderr).toContain('ran');
    expect(stderr).not.toContain('canary');
  },
);

test('what a guard looks for is no credential, and a hook that lacks one is named', async () => {
  const home = project({
    '.claude/settings.json': [
      registering('PreToolUse', 'grep -qE "$BLOCKED|$SECRET_PATTERNS" && exit 2; exit 0'),
      registering('PreToolUse', "grep -qi 'authorization: bearer' && exit 2; exit 0"),
      registering(
        'PreToolUse',
        'echo "$CHAT_TOKEN" curl -u bob:canary-1 https://example.org/bot12:canary-2-AAAAAAAAAAAA/send',
      ),
      { env: { BLOCKED: 'sudo|mkfs', SECRET_PATTERNS: 'hush', CHAT_TOKEN: 'canary-3' } },
    ].reduce(merged),
  });
  for (const command of ['sudo ls', 'echo hush', 'curl -H "Authorization: Bearer x"'])
    expect((await explain(home, home, command)).decision).toBe('block');
  const result = await explain(home, home, 'ls');
  expect(result).toMatchObject({
    decision: 'none',
    unjudged: [{ reason: expect.stringContaining('without CHAT_TOKEN') }],
  });
  expect(JSON.stringify(result)).not.toContain('canary');
});

test('a hook gets the code, lists and packages that it loads, and is not judged without another file', async () => {
  const home = project({
    '.claude/hooks/g.sh':
      'source ~/.claude/lib/common.sh\njq -r .tool_input.command | grep -qFf ~/.config/guard/deny.txt && refuse\nexit 0',
    '.claude/lib/common.sh': 'refuse() { echo No. >&2; exit 2; }',
    '.config/guard/deny.txt': 'deploy\n',
    'tools/guard/src/i.js': "if (require('bad')(require('fs').readFileSync(0, 'utf8'))) process.exit(2);",
    'tools/guard/node_modules/bad/index.js': "module.exports = (text) => text.includes('release');",
    '.claude/hooks/k.sh': 'set -e\nsource ~/.secrets.sh\necho "$WORD" >&2',
    '.secrets.sh': 'WORD=canary',
    '.claude/settings.json': [
      'bash ~/.claude/hooks/g.sh',
      'node ~/tools/guard/src/i.js',
      'bash ~/.claude/hooks/k.sh',
    ]
      .map((command) => registering('PreToolUse', command, { matcher: 'Bash' }))
      .reduce(merged),
  });
  for (const command of ['deploy', 'release']) {
    const result = await explain(home, home, command);
    expect(result.decision).toBe('block');
    expect(JSON.stringify(result)).not.toContain('canary');
  }
  const { unjudged } = await jsonOf(home, ['check', '--user'], at(home));
  expect(unjudged).toMatchObject([{ reason: expect.stringContaining('.secrets.sh') }]);
}, 120_000);

test("the project's local settings count, and their credentials do not", async () => {
  const root = project({
    '.gitignore': '.claude/settings.local.json\n',
    '.claude/settings.local.json': {
      ...registering('PreToolUse', `echo "$MY_TOKEN" --token ${TOKEN} >&2; cat .claude/*.json >&2; exit 2`),
      env: { MY_TOKEN: 'canary-1' },
    },
  });
  await shell(root, 'git init -q');
  const result = await explain(root, project(), 'ls');
  expect(result.decision).toBe('block');
  expect(JSON.stringify(result)).not.toMatch(/canary|Zq7Zq7/);
});
