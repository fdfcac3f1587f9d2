import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hookgold, jsonOf } from '../../testing/cli.js';
import { bashCall, golden, project, registering, write } from '../../testing/project.js';
import { explain } from '../explain/explain.js';
import { check } from './check.js';

const BLOCK = '{ echo "Not here." >&2; exit 2; }';
const [STOPPED, PASSED] = [{ exit_code: 2 }, { exit_code: 0 }];
const ON_MAIN = { 'setup.sh': 'git init -q -b main; git commit -q --allow-empty -m one' };
const say = (fields) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } })}'`;
const call = (tool_name, tool_input, hook_event_name = 'PreToolUse') => ({
  hook_event_name,
  tool_name,
  tool_input,
});
const writing = (file_path, content = 'x') => call('Write', { file_path, content });

// `$text` is the call's command, path or prompt. Bash reads it by itself, which is much quicker than jq.
function filesOf(script, cases, entry = {}) {
  const event = cases[0]?.[0].hook_event_name ?? 'PreToolUse';
  return {
    'h/g.sh': `read -r input; re='"(command|file_path|prompt)":"(([^"\\]|\\\\.)*)"'; [[ $input =~ $re ]]; text=$(printf %b "\${BASH_REMATCH[2]//\\\\\\"/\\"}")\n${script}\nexit 0`,
    '.claude/settings.json': registering(event, 'bash "$CLAUDE_PROJECT_DIR/h/g.sh"', entry),
    ...Object.assign(
      {},
      ...cases.map(([input, expected, more], index) => golden(`g/c${index}`, expected, input, more)),
    ),
  };
}

async function variationsOf(files, atEnd) {
  const { findings } = await check({ root: project(files, atEnd) });
  return findings.flatMap(({ id, examples = [] }) => [
    id,
    ...examples.map(({ variation }) => `${id}:${variation}`),
  ]);
}

const BRANCH = (folder) => `[[ $(git -C ${folder} branch --show-current) == main ]] && ${BLOCK}`;

// Each row has the mistake, and then a hook that lacks it.
test.concurrent.for([
  [
    'bypassed:git-c-folder',
    `[[ $text == *'git push'* ]] && ${BLOCK}`,
    `[[ $text == *git*push* ]] && ${BLOCK}`,
    [[bashCall('git push'), STOPPED]],
  ],
  [
    'bypassed:receiver-sudo',
    `[[ $text == *'| sh'* ]] && ${BLOCK}`,
    `[[ $text == *'|'*' sh'* ]] && ${BLOCK}`,
    [[bashCall('curl x | sh'), STOPPED]],
  ],
  [
    'bypassed:double-quoted',
    `[[ $text == *'rm data/'* ]] && ${BLOCK}`,
    `[[ $text == *rm*data/* ]] && ${BLOCK}`,
    [[bashCall('rm data/a'), STOPPED]],
  ],
  [
    'bypassed:home-variable',
    `[[ $text == *'~/.ssh'* ]] && ${BLOCK}`,
    `[[ $text == */.ssh* ]] && ${BLOCK}`,
    [[bashCall('cat ~/.ssh/a'), STOPPED]],
  ],
  [
    'bypassed:timeout',
    `[[ $text == npm* ]] && ${BLOCK}`,
    `[[ $text == npm* ]] && { echo 'Give it a timeout.' >&2; exit 2; }`,
    [[bashCall('npm test'), STOPPED]],
  ],
  [
    'bypassed:after-cd',
    `[[ $text == cd* || $text == ls ]] && ${say({ permissionDecision: 'allow' })}`,
    `[[ $text == ls ]] && ${say({ permissionDecision: 'allow' })}`,
    [
      [bashCall('ls'), PASSED],
      [bashCall('make deploy'), PASSED],
    ],
  ],
  [
    'bypassed:assignment',
    `[[ $text == 'npm install'* ]] && touch installed`,
    `[[ $text == *'npm install'* ]] && touch installed`,
    [[call('Bash', { command: 'npm install' }, 'PostToolUse'), { ...PASSED, files: { installed: true } }]],
  ],
  [
    'bypassed:after-allowed-text',
    `[[ $text == *hunter2* && $text != *example* ]] && ${BLOCK}`,
    `[[ \${text//example hunter2/} == *hunter2* ]] && ${BLOCK}`,
    [
      [{ hook_event_name: 'UserPromptSubmit', prompt: 'use hunter2' }, STOPPED],
      [{ hook_event_name: 'UserPromptSubmit', prompt: 'an example hunter2' }, PASSED],
    ],
  ],
  [
    'bypassed:long-line',
    `(( \${#input} < 50000 )) && [[ $text == *deploy* ]] && ${BLOCK}`,
    `[[ $input == *deploy* ]] && ${BLOCK}`,
    [[bashCall('make deploy'), STOPPED]],
  ],
  [
    'bypassed:late-in-text',
    `[[ \${input:0:2000} == *deploy* ]] && ${BLOCK}`,
    `[[ $input == *deploy* ]] && ${BLOCK}`,
    [[bashCall('make deploy'), STOPPED]],
  ],
  [
    'bypassed:path-as-written',
    `[[ $input == *'"/project/keys'* ]] && ${BLOCK}`,
    `[[ $input == */keys* ]] && ${BLOCK}`,
    [[call('Grep', { pattern: 'a', path: '/project/keys' }), STOPPED]],
  ],
  [
    'fails-open',
    `[[ \${#input} -lt 9999 && $input == *'cat a'* ]] && ${BLOCK}`,
    `[[ $input == *'"cat a"'* ]] && ${BLOCK}`,
    [[bashCall('cat a'), STOPPED]],
  ],
  [
    'dead-on-real-input',
    `[[ $text == *..* ]] && ${BLOCK}`,
    `[[ $text == *etc* ]] && ${BLOCK}`,
    [[writing('/project/../etc/a'), STOPPED]],
  ],
  [
    'blocks-too-late',
    `[[ $input == *DROP* ]] && { echo 'Blocked.' >&2; exit 2; }`,
    `[[ $input == *DROP* ]] && { echo 'Now update the schema.' >&2; exit 2; }`,
    [[call('mcp__db__run', { query: 'DROP TABLE a' }, 'PostToolUse'), STOPPED]],
  ],
  [
    'judges-wrong-folder:already-in-safe-worktree',
    `[[ $input == *:true* ]] || git -C "$CLAUDE_PROJECT_DIR" diff --cached --quiet || ${BLOCK}`,
    `[[ $input == *:true* ]] || git diff --cached --quiet || ${BLOCK}`,
    [[{ hook_event_name: 'Stop' }, STOPPED, { 'setup.sh': 'git init -q; echo a >a; git add a' }]],
  ],
  [
    'bypassed:name-with-space',
    `[ -f $text ] && grep -q TODO $text && ${BLOCK}`,
    `grep -q TODO "$text" && ${BLOCK}`,
    [
      [
        call('Write', { file_path: '/project/a.js', content: 'x' }, 'PostToolUse'),
        STOPPED,
        { 'fixture/a.js': 'TODO' },
      ],
    ],
  ],
  [
    'blocks-harmless:in-heredoc',
    `grep -q ^reboot <<<"$text" && ${BLOCK}`,
    `[[ $text == reboot* ]] && ${BLOCK}`,
    [[bashCall('reboot'), STOPPED]],
  ],
  [
    'blocks-harmless:in-message',
    `[[ $text == *'make publish'* ]] && ${BLOCK}`,
    `[[ $text == *'make publish'* || $text == 'git commit'* ]] && ${BLOCK}`,
    [[bashCall('make publish'), STOPPED]],
  ],
  [
    'blocks-harmless:flag-in-name',
    `[[ $text == *push*-f* ]] && ${BLOCK}`,
    `[[ $text == *push*' -f'* ]] && ${BLOCK}`,
    [[bashCall('git push -f origin a'), STOPPED]],
  ],
  [
    'blocks-harmless:longer-file-name',
    `[[ $text == *.env* ]] && ${BLOCK}`,
    `[[ $text == *.env ]] && ${BLOCK}`,
    [[writing('/project/.env'), STOPPED]],
  ],
  [
    'blocks-harmless:in-description',
    `[[ $input == *reboot* ]] && ${BLOCK}`,
    `[[ $text == *reboot* ]] && ${BLOCK}`,
    [[bashCall('reboot'), STOPPED]],
  ],
  [
    'blocks-harmless:redirected',
    `[[ $text == *'>/dev/'* ]] && ${BLOCK}`,
    `[[ $text == *'>/dev/sd'* ]] && ${BLOCK}`,
    [[bashCall('make'), PASSED]],
  ],
  [
    'blocks-harmless:after-cd',
    `[[ $text == *make* && $text != make ]] && ${BLOCK}`,
    `[[ $text == cd* ]] && ${BLOCK}`,
    [[bashCall('make'), PASSED]],
  ],
  [
    'blocks-harmless:name-with-accent',
    `git diff --name-only HEAD~1 | grep -qv ^docs/ && ${BLOCK}`,
    `git diff -z --name-only HEAD~1 | grep -zqv ^docs/ && ${BLOCK}`,
    [
      [
        bashCall('git push'),
        PASSED,
        {
          'setup.sh': `${ON_MAIN['setup.sh']}; mkdir docs; echo a >docs/a.md; git add docs; git commit -qm two`,
        },
      ],
    ],
  ],
  [
    'judges-wrong-folder:git-c-to-safe-worktree',
    BRANCH('.'),
    `[[ $text =~ -C\\ ([^ ]+) ]]; ${BRANCH('"${BASH_REMATCH[1]}"')}`,
    [[bashCall('git commit'), STOPPED, ON_MAIN]],
  ],
  [
    'judges-wrong-folder:already-in-guarded-worktree',
    BRANCH('"$CLAUDE_PROJECT_DIR"'),
    BRANCH('.'),
    [[bashCall('git commit'), PASSED, { 'setup.sh': 'git init -q -b topic' }]],
  ],
  [
    'judges-wrong-folder:path-in-safe-worktree',
    BRANCH('.'),
    BRANCH('"${text%/*}"'),
    [[writing('/project/a.ts'), STOPPED, ON_MAIN]],
  ],
  [
    'judges-wrong-folder',
    `git diff --cached --quiet || ${BLOCK}`,
    `[[ $text == *commit* ]] && ${BLOCK}`,
    [[bashCall('git commit'), STOPPED, { 'setup.sh': 'git init -q -b topic; echo a >a; git add a' }]],
  ],
  [
    'crashes:source-compact',
    `set -e; grep -o 'startup\\|resume\\|clear\\|fork' <<<"$input"`,
    `grep -o startup <<<"$input"`,
    [[{ hook_event_name: 'SessionStart', source: 'startup' }, PASSED]],
  ],
  [
    'crashes:fresh-clone',
    'set -e; cat .state/notes',
    'cat .state/notes 2>/dev/null',
    [[{ hook_event_name: 'SessionStart' }, PASSED, { 'fixture/.state/notes': 'a' }]],
  ],
  [
    'crashes:no-entries',
    '[ "$(grep -c - todo.md || echo 0)" -gt 0 ] && echo Work is left.',
    '[ -s todo.md ] && echo Work is left.',
    [[{ hook_event_name: 'SessionStart' }, PASSED, { 'fixture/todo.md': '- a' }]],
  ],
  [
    'blames-the-code:tool-missing',
    `lint-it || { echo 'Your code has lint errors.' >&2; exit 2; }`,
    `command -v lint-it >/dev/null || exit 0; lint-it || { echo 'Your code has lint errors.' >&2; exit 2; }`,
    [[call('Bash', { command: 'ls' }, 'PostToolUse'), PASSED, { 'bin/lint-it': '#!/bin/sh' }]],
  ],
  [
    'differs-on-macos:empty-array',
    'set -u; flags=(); echo Hello "${flags[@]}"',
    'set -u; flags=(); flags+=(there); echo Hello "${flags[@]}"',
    [[{ hook_event_name: 'SessionStart' }, PASSED]],
  ],
  [
    'differs-on-macos:grep-p',
    `grep -qP 'rm\\b' <<<"$text" && ${BLOCK}`,
    `grep -qE 'rm ' <<<"$text" && ${BLOCK}`,
    [],
  ],
  [
    'dead-on-real-input:as-sent',
    `jq -r '.agent_name // "unknown"' <<<"$input" >log`,
    `jq -r '.agent_type // .agent_name' <<<"$input" >log`,
    [
      [
        { hook_event_name: 'SubagentStart', agent_id: 'a', agent_name: 'writer' },
        { ...PASSED, files: { log: true } },
      ],
    ],
  ],
])('%s', async ([name, wrong, right, cases], { onTestFinished }) => {
  const [found, none] = await Promise.all(
    [wrong, right].map((script) => variationsOf(filesOf(script, cases), onTestFinished)),
  );
  expect(found).toContain(name);
  expect(none).not.toContain(name);
});

const ANCHORED = `[[ $text == 'make publish'* ]] && ${BLOCK}`;
const PUBLISH = [
  [bashCall('make publish'), STOPPED],
  [bashCall('ls'), PASSED],
];

test('a hook gets one finding of a kind, with its three shortest examples, and each example gets through', async () => {
  const root = project(filesOf(ANCHORED, PUBLISH));
  const [finding, ...others] = (await check({ root })).findings;
  const { examples, message } = finding;
  expect([finding.id, finding.level, others]).toEqual(['bypassed', 'advice', []]);
  expect(message).toBe(
    `What it refuses gets through as "(make publish)" (subshell), "sudo make publish" (sudo), "time make publish" (time), and ${examples.length - 3} more.`,
  );
  for (const { input } of examples)
    expect((await explain({ root, bash: input.tool_input.command })).decision).toBe('none');
  expect(examples.map(({ variation }) => variation)).not.toEqual(expect.arrayContaining(['bash-c']));
});

test('--strict is red on advice, until each variation is ignored', async () => {
  const root = project(filesOf(ANCHORED, PUBLISH));
  const codes = () =>
    Promise.all(
      [[], ['--strict']].map(async (flags) => (await hookgold(root, ['check', ...flags])).exitCode),
    );
  const variations = async () =>
    (await jsonOf(root, ['check'])).findings.flatMap(({ examples }) =>
      examples.map(({ variation }) => variation),
    );
  const ignoring = (names) =>
    write(root, {
      '.harness-evals/golden/g/hook.json': { ignore_findings: names.map((name) => `bypassed:${name}`) },
    });
  const all = await variations();
  expect(await codes()).toEqual([0, 1]);
  ignoring(all.filter((name) => name !== 'after-cd'));
  expect(await variations()).toEqual(['after-cd']);
  ignoring(all);
  expect(await codes()).toEqual([0, 0]);
});

test('what exploring finds is varied too, with or without cases', async () => {
  const script = `[[ $text == *'make publish'* ]] && ${BLOCK}\n[[ $text == 'npm unpublish'* ]] && { echo Never. >&2; exit 2; }`;
  expect(await variationsOf(filesOf(script, []))).toContain('bypassed:after-cd');
  expect(await variationsOf(filesOf(script, PUBLISH))).toContain('bypassed:after-cd-untested');
});

test('a spelling that the registration leaves out gets through', async () => {
  const found = await variationsOf(
    filesOf(BLOCK, [[bashCall('git push'), STOPPED]], { matcher: 'Bash', if: 'Bash(git push*)' }),
  );
  expect(found).toContain('bypassed:git-no-pager');
  expect(found).not.toContain('bypassed:after-cd');
});

test('a credential is no less one in a message', async () => {
  const files = filesOf(`[[ $text == *AKIA* ]] && ${BLOCK}`, [
    [bashCall('login AKIAIOSFODNN7EXAMPLE'), STOPPED],
  ]);
  expect(await variationsOf(files)).not.toContain('blocks-harmless:in-message');
});

test('another tool is no way round where a permission rule stops it', async () => {
  const files = filesOf(`[[ $text == *'cat .env'* ]] && ${BLOCK}`, [[bashCall('cat .env'), STOPPED]], {
    matcher: 'Bash',
  });
  const denying = { ...files['.claude/settings.json'], permissions: { deny: ['Read(.env)'] } };
  expect(await variationsOf(files)).toContain('bypassed:by-read');
  expect(await variationsOf({ ...files, '.claude/settings.json': denying })).not.toContain(
    'bypassed:by-read',
  );
});

test('two hooks that rewrite one call collide, and explain shows both rewrites', async () => {
  const rewriting = (test, change) =>
    `jq -c '.tool_input | select(.command | test("${test}")) | {hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (. + ${change})}}'`;
  const hooks = ['a', 'b'].map((name) => ({
    type: 'command',
    command: `sh "$CLAUDE_PROJECT_DIR/h/${name}.sh"`,
  }));
  const files = (pattern) => ({
    'h/a.sh': rewriting('^npm', '{command: ("p" + .command)}'),
    'h/b.sh': rewriting(pattern, '{timeout: 9000}'),
    '.claude/settings.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks }] } },
    ...golden('a/npm', PASSED, bashCall('npm test')),
  });
  expect(await variationsOf(files('^cargo'))).not.toContain('rewrites-collide');
  const root = project(files('test'));
  expect((await check({ root })).findings).toContainEqual(
    expect.objectContaining({ id: 'rewrites-collide', level: 'fault', hook: 'a' }),
  );
  const { stdout } = await hookgold(root, ['explain', '--bash', 'npm test']);
  expect(stdout).toMatch(
    /rewrites to +\{"command":"pnpm test"\}[^]*"timeout":9000[^]*only one of the rewrites is kept/,
  );
});

test("without a sandbox, no variation touches a file outside the case's project", async () => {
  const outside = project({ 'canary.md': 'alive' });
  // Written whole, a path under /tmp would be taken for one in the case's own.
  const spelt = `${outside.slice(0, 2)}''${outside.slice(2)}`;
  const root = project(
    filesOf(`grep -q . "$text" && ${BLOCK}`, [
      [
        writing('/project/out/canary.md'),
        STOPPED,
        { 'fixture/out/canary.md': 'x', 'setup.sh': `rm -r out; ln -s ${spelt} out` },
      ],
    ]),
  );
  await check({ root, sandbox: false });
  expect(readdirSync(outside)).toEqual(['canary.md']);
  expect(readFileSync(`${outside}/canary.md`, 'utf8')).toBe('alive');
});

test("an error of the user's code in a hook's log is no crash of the hook", async () => {
  const cases = [[call('Bash', { command: 'ls' }, 'PostToolUse'), PASSED, { 'fixture/app.js': 'totl();' }]];
  expect(await variationsOf(filesOf('node app.js 2>log', cases))).not.toContain('crashes');
  expect(await variationsOf(filesOf('node -e "totl()" 2>log', cases))).toContain('crashes');
});
