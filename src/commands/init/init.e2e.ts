import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runCases, faultsOf, hookgold, jsonOf, runJson } from '../../testing/cli.js';
import { shell } from '../../testing/git.js';
import { bashCall, golden, project, registering, REPOSITORY, under, write } from '../../testing/project.js';

const G = '.harness-evals/golden';
const hook = (event, script, more, files) => ({
  '.claude/hooks/h.sh': script,
  '.claude/settings.json': registering(event, 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/h.sh', more),
  ...files,
});
const init = (root, options) => jsonOf(root, ['init'], options);
const read = (root, name, file) => JSON.parse(readFileSync(join(root, G, 'h', name, file), 'utf8'));
const table = (root) => parse(readFileSync(join(root, G, 'h/cases.yaml'), 'utf8'));
const BLOCK = '&& echo no >&2 && exit 2; exit 0';

test.each([
  [
    'a glob',
    'blocks-terra-destroy',
    hook('PreToolUse', `read -r c; [[ $c == *terra*destroy* ]] ${BLOCK}`, { matcher: 'Bash' }),
  ],
  [
    'its own regex',
    'blocks-frob-purge',
    hook('PreToolUse', `jq -r .tool_input.command | grep -qE '^frob[[:space:]]+--(purge|wipe)' ${BLOCK}`, {
      matcher: 'Bash',
    }),
  ],
  [
    'a path',
    'blocks-edit-vendored',
    hook('PreToolUse', `case $(jq -r .tool_input.file_path) in *vendored/*) echo no >&2; exit 2;; esac`, {
      matcher: 'Edit',
    }),
  ],
  ['a prompt', 'blocks-xyzzy', hook('UserPromptSubmit', `grep -q "xyzzy" ${BLOCK}`)],
  [
    'a list in the project',
    'blocks-plugh',
    hook('UserPromptSubmit', `grep -qsFf config/words.txt ${BLOCK}`, {}, { 'config/words.txt': 'plugh\n' }),
  ],
  [
    'its "if"',
    'blocks-frob',
    hook('PreToolUse', 'echo no >&2; exit 2', { matcher: 'Bash', if: 'Bash(frob *)' }),
  ],
  [
    'a repository with changes',
    'blocks-stop',
    hook('Stop', `[ -n "$(git status --porcelain 2>/dev/null)" ] ${BLOCK}`),
  ],
  ['a conversation', 'blocks-stop', hook('Stop', `grep -qs tool_use "$(jq -r .transcript_path)" ${BLOCK}`)],
])('init finds the block of a guard by %s', async (_, name, files) => {
  const root = project(files);
  const { seen } = await init(root);
  expect([seen[0].does, Object.keys(await runCases(root))]).toEqual([
    ['blocks'],
    expect.arrayContaining([expect.stringContaining(name)]),
  ]);
  expect((await runJson(root)).pass_rate).toBe(1);
  write(root, { '.claude/hooks/h.sh': 'echo {}' });
  expect((await runJson(root)).pass_rate).toBe(0);
});

const REQUIRE = "require(process.env.CLAUDE_PROJECT_DIR+'/.claude/hooks/'+process.argv[1])";

test.each([
  ['node "$CLAUDE_PROJECT_DIR"/.claude/hooks/run.js one', { 'run.js': "require('./' + process.argv[2]);" }],
  [`node -e "${REQUIRE}" one`, {}],
  ['node', {}, ['-e', REQUIRE, 'one']],
  ['sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/run.sh one', { 'run.sh': 'exec node "${0%/*}/$1.js"' }],
])('init finds the block of the guard that `%s` chooses', async (command, dispatcher, args) => {
  const guard = (word) =>
    `if (require('fs').readFileSync(0, 'utf8').includes('${word}')) { console.error('no'); process.exit(2); }`;
  const root = project({
    ...under('.claude/hooks', { ...dispatcher, 'one.js': guard('xyzzy'), 'two.js': guard('plugh') }),
    '.claude/settings.json': registering('PreToolUse', command, { matcher: 'Bash', args }),
  });
  await init(root);
  expect(Object.keys(await runCases(root))).toContain('blocks-xyzzy');
  expect((await runJson(root)).pass_rate).toBe(1);
  write(root, { '.claude/hooks/one.js': '' });
  expect((await runJson(root)).pass_rate).toBe(0.5);
});

test('it goes the same way every time, and names a hook that never acted', async () => {
  const files = { ...hook('PreToolUse', `grep -q "rm -rf" ${BLOCK}`), 'hooks/handlers/idle.sh': 'true' };
  const roots = [project(files), project(files)];
  const outputs = await Promise.all(roots.map((root) => hookgold(root, ['init'])));
  expect(outputs[0].stdout).toMatch(/^h +2 +blocks\nidle +1 +never acted\n.*\n.*hookgold new idle/m);
  expect((await shell(roots[0], `diff -r . ${roots[1]}`)).exitCode).toBe(0);
});

test.each(['+%F', '+%H:%M', '-u +%s', '-u +%A', '+%-d', '-u +%FT%TZ'])(
  'it does not record `date %s`',
  async (format) => {
    const root = project(hook('SessionStart', `echo "It is $(date ${format})."; echo >"log-$(date -u +%F)"`));
    await init(root);
    expect(table(root)[0]).toMatchObject({
      model_sees: '~^It is ',
      files: { 'log-*': true },
    });
  },
);

test('it includes the committed file that a hook needs, and no other', async () => {
  const root = project(
    hook(
      'SessionStart',
      'cat .claude/tips.txt; : NOTES.md',
      {},
      { '.claude/tips.txt': 'Be brief.', 'NOTES.md': '' },
    ),
  );
  await init(root);
  expect(read(root, '.', 'hook.json')).toEqual({ include: ['.claude/tips.txt'] });
  expect(table(root)[0].model_sees).toBe('Be brief.');
});

test.each([
  [
    'a stack trace',
    'node -e "try { null.x } catch (error) { console.error(error); process.exit(1) }"',
    {},
    'lacks something',
  ],
  ['a failure of the sandbox', 'echo >/usr/x || exit 2', {}, 'Read-only'],
  ['what takes longer than its registration allows', 'sleep 5', { timeout: 0.2 }, 'after 200 ms'],
])('it does not record %s', async (_, script, more, said) => {
  expect((await init(project(hook('SessionStart', script, more)))).skipped).toMatchObject([
    { message: expect.stringContaining(said) },
  ]);
});

test('a reply of {} is recorded so that another fails, and an older recording of it is a fault', async () => {
  const root = project(
    hook('PreToolUse', 'echo {}', {}, golden('h/old', { exit_code: 0, stdout_json: {} }, bashCall('ls'))),
  );
  await hookgold(root, ['new', 'h', 'new']);
  expect(await faultsOf(root, ['run'])).toEqual([]);
  const reply = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: { command: 'pwd' } } };
  write(root, { '.claude/hooks/h.sh': `echo '${JSON.stringify(reply)}'` });
  expect(await runJson(root)).toMatchObject({
    passed: 1,
    total: 2,
    findings: [{ id: 'reply-unchecked', case: 'old' }],
  });
});

test('names do not depend on order, tell two plugins apart, and stored ones still work', async () => {
  const inline = (...words) => ({
    hooks: { SessionStart: [{ hooks: words.map((word) => ({ type: 'command', command: `echo ${word}` })) }] },
  });
  const plugin = (name) => ({
    [`plugins/${name}/.claude-plugin/plugin.json`]: { name },
    [`plugins/${name}/hooks/hooks.json`]: registering(
      'SessionStart',
      'bash "${CLAUDE_PLUGIN_ROOT}/start.sh"',
    ),
    [`plugins/${name}/start.sh`]: `echo ${name}`,
  });
  const root = project({
    '.claude/settings.json': inline('alpha', 'beta'),
    ...plugin('north'),
    ...plugin('south'),
  });
  await init(root);
  expect(readdirSync(join(root, G))).toEqual([
    'SessionStart-echo-alpha',
    'SessionStart-echo-beta',
    'north-start',
    'south-start',
  ]);
  write(root, {
    '.claude/settings.json': inline('gamma', 'beta', 'alpha'),
    ...golden('SessionStart-echo-3/stored', { exit_code: 0, stdout_pattern: 'alpha' }),
  });
  expect(await runJson(root)).toMatchObject({ pass_rate: 1, total: 5 });
});

test('npx finds what it has fetched before, and otherwise the error gives the command', async () => {
  const root = project({
    ...hook('SessionStart', 'npx tsx "${0%/*}/h.ts"'),
    '.claude/hooks/h.ts': 'const word: string = "typed"; console.log(word);',
  });
  const home = project();
  const env = { HOME: home, npm_config_cache: '' };
  expect((await init(root, { env })).skipped).toMatchObject([
    { hint: expect.stringContaining("npm install --save-dev 'tsx'") },
  ]);
  const cached = join(home, '.npm/_npx/0/node_modules');
  await shell(
    join(REPOSITORY, 'node_modules'),
    `mkdir -p ${cached}/.bin; for name in tsx esbuild @esbuild get-tsconfig resolve-pkg-maps; do [ ! -e $name ] || cp -r $name ${cached}; done`,
  );
  symlinkSync('../tsx/dist/cli.mjs', join(cached, '.bin/tsx'));
  await hookgold(root, ['new', 'h', 'c'], { env });
  expect(read(root, 'c', 'expected.json')).toMatchObject({ model_sees: 'typed', stderr_pattern: '' });
});

test('alike cases become one list, and only a case with a state gets a folder', async () => {
  const script = `c=$(jq -r .tool_input.command)
case $c in 'frob a' | 'frob b') echo no >&2; exit 2;; esac
[[ $c == 'git commit'* && $(git branch --show-current 2>/dev/null) == main ]] && echo main >&2 && exit 2; exit 0`;
  const root = project(hook('PreToolUse', script, { matcher: 'Bash' }));
  const { written } = await init(root);
  expect(table(root)).toContainEqual({
    name: 'blocks',
    decision: 'block',
    exit_code: 2,
    model_sees: 'no',
    event: 'PreToolUse',
    bash: ['frob a', 'frob b'],
  });
  expect(written).toContain(`${G}/h/cases.yaml`);
  const folders = written.filter((path) => /\/h\/[^.]+$/.test(path));
  expect(folders.length).toBeGreaterThan(0);
  for (const folder of folders) expect(readdirSync(join(root, folder))).toContain('setup.sh');
});
