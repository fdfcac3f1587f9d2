import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, hookgold, jsonOf } from '../../testing/cli.js';
import { GUARD, GUARDED, repository, shell } from '../../testing/git.js';
import {
  registering,
  REPOSITORY,
  golden,
  project,
  resultFiles,
  under,
  write,
} from '../../testing/project.js';

const INSTALL = `node ${CLI} init --pre-commit >/dev/null`;
const BREAK = 'sed -i s/deploy/zzz/ hooks/handlers/g.sh';
const REPAIR = 'sed -i s/zzz/deploy/ hooks/handlers/g.sh';
const TOUCH = 'echo "# why" >> hooks/handlers/g.sh';
const refused = (text) => ({ exitCode: 1, all: expect.stringContaining(text) });
const committed = { exitCode: 0, all: expect.stringContaining('2 passed, 0 failed') };

test.each([
  [
    'broken and staged, repaired in the working copy',
    `${BREAK}; git add -A; ${REPAIR}; git commit -m x`,
    refused('FAIL g/blocks'),
  ],
  [
    'sound and staged, broken in the working copy',
    `${TOUCH}; git add -A; ${BREAK}; git commit -m x`,
    committed,
  ],
  ['broken, by commit -a', `${BREAK}; git commit -am x`, refused('FAIL g/blocks')],
  [
    'broken and staged, repaired by commit -a',
    `${BREAK}; git add -A; ${REPAIR}; ${TOUCH}; git commit -am x`,
    committed,
  ],
  [
    'broken, by naming its path from a sub-folder',
    `${BREAK}; cd hooks; git commit -m x handlers/g.sh`,
    refused('FAIL g/blocks'),
  ],
  [
    'with a matcher that never fires',
    'sed -i s/Bash/bash/ hooks/hooks.json; git commit -am x',
    refused('matcher-never-fires'),
  ],
  [
    'with a fault that HEAD has too',
    `sed -i s/Bash/bash/ hooks/hooks.json; git commit -qnam x; ${TOUCH}; git commit -am x`,
    committed,
  ],
  [
    'dead beside an older dead matcher',
    `jq '.hooks.PreToolUse += [.hooks.PreToolUse[0] | .matcher = "write"]' hooks/hooks.json > x; mv x hooks/hooks.json; git commit -qnam x; sed -i s/Bash/bash/ hooks/hooks.json; git commit -am x`,
    refused('matcher-never-fires'),
  ],
  [
    'ignored from now on',
    'echo g.sh >> .gitignore; git rm -q --cached hooks/handlers/g.sh; git commit -am x',
    refused('ERROR g/allows, and 1 more alike'),
  ],
  [
    'broken, in a linked worktree',
    `git worktree add -q tree; cd tree; ${BREAK}; git commit -am x`,
    refused('FAIL g/blocks'),
  ],
  [
    'sound, in a linked worktree',
    `${BREAK}; git add -A; git worktree add -q tree; cd tree; ${TOUCH}; git commit -am x`,
    committed,
  ],
])('a commit of a guard that is %s', async (_, script, outcome) => {
  const root = await repository(GUARDED);
  expect(await shell(root, `${INSTALL}; ${script}`)).toMatchObject(outcome);
  expect([resultFiles(root), (await shell(root, 'git stash list')).all]).toEqual([[], '']);
});

test('the first commit, with core.hooksPath, and the root in a sub-folder', async () => {
  const top = project(under("it's here", GUARDED));
  await shell(top, `git init -q; git config core.hooksPath .githooks; cd "it's here"; ${INSTALL}`);
  expect(existsSync(join(top, '.githooks/pre-commit'))).toBe(true);
  expect(await shell(join(top, "it's here"), `${BREAK}; git add -A; git commit -m x`)).toMatchObject(
    refused('FAIL g/blocks'),
  );
  expect(await shell(join(top, "it's here"), `${REPAIR}; git commit -am x`)).toMatchObject(committed);
});

test("git's variables reach neither a hook nor setup.sh", async () => {
  const look = '! env | grep ^GIT_';
  const root = await repository({
    'hooks/handlers/h.sh': look,
    ...golden('h/c', { exit_code: 0 }, {}, { 'setup.sh': look }),
  });
  expect(await shell(root, `${INSTALL}; echo >> hooks/handlers/h.sh; git commit -am x`)).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('1 passed'),
  });
});

test('a repository without cases can still commit', async () => {
  expect(
    await shell(await repository({ 'a.sh': '' }), `${INSTALL}; echo >> a.sh; git commit -am x`),
  ).toMatchObject({ exitCode: 0 });
});

test('init --pre-commit never overwrites another hook, and knows its own', async () => {
  const root = await repository(GUARDED);
  expect((await shell(root, `${INSTALL}; ${INSTALL}`)).exitCode).toBe(0);
  write(root, { '.git/hooks/pre-commit': '#!/bin/sh\nmine' });
  expect(await hookgold(root, ['init', '--pre-commit'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('hookgold run --staged'),
  });
  expect(readFileSync(join(root, '.git/hooks/pre-commit'), 'utf8')).toBe('#!/bin/sh\nmine');
});

test.each([
  ['README.md', false],
  ['src/app.ts', false],
  ['docs/guide.txt', false],
  ['lib/common', true],
  ['tools/helper.py', true],
  ['rules.txt', true],
  ['included/x', true],
  ['linked/target', true],
  ['anywhere/else.sh', true],
  ['package.json', true],
  ['.claude/settings.json', true],
])('staging %s runs the cases: %s', async (path, runs) => {
  const root = await repository({
    ...GUARDED,
    'hooks/handlers/g.sh': `# See docs/ and README.md.\nsource "$CLAUDE_PLUGIN_ROOT/lib/common"\n${GUARD}`,
    'lib/common': 'helper() { python3 "$CLAUDE_PLUGIN_ROOT/tools/helper.py"; }\n',
    'tools/helper.py': 'open("rules.txt")\n',
    'included/x': '',
    '.harness-evals/golden/g/hook.json': { include: ['included'] },
  });
  await shell(root, 'ln -s ../linked/target hooks/link; git add -A; git commit -qm link');
  write(root, { [path]: '{}' });
  // What is not staged must not hide what the committed hook uses.
  await shell(root, `git add ${path}; echo > hooks/handlers/g.sh`);
  const { total } = await jsonOf(root, ['run', '--staged']);
  expect(total > 0).toBe(runs);
});

test('with nothing relevant it is green and needs no sandbox; outside git it cannot run', async () => {
  const root = await repository({ ...GUARDED, 'hooks/handlers/g.sh': 'exit 9' });
  await shell(root, 'echo more >> README.md; git add -A');
  expect(await hookgold(root, ['--staged'], { env: { TMPDIR: '/no/such' } })).toMatchObject({
    exitCode: 0,
    stdout: 'Nothing staged can affect a case.',
  });
  expect(await hookgold(project(GUARDED), ['--staged'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('needs a git repository'),
  });
});

test('only the hooks that a commit can affect are run, and one that it unregisters is named', async () => {
  const root = await repository({
    ...GUARDED,
    'hooks/handlers/reader.sh': 'cat README.md "$topic.rules" 2>/dev/null; true',
    ...golden('reader/c', { exit_code: 0 }),
    '.claude/skills/s/SKILL.md':
      '---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh tools/stop\n---\n',
    'tools/stop': 'true',
  });
  const staging = async (script) => {
    await shell(root, `git reset -q --hard; ${script}; git add -A`);
    const { stdout, stderr, exitCode } = await hookgold(root, ['run', '--staged', '--json']);
    return [
      exitCode,
      JSON.parse(stdout).hooks.map(({ hook }) => hook),
      stderr.replaceAll(/^running: .*\n?/gm, ''),
    ];
  };
  expect(await staging('echo more >>README.md')).toEqual([0, ['reader'], '']);
  expect(await staging('echo x >a.rules')).toEqual([0, ['g', 'reader'], expect.any(String)]);
  expect(await staging(TOUCH)).toEqual([0, ['g'], '']);
  expect(await staging('echo : >>tools/stop')).toEqual([0, [], expect.stringContaining('no cases: stop')]);
  const unregister = 'echo {} >hooks/hooks.json';
  const named = expect.stringContaining('g (PreToolUse in hooks/hooks.json) is unregistered');
  const intended = `echo '{"ignore_findings": ["unregistered-hook"]}' >.harness-evals/golden/g/hook.json`;
  expect(await staging(unregister)).toEqual([1, expect.anything(), named]);
  expect(await staging(`${unregister}; ${intended}`)).toEqual([0, expect.anything(), named]);
  expect(await staging(`${unregister}; rm -r .harness-evals/golden/g`)).toEqual([0, ['reader'], named]);
});

test.each([
  ['lib/rules.sh', {}, 1],
  ['rules.txt', {}, 1],
  ['lib/rules.sh', { 'tsconfig.json': { compilerOptions: { lib: ['es2022'] } } }, 1],
  ['lib/rules.sh', { 'tsconfig.json': { compilerOptions: { outDir: 'hooks/lib' } } }, 0],
  ['dist/rules.sh', { 'package.json': {} }, 0],
  ['build/rules.sh', {}, 1],
  ['node_modules/kit/rules.sh', {}, 0],
])('a guard that needs the ignored hooks/%s, beside %j, exits %i', async (path, files, exitCode) => {
  const { 'hooks/hooks.json': _, ...unregistered } = GUARDED;
  const settings = registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR/hooks/handlers/g.sh"');
  const root = await repository({
    ...unregistered,
    '.claude/settings.json': settings,
    ...files,
    '.gitignore': `${path.split('/')[0]}\n`,
  });
  write(root, { [`hooks/${path}`]: GUARD, 'hooks/handlers/g.sh': `. "\${0%/*}/../${path}"` });
  await shell(root, 'git add -A');
  const staged = await hookgold(root, ['run', '--staged']);
  expect([staged.exitCode, staged.stderr.includes(`git ignores hooks/${path}`)]).toEqual([
    exitCode,
    exitCode === 1,
  ]);
});

test('a data file is found in a folder whose name the hook works out', async () => {
  const root = await repository({
    ...GUARDED,
    'POLICY/words': 'deploy\n',
    'hooks/handlers/g.sh':
      'grep -qFf "${0%/*}/../../$(echo policy | tr a-z A-Z)/words" || exit 0; echo no >&2; exit 2',
  });
  await shell(root, 'echo other > POLICY/words; git add -A');
  expect(await hookgold(root, ['run', '--staged'])).toMatchObject({ exitCode: 1 });
});

test.each(['-diff', 'binary'])(
  'a data file is found behind a script that is marked %s',
  async (attribute) => {
    const root = await repository({
      ...GUARDED,
      '.gitattributes': `hooks/** ${attribute}\n`,
      'policy/words.txt': 'deploy\n',
      'hooks/handlers/g.sh': 'grep -qFf "${0%/*}/../../policy/words.txt" || exit 0; echo no >&2; exit 2',
    });
    await shell(root, 'echo other > policy/words.txt; git add -A');
    expect(await hookgold(root, ['run', '--staged'])).toMatchObject({ exitCode: 1 });
  },
);

test('outside a commit, as under --all-files, the entry for pre-commit tests everything', async () => {
  const [, entry] = /entry: (.*)/.exec(readFileSync(join(REPOSITORY, '.pre-commit-hooks.yaml'), 'utf8'));
  const root = await repository({
    ...GUARDED,
    'package.json': {},
    'node_modules/.bin/hookgold': `#!/bin/sh\nexec node ${CLI} "$@"`,
  });
  await shell(root, `${BREAK}; git commit -qam broken`);
  expect(await shell(root, entry)).toMatchObject(refused('FAIL g/blocks'));
  expect((await shell(root, `GIT_INDEX_FILE=.git/index ${entry}`)).all).toContain('Nothing staged');
});
