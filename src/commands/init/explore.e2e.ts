import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callerPath, findCommand } from '../../base/paths.js';
import { discover } from '../../corpus/discover.js';
import { jsonOf } from '../../testing/cli.js';
import { repository, shell } from '../../testing/git.js';
import { project, registering, write } from '../../testing/project.js';
import { check } from '../check/check.js';
import { mutate } from '../mutate/mutate.js';
import { newCase } from '../new/new-case.js';
import { run } from '../run/run.js';
import { init } from './init.js';

const G = '.harness-evals/golden';
const PROGRAMS = { sh: 'bash', py: 'python3', js: 'node' };
const NO = '{ echo "Not so." >&2; exit 2; }';
const FIELD = (path) => `$(jq -r .${path})`;

/** A repository with these hooks, each given as its event, its matcher and its source. */
function withHooks(hooks, files = {}) {
  const settings = { hooks: {} };
  for (const [file, [event, matcher]] of Object.entries(hooks)) {
    const command = `${PROGRAMS[file.slice(-2)]} "$CLAUDE_PROJECT_DIR/.claude/hooks/${file}"`;
    (settings.hooks[event] ??= []).push(...registering(event, command, { matcher }).hooks[event]);
  }
  const scripts = Object.entries(hooks).map(([file, [, , source]]) => [
    `.claude/hooks/${file}`,
    `${source}\n`,
  ]);
  return repository({ ...Object.fromEntries(scripts), '.claude/settings.json': settings, ...files });
}

// Without the digest that ends the name of a list's item.
const casesOf = (root, hook = 'h') =>
  discover(root)
    .find(({ name }) => name === hook)
    .cases.map(({ name, row }) => (row?.item ? name.replace(/-\w+$/, '') : name))
    .toSorted();
const stored = async (root, what = '') =>
  (await shell(root, `find ${G} -type f -name '*${what}' | sort | xargs tail -v`)).all;

test.each([
  [
    'each alternative, behind a first test',
    [
      'h.sh',
      'PreToolUse',
      'Bash',
      `c=${FIELD('tool_input.command')}\n[[ $c == helm* ]] || exit 0\n[[ $c =~ (uninstall|rollback) ]] && ${NO}\nexit 0`,
    ],
    ['blocks-helm-rollback', 'blocks-helm-uninstall', 'ignores-echo-hello', 'ignores-helm'],
  ],
  [
    'a path together with a text, and a length',
    [
      'h.py',
      'PreToolUse',
      'Write',
      `import json, sys
call = json.load(sys.stdin)['tool_input']
if call['file_path'].endswith('.sql') and 'DROP TABLE' in call['content']:
    sys.stderr.write('No drops.'); sys.exit(2)
if len(call['content'].splitlines()) > 300:
    sys.stderr.write('Too long.'); sys.exit(2)`,
    ],
    ['blocks-write-long-text', 'blocks-write-sql-drop-table', 'ignores-write'],
  ],
  [
    'the fields that it compares, in a one-line &&',
    [
      'h.js',
      'PreToolUse',
      'Agent',
      `const { tool_input: call } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const no = () => { console.error('Not so.'); process.exit(2); };
call.subagent_type === 'Explore' && no();
call.run_in_background && no();`,
    ],
    ['blocks-agent-explore', 'blocks-agent-run-in-background', 'ignores-agent'],
  ],
  [
    "a tool's output",
    [
      'h.sh',
      'PostToolUse',
      'Bash',
      `out=${FIELD('tool_response.stdout')}\ngrep -q FAILED <<<"$out" && ${NO}\nexit 0`,
    ],
    ['blocks-bash-failed', 'ignores-bash'],
  ],
  [
    "the groups of its matcher, and a server's fields",
    [
      'h.sh',
      'PreToolUse',
      'mcp__db__(query|exec)',
      `[[ ${FIELD('tool_input.sql')} == *TRUNCATE* ]] && ${NO}\nexit 0`,
    ],
    [
      'blocks-mcp-db-exec-truncate',
      'blocks-mcp-db-query-truncate',
      'ignores-mcp-db-exec',
      'ignores-mcp-db-query',
    ],
  ],
  [
    'more than its first write',
    [
      'h.sh',
      'UserPromptSubmit',
      undefined,
      `touch ~/jots\ntext=${FIELD('prompt')}\n[[ $text == "note to self:"* ]] || exit 0\necho "$text" >>~/jots`,
    ],
    ['writes-note-to-self', 'writes-user-prompt-submit'],
  ],
  [
    'its own words before those of a file that it mentions',
    [
      'h.sh',
      'PostToolUse',
      'Write',
      `[[ ${FIELD('tool_input.file_path')} == *.graphql ]] || exit 0\necho "See words.txt" >&2; exit 2`,
    ],
    ['blocks-write-graphql', 'ignores-write'],
    { 'words.txt': Array.from({ length: 400 }, (_, nth) => `folder${nth}/`).join('\n') },
  ],
  [
    'a command that passes and fails',
    [
      'h.js',
      'TaskCompleted',
      undefined,
      "if (require('child_process').spawnSync('taskrunner', ['verify']).status !== 0) {\n  console.error('It failed.');\n  process.exit(2);\n}",
    ],
    ['blocks-task-completed-taskrunner-fails', 'runs-task-completed'],
  ],
  [
    'a branch',
    ['h.sh', 'PreToolUse', 'Write', `[[ $(git branch --show-current) == main ]] && ${NO}\nexit 0`],
    ['blocks-write', 'ignores-write-on-feature-basket'],
  ],
  [
    'a staged file that fits its pathspec',
    ['h.sh', 'Stop', undefined, `[ -n "$(git diff --cached --name-only -- '*.java')" ] && ${NO}\nexit 0`],
    ['blocks-stop-staged-java', 'ignores-stop'],
  ],
  [
    'the rules that a variable switches on',
    [
      'h.py',
      'PreToolUse',
      'Bash',
      `import os, re, sys
RULES = [
    (r'make publish', 0),
    (r'helm (uninstall)', 0),
    (r'flyctl (destroy)', 0),
    (r'git (stash)', 1),
]
level = int(os.environ.get('GUARD_LEVEL') == 'strict')
call = sys.stdin.read()
if any(re.search(rule, call) and least <= level for rule, least in RULES):
    sys.stderr.write('Not so.'); sys.exit(2)`,
    ],
    [
      'blocks-flyctl-destroy',
      'blocks-git-stash-with-guard-level-strict',
      'blocks-helm-uninstall',
      'blocks-make-publish',
      'ignores-bash',
    ],
  ],
  [
    'the one-line arms of a case',
    [
      'h.sh',
      'PostToolUse',
      'Write',
      `case ${FIELD('tool_input.file_path')} in\n  *.tf|*.hcl) ${NO} ;;\nesac`,
    ],
    ['blocks-shop-items-hcl', 'blocks-shop-items-tf', 'ignores-write'],
  ],
  [
    'the hosts of its list',
    [
      'h.py',
      'PreToolUse',
      'WebFetch',
      `import json, sys, urllib.parse
if urllib.parse.urlparse(json.load(sys.stdin)['tool_input']['url']).hostname in ['paste.example', 'drop.example']:
    sys.stderr.write('Not so.'); sys.exit(2)`,
    ],
    ['blocks-web-fetch-drop-example', 'blocks-web-fetch-paste-example', 'ignores-web-fetch'],
  ],
  [
    'the subcommands of a table',
    [
      'h.js',
      'PreToolUse',
      'Bash',
      `const [bin, sub] = JSON.parse(require('fs').readFileSync(0, 'utf8')).tool_input.command.split(' ');
const BAD = { cargo: ['publish', 'yank'] };
if (BAD[bin]?.includes(sub)) { console.error('Not so.'); process.exit(2); }`,
    ],
    ['blocks-cargo-publish', 'blocks-cargo-yank', 'ignores-bash'],
  ],
  [
    'an exemption on an input that it would block',
    [
      'h.sh',
      'PreToolUse',
      'Bash',
      `[ "$GUARD_OFF" = 1 ] && exit 0\n[[ ${FIELD('tool_input.command')} == *"make publish"* ]] && ${NO}\nexit 0`,
    ],
    ['blocks-make-publish', 'ignores-bash', 'ignores-make-publish-with-guard-off'],
  ],
  [
    "a log in the agent's own folder",
    ['h.sh', 'PostToolUse', 'Bash', 'jq -r .tool_input.command >>~/.claude/bash.log'],
    ['writes-bash'],
  ],
  [
    'a count in /tmp',
    [
      'h.py',
      'Stop',
      undefined,
      `import json, os, sys
path = f"/tmp/edits-{json.load(sys.stdin)['session_id']}.json"
count = (json.load(open(path))['count'] if os.path.exists(path) else 0) + 1
json.dump({'count': count}, open(path, 'w'))
if count % 25 == 0:
    print('Time to commit.')`,
    ],
    ['prints-stop-with-edits-session-json', 'writes-stop'],
  ],
  [
    'a higher count',
    [
      'h.sh',
      'Stop',
      undefined,
      `n=$(($(cat ~/.turns 2>/dev/null || echo 0) + 1))\necho $n >~/.turns\n[ $n -gt 9 ] && ${NO}\nexit 0`,
    ],
    ['blocks-stop-with-turns', 'writes-stop'],
  ],
])('init finds %s', async (_, [file, ...hook], names, files) => {
  const root = await withHooks({ [file]: hook }, files);
  const { seen } = await init({ root });
  expect([casesOf(root), seen[0].unreached]).toEqual([names, []]);
  expect(await stored(root, 'expected.json')).not.toMatch(/fatal|filesystem/);
  expect((await run({ root })).pass_rate).toBe(1);
});

test('the acting call of another hook comes first', async () => {
  const root = await withHooks({
    'track.sh': [
      'PostToolUse',
      'Edit',
      `f=${FIELD('tool_input.file_path')}\n[[ $f == *.go ]] || exit 0\necho "$f" >>/tmp/edited-files`,
    ],
    'h.sh': ['Stop', undefined, `grep -qs '^/project/' /tmp/edited-files && ${NO}\nexit 0`],
  });
  await init({ root });
  expect([casesOf(root), casesOf(root, 'track')]).toEqual([
    ['blocks-stop-after-track', 'ignores-stop'],
    ['ignores-edit', 'writes-edit-go'],
  ]);
  expect((await run({ root })).pass_rate).toBe(1);
});

const LISTED = [
  {
    'h.sh': [
      'PreToolUse',
      'Bash',
      `list=$CLAUDE_PROJECT_DIR/config/deny.txt\n[ -f "$list" ] || { echo "The list is missing." >&2; exit 2; }\njq -r .tool_input.command | grep -qFf "$list" && ${NO}\nexit 0`,
    ],
  },
  { 'config/deny.txt': 'make publish\nflyctl destroy\n' },
];

test('a committed list is included on the hook, gives its entries, and is mutated', async () => {
  const root = await withHooks(...LISTED);
  const { seen } = await init({ root });
  expect([casesOf(root), seen[0].unreached]).toEqual([
    ['blocks-flyctl-destroy', 'blocks-make-publish', 'ignores-bash'],
    [],
  ]);
  expect(JSON.parse(readFileSync(join(root, G, 'h/hook.json'), 'utf8'))).toEqual({
    include: ['config/deny.txt'],
  });
  expect(await stored(root)).not.toMatch(/missing|case\.json/);
  await shell(root, `sed -i '/make publish/d' ${G}/h/cases.yaml`);
  const ofList = async () =>
    (await mutate({ root })).hooks[0].mutants
      .filter(({ file }) => file === 'config/deny.txt')
      .map(({ outcome }) => outcome);
  expect(await ofList()).toEqual(['missed', 'caught']);

  const table = async () => (await shell(root, `cat ${G}/h/cases.yaml`)).all;
  const before = await table();
  expect((await init({ root, hooks: ['h'] })).written).toEqual([`${G}/h/cases.yaml`]);
  expect(await ofList()).toEqual(['caught', 'caught']);
  expect((await init({ root, hooks: ['h'] })).written).toEqual([]);
  expect(await table()).toContain(before);
});

test('without strace it does what it can, and says so; check finds the same', async () => {
  const root = await withHooks(...LISTED);
  const bin = project();
  for (const name of ['bash', 'sh', 'jq', 'grep', 'git', 'bwrap', 'node', 'setsid', 'env', 'cat'])
    symlinkSync(findCommand(name, callerPath()), join(bin, name));
  const env = { PATH: bin };
  expect((await jsonOf(root, ['check'], { env })).findings).toEqual((await jsonOf(root, ['check'])).findings);
  const { notes, seen } = await jsonOf(root, ['init'], { env });
  expect([notes, seen[0].cases]).toEqual([[expect.stringContaining('Without strace')], 3]);
});

test('it names the rules that nothing reached, and the fixtures that git would drop', async () => {
  const rules = ["'^make publish'", "'^helm uninstall'", "'^kubectl delete \\d+'"].join('\n');
  const root = await withHooks(
    {
      'h.sh': [
        'PreToolUse',
        'Bash',
        `c=${FIELD('tool_input.command')}\nRULES=(\n${rules}\n)\nfor rule in "\${RULES[@]}"; do grep -qE "$rule" <<<"$c" 2>/dev/null && ${NO}; done\n[ 1 = 2 ] && exit 2\nexit 0`,
      ],
      'env.sh': ['PostToolUse', 'Write', `[[ ${FIELD('tool_input.file_path')} == *.log ]] && ${NO}\nexit 0`],
    },
    { '.gitignore': 'env/\n' },
  );
  const { seen, notes } = await init({ root });
  expect(seen.find(({ hook }) => hook === 'h').unreached.map(({ line }) => line)).toEqual([5, 8]);
  expect(notes).toEqual([expect.stringMatching(/^git ignores .*golden\/env/)]);
});

test.each([
  ['h.js', "require('zod');", 'pnpm install'],
  ['h.js', "try { require('@scope/lint/run'); } catch { process.exit(0); }", 'pnpm install'],
  ['h.sh', '[ -x node_modules/.bin/biome ] || exit 0\nexit 2', 'pnpm install'],
  [
    'h.py',
    'import sys\ntry:\n    import frontmatter9\nexcept ImportError:\n    sys.exit(0)',
    'pip install frontmatter9',
  ],
  ['h.sh', 'npx --no-install tsc9 --noEmit >/dev/null 2>&1 || exit 2', 'pnpm add -D tsc9'],
  ['h.py', 'import frontmatter9', 'pip install frontmatter9'],
])('%s with %j gets no case, but the install to run', async (file, source, install) => {
  const root = await withHooks({ [file]: ['Stop', undefined, source] }, { 'pnpm-lock.yaml': '' });
  expect(await init({ root })).toMatchObject({
    seen: [],
    skipped: [{ hint: expect.stringContaining(install) }],
  });
  expect((await check({ root })).findings.map(({ id }) => id)).not.toContain('untested-hook');
});

test.each(['log_error "Not so."; exit 2', 'ehco "Not so."', './scripts/gone || exit 2'])(
  'no stub hides the slip in %s',
  async (source) => {
    expect(await init({ root: await withHooks({ 'h.sh': ['Stop', undefined, source] }) })).toMatchObject({
      seen: [],
      skipped: [{ hook: 'h' }],
    });
  },
);

test("a hook of Codex's, which gets pipes, is watched too", async () => {
  const root = await repository({
    '.codex/h.sh': `cat /dev/stdin >/dev/null\ntaskrunner verify || ${NO}\n`,
    '.codex/hooks.json': registering('Stop', 'bash .codex/h.sh'),
  });
  await init({ root });
  expect(casesOf(root)).toEqual(['blocks-stop-taskrunner-fails', 'runs-stop']);
});

test('a hook that runs after a tool is never pointed at a file outside the project', async () => {
  const source = `case ${FIELD('tool_input.file_path')} in /etc/*) ${NO} ;; esac`;
  const root = await withHooks({
    'h.sh': ['PostToolUse', 'Write', source],
    'before.sh': ['PreToolUse', 'Write', source],
  });
  await init({ root });
  expect([casesOf(root), casesOf(root, 'before')]).toEqual([
    ['ignores-write'],
    ['blocks-write-etc', 'ignores-write'],
  ]);
});

test('a hook that is not watched gets its repository behind a first test too', async () => {
  const source = `[[ ${FIELD('tool_input.command')} == *"git commit"* ]] || exit 0\ncase $(git branch --show-current) in main) ${NO} ;; esac`;
  const root = await withHooks({ 'h.sh': ['PreToolUse', 'Bash', source] });
  expect((await init({ root, sandbox: false })).notes).toEqual([expect.stringContaining('Without strace')]);
  expect(casesOf(root)).toEqual(['blocks-git-commit-in-a-project', 'ignores-bash']);
});

test('a hook that floods or logs its own crash is named, and stops no other', async () => {
  const root = await withHooks({
    'flood.sh': ['SessionEnd', undefined, 'yes'],
    'logs.js': [
      'Stop',
      undefined,
      "try { useCloud(); } catch (error) { require('fs').writeFileSync('errors.log', error.stack); }",
    ],
    'h.sh': ['SessionStart', undefined, 'echo Hello.'],
  });
  const { seen, skipped, findings } = await init({ root });
  expect([seen, skipped].map((list) => list.map(({ hook }) => hook).toSorted())).toEqual([
    ['h'],
    ['flood', 'logs'],
  ]);
  expect(findings).toMatchObject([{ id: 'crashes', level: 'fault', hook: 'logs' }]);
});

test('check without cases finds a discarded reply, a crash and a dead guard, and asks for cases once', async () => {
  const root = await withHooks({
    'vain.sh': [
      'PreToolUse',
      'Bash',
      `grep -q 'kubectl delete' && echo '{"permissionDecision": "deny"}'\nexit 0`,
    ],
    'dead.sh': [
      'PreToolUse',
      'Bash',
      `c=${FIELD('command')}\n[ "$c" = null ] && exit 0\n[[ $c == *'rm -rf'* ]] && ${NO}\nexit 0`,
    ],
    'git.sh': ['Stop', undefined, 'set -e\ngit status >/dev/null 2>&1'],
    'key.py': [
      'PostToolUse',
      'Bash',
      "import json, sys\ncall = json.load(sys.stdin)\nif 'pytest' in call['tool_input']['command']:\n    print(call['tool_response']['exit_code'])",
    ],
    'waits.sh': ['PreToolUse', 'Bash', `[ -f "$CLAUDE_PROJECT_DIR/.frozen" ] && ${NO}\nexit 0`],
  });
  const { findings } = await check({ root });
  expect(findings.map(({ id, hook }) => `${id} ${hook}`).toSorted()).toEqual([
    'crashes key',
    'never-acts dead',
    'reply-ignored vain',
    'untested-hook dead',
  ]);
});

test('new includes the config that a formatter looks for', async () => {
  const root = await withHooks(
    {
      'h.sh': [
        'PostToolUse',
        'Write',
        `bash "$(node -p 'require.resolve("fmt/run.sh")')" "${FIELD('tool_input.file_path')}"`,
      ],
    },
    { '.gitignore': 'node_modules\n', '.fmtrc': 'tabs\n', 'package.json': '{}' },
  );
  write(root, { 'node_modules/fmt/run.sh': 'cat .fmtrc >"$1" 2>/dev/null || echo default >"$1"\n' });
  expect((await newCase({ root, hook: 'h', name: 'c', file: 'a.txt', content: 'x' })).expected.files).toEqual(
    { 'a.txt': 'tabs' },
  );
});

test('an inline hook is named for what it says, and its earlier name still works', async () => {
  const root = project({
    '.claude/settings.json': registering(
      'PreToolUse',
      `grep -q pastebin && { echo "No such site" >&2; exit 2; } || exit 0`,
    ),
  });
  expect((await init({ root })).hooks).toEqual(['PreToolUse-no-such-site']);
  await shell(root, `mv ${G}/PreToolUse-no-such-site ${G}/PreToolUse-grep-exit-exit`);
  expect(await run({ root })).toMatchObject({ pass_rate: 1, total: 2 });
});
