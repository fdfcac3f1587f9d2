import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { faultsOf, hookgold, jsonOf, runCases, runJson, verdicts } from '../testing/cli.js';
import { repository, shell } from '../testing/git.js';
import { golden, project, registering, REPOSITORY, resultFiles, under, write } from '../testing/project.js';
import { TABLE, TABLED } from '../testing/tables.js';

const schema = (name) =>
  new Ajv({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync(join(REPOSITORY, `dist/schemas/${name}.schema.json`), 'utf8')),
  );
const withTable = (script, table, more = {}) =>
  project({ 'hooks/handlers/guard.sh': script, [TABLE]: table, ...more });
const NO_CI = { env: { CI: undefined } };

test('a table runs over its states, fits its schema, and gives a result file', async () => {
  const root = project({ ...TABLED, [TABLE]: `\uFEFF${TABLED[TABLE].replaceAll('\n', '\r\n')}` });
  expect(await runJson(root)).toMatchObject({ passed: 4, total: 4 });
  expect(schema('result')(JSON.parse(readFileSync(resultFiles(root)[0], 'utf8')))).toBe(true);
  expect(
    [TABLED[TABLE], '- bash: ls', '- {bsh: ls, decision: none}'].map((text) => schema('cases')(parse(text))),
  ).toEqual([true, false, false]);
});

test('a case is chosen by its name, its line or its file, and a failure gives its line', async () => {
  const root = project({ ...TABLED, '.claude/hooks/guard.sh': 'exit 0' });
  const [failed] = Object.values(await runCases(root, ['guard/cases.yaml:7']));
  expect(failed).toMatchObject({
    name: expect.stringMatching(/^git-commit-m-fix-typo-\w{5}$/),
    at: `${TABLE}:7`,
  });
  expect(Object.keys(await runCases(root, [`guard/${failed.name}`]))).toEqual([failed.name]);
  expect((await runJson(root, [TABLE])).total).toBe(4);
  const { stdout } = await hookgold(root, [], { env: { GITHUB_ACTIONS: 'true' } });
  expect(stdout).toContain(`::error file=${TABLE},line=7,`);
});

test.each([
  ['exit 0', 'none', 'pass'],
  ['echo no >&2; exit 2', 'block', 'pass'],
  [`echo '{"decision": "block", "reason": "no"}'`, 'block', 'pass'],
  ['exit 1', 'none', 'fail | it exits 1 without a word'],
  ['echo oops >&2; exit 3', 'none', 'fail | it exits 3, which is a failure and no verdict'],
  ['kill -9 $$', 'none', 'fail | it exited 137'],
  ['no-such-program; exit 0', 'none', 'fail | It could not find no-such-program'],
  ['set -e; grep -q x gone.txt', 'block', 'fail | it exits 2 after an error'],
])('without an exit code, %j as %s is: %s', async (script, decision, verdict) => {
  const root = withTable(script, `- {name: c, bash: ls, decision: ${decision}}`);
  expect((await verdicts(root)).c.slice(0, verdict.length)).toBe(verdict);
});

test('every pattern of a list must hold', async () => {
  const root = withTable(
    'printf "a\\nb\\n" | tee out; exit 0',
    `- {name: all, exit_code: 0, stdout_pattern: [~a, ~b], stdout_not_pattern: [~c, ~d], files: {out: [~a, ~b]}}
- {name: one, exit_code: 0, stdout_pattern: [~a, ~c]}
- {name: not, exit_code: 0, stdout_not_pattern: [~c, ~b]}
- {name: file, exit_code: 0, files: {out: [~a, ~c]}}
- {name: empty, exit_code: 0, stdout_pattern: []}`,
  );
  const statuses = Object.values(await runCases(root)).map(({ name, status }) => `${name} ${status}`);
  expect(statuses).toEqual(['all pass', 'empty error', 'file fail', 'not fail', 'one fail']);
});

test("a folder's own parts lie over its state's, and a line of cases.jsonl takes a state too", async () => {
  const root = project({
    'hooks/handlers/h.sh': 'echo $(cat a b ~/c made) $(tool)',
    ...under('.harness-evals/states/s', {
      'fixture/a': 'a1 ',
      'fixture/b': 'b1 ',
      'home/c': 'c1 ',
      'bin/tool': 'echo t1',
      'setup.sh': '#!/usr/bin/env python3\nopen("made", "w").write("s1 ")',
    }),
    ...golden(
      'h/own',
      { exit_code: 0, stdout_pattern: 'a1 b2 c1 s1 s2 t1' },
      {},
      { 'case.json': { state: 's' }, 'fixture/b': 'b2 ', 'setup.sh': 'echo s2 >>made' },
    ),
    '.harness-evals/golden/h/cases.jsonl': JSON.stringify({
      name: 'line',
      state: 's',
      input: {},
      expected: { exit_code: 0, stdout_pattern: 'a1 b1 c1 s1 t1' },
    }),
  });
  expect(await verdicts(root)).toEqual({ own: 'pass', line: 'pass' });
});

test('a row follows its registration, and finds the file that its call has written', async () => {
  const root = project({
    '.claude/settings.json': registering('PostToolUse', 'bash "$CLAUDE_PROJECT_DIR"/guard.sh', {
      matcher: 'Write',
    }),
    'guard.sh': 'cat "$(jq -r .tool_input.file_path)"',
    '.harness-evals/states/s/setup.sh': 'echo old >a.js',
    [TABLE]: `- {name: plain, file: a.js, content: new, exit_code: 0, stdout_pattern: new}
- {name: state, file: a.js, content: new, state: s, exit_code: 0, stdout_pattern: new}
- {name: wrong, file: a.js, tool: Wirte, exit_code: 0}`,
  });
  expect(await verdicts(root)).toEqual({
    plain: 'pass',
    state: 'pass',
    wrong: `error | ${TABLE}:3: Wirte is no tool of Claude Code`,
  });
});

test('--update keeps a list whole and its comments, and does not weaken a row', async () => {
  const root = project(TABLED);
  await shell(
    root,
    `sed -i 's/Not on main/Stay off main/' .claude/hooks/guard.sh; sed -i 's/\\[.*\\] #/~Not #/' ${TABLE}`,
  );
  const before = readFileSync(join(root, TABLE), 'utf8');
  expect((await hookgold(root, ['run', '--update'], NO_CI)).exitCode).toBe(0);
  const after = before.replace('~Not #', '"~^Stay off main: " #');
  expect(readFileSync(join(root, TABLE), 'utf8')).toBe(after);
  write(root, { '.claude/hooks/guard.sh': 'exit 0' });
  expect((await hookgold(root, ['run', '--update'], NO_CI)).exitCode).toBe(1);
  expect(readFileSync(join(root, TABLE), 'utf8')).toBe(after);
});

test.each([
  ['a state', "echo 'git init -q -b other' >.harness-evals/states/on-main/setup.sh"],
  ['a deleted state', 'rm -r .harness-evals/states/on-topic'],
  ['a row', `sed -i s/on-topic/on-main/ ${TABLE}`],
])('--staged is red on a change to %s', async (_, change) => {
  const root = await repository(TABLED);
  await shell(root, `${change}; git add -A`);
  expect((await hookgold(root, ['run', '--staged'])).exitCode).toBe(1);
});

test('--staged sees a file that only a row includes', async () => {
  const root = await repository({
    'hooks/handlers/guard.sh': 'grep -rqs stop --exclude-dir=hooks . && exit 2; exit 0',
    'notes/a.md': 'stop',
    [TABLE]: '- bash: ls\n  decision: block\n  include:\n    - notes\n',
  });
  await shell(root, 'echo go >notes/a.md; git add -A');
  expect((await hookgold(root, ['run', '--staged'])).exitCode).toBe(1);
});

test('mutate catches mutants with the rows', async () => {
  const { hooks } = await jsonOf(project(TABLED), ['mutate']);
  expect(hooks[0].mutants.filter(({ outcome }) => outcome === 'caught').length).toBeGreaterThan(5);
});

const judged = async (change, files = TABLED) => {
  const root = await repository(files);
  expect((await shell(root, change)).all).toBe('');
  return jsonOf(root, ['validate', '--base', 'HEAD']);
};
const NEW_STATE = `mkdir .harness-evals/states/new; echo true >.harness-evals/states/new/setup.sh; echo '- {decision: none, state: new, bash: ls}' >>${TABLE}`;

test.each([
  [
    'a new item, a comment and another order',
    `sed -i 's/^    - git push/    # More.\\n    - git push -f\\n&/' ${TABLE}`,
    1,
  ],
  ['a new state with its row', NEW_STATE, 1],
  ['one more pattern', `sed -i 's/"~main"/&, "~git"/' ${TABLE}`, 0],
  [
    'a state that is renamed',
    `mv .harness-evals/states/on-topic .harness-evals/states/t; sed -i s/on-topic/t/ ${TABLE}`,
    0,
  ],
])('the gate accepts %s', async (_, change, added) => {
  const result = await judged(change);
  expect([result.reasons, result.added.length]).toEqual([[], added]);
});

test.each([
  ['a dropped item', `sed -i '/fix: typo/d' ${TABLE}`],
  ['a dropped pattern', `sed -i 's/, "~main"//' ${TABLE}`],
  ['an exit code that lets a crash pass', `sed -i 's/{decision: none/&, exit_code: 1/' ${TABLE}`],
  ['a changed file of a state', 'echo other >.harness-evals/states/on-main/fixture/README.md'],
])("the gate refuses %s, and judges by the base's rows and the new ones", async (_, change) => {
  const { reasons, passed, total } = await judged(`${change}; ${NEW_STATE}`);
  expect([reasons.map(({ id }) => id), passed, total]).toEqual([['corpus-changed'], 5, 5]);
});

test('the gate accepts a folder that becomes a row', async () => {
  const root = await repository(TABLED);
  await hookgold(root, ['new', 'guard', 'lists', '--bash', 'ls']);
  await shell(
    root,
    `git add -A; git commit -qm more; rm -r .harness-evals/golden/guard/lists
echo "- {bash: ls, decision: none, stdout_pattern: '', stderr_pattern: ''}" >>${TABLE}`,
  );
  expect((await jsonOf(root, ['validate', '--base', 'HEAD'])).reasons).toEqual([]);
});

test("the file of an Edit gives way to the case's own, and a flag with no place is refused", async () => {
  const root = withTable(
    'cat "$(jq -r .tool_input.file_path)" 2>/dev/null; exit 0',
    `- {name: included, tool: Edit, file: src/a.js, include: [src], exit_code: 0, stdout_pattern: real}
- {name: made, tool: Edit, file: src/a.js, state: s, exit_code: 0, stdout_pattern: made}
- {name: absent, tool: Edit, file: src/b.js, state: s, exit_code: 0, stdout_pattern: ~.}
- {name: nul, tool: Edit, file: "a\\0b", exit_code: 0}
- {name: lost, tool: WebFetch, content: AKIA, exit_code: 0}`,
    { 'src/a.js': 'real', '.harness-evals/states/s/setup.sh': 'set -e; mkdir src; echo made >src/a.js' },
  );
  expect(await verdicts(root)).toEqual({
    included: 'pass',
    made: 'pass',
    absent: 'pass',
    nul: 'pass',
    lost: `error | ${TABLE}:5: a PreToolUse call of WebFetch has no place for content`,
  });
});

test.each([
  ['its event', 's/PreToolUse/PostToolUse/', ['unregistered-hook']],
  ['its tool', 's/Write/Read/', ['unregistered-hook']],
])('a commit cannot move a row away from %s by the registration', async (_, edit, ids) => {
  const root = await repository({
    '.claude/settings.json': registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR"/guard.sh', {
      matcher: 'Write',
    }),
    'guard.sh': 'jq -r .tool_input.file_path | grep -q env || exit 0; echo Do not touch it. >&2; exit 2',
    [TABLE]: '- {file: .env, decision: block}',
  });
  await shell(root, `sed -i ${edit} .claude/settings.json; git add -A`);
  expect(await faultsOf(root, ['run', '--staged'])).toEqual(ids);
});

test("a state's tree is clean beside the hook's own files, and a worktree can lie outside the project", async () => {
  const root = project({
    ...TABLED,
    '.claude/hooks/guard.sh': 'git status --porcelain; git branch --show-current',
    '.harness-evals/states/s/setup.sh':
      'git init -q; git commit -q --allow-empty -m a; git worktree add -qb topic /tmp/tree',
    [TABLE]: `- {name: clean, bash: ls, state: s, exit_code: 0, stdout_pattern: main}
- {name: tree, input: {cwd: /tmp/tree}, state: s, exit_code: 0, stdout_pattern: topic}`,
  });
  expect(await verdicts(root)).toEqual({ clean: 'pass', tree: 'pass' });
});

test('explain and new take a state, and explain says where git has none', async () => {
  const root = project(TABLED);
  const explained = (...more) => jsonOf(root, ['explain', '--bash', 'git push', ...more]);
  expect((await explained('--state', 'on-main')).decision).toBe('block');
  expect((await explained()).hooks).toMatchObject([
    { decision: 'none', reason: expect.stringContaining('--state') },
  ]);
  await hookgold(root, ['new', 'guard', 'c', '--bash', 'git push -f', '--state', 'on-main']);
  expect((await runCases(root, ['guard/c'])).c).toMatchObject({ pass: true, exit_expected: 2 });
});
