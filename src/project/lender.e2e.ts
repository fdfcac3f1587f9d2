// Large folders are shown where they lie. Each side must still see its own files, and only those.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../commands/check/check.js';
import { validate, validateChange } from '../commands/validate/validate.js';
import { hookgold } from '../testing/cli.js';
import { GUARD as DEPLOY_GUARD, GUARDED, repository, shell } from '../testing/git.js';
import { bashCall, golden, project, registering, write } from '../testing/project.js';
import { withSnapshots } from './snapshots.js';

const filler = (folder) =>
  Object.fromEntries(
    Array.from({ length: 250 }, (_, index) => [`${folder}/part ${index % 5}/f${index}.c`, '']),
  );
// It blocks each word of each list, by paths that it never spells.
const GUARD = `read -r call
for word in $(cat "$CLAUDE_PROJECT_DIR"/b?g/*/*.lst); do [[ $call != *"$word"* ]] || { echo no >&2; exit 2; }; done\n`;
const LISTED = {
  ...filler('big'),
  '.gitignore': '*.o\n.harness-evals/results/\n',
  'big/part 1/a.lst': 'deploy\n',
  'big/part 2/b.lst': 'mkfs\n',
  '.claude/hooks/g.sh': GUARD,
  '.claude/settings.json': registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/g.sh', {
    matcher: 'Bash',
  }),
  ...golden('g/blocks', { exit_code: 2 }, bashCall('deploy'), { 'fixture/big/own/c.lst': 'deploy\n' }),
  ...golden('g/allows', { exit_code: 0 }, bashCall('ls'), { 'fixture/big/own/c.lst': 'deploy\n' }),
};
const messagesOf = ({ reasons }) => reasons.map(({ message }) => message).join(' ');

test('a large folder is not copied', async () => {
  const root = await repository(LISTED);
  await withSnapshots(root, { confined: true, base: 'HEAD' }, async (snapshots) => {
    const copy = await snapshots.commit('HEAD');
    expect([...snapshots.load(copy).origin.loan]).toEqual([['big', 'lent']]);
    expect((await shell(copy, 'find big -type f')).all).toBe('');
  });
});

describe.each([
  ['an edit', 'echo other >"big/part 2/b.lst"'],
  ['a deletion', 'rm "big/part 2/b.lst"'],
  ['a rename', 'git mv "big/part 2/b.lst" "big/part 2/b.old"'],
])('%s inside a lent folder', (_, change) => {
  test.each(['base', 'patch'])('is seen by the candidate alone, with --%s', async (mode) => {
    const root = await repository(LISTED);
    const patch = join(project(), 'change.diff');
    await shell(root, change + (mode === 'patch' ? `; git diff HEAD >${patch}; git reset -q --hard` : ''));
    const validation = await validate({ root, ...(mode === 'patch' ? { patch } : { base: 'HEAD' }) });
    expect(messagesOf(validation)).toMatch(/g now lets through "mkfs/);
  });
});

test('an edit that git is told to overlook is seen', async () => {
  const root = await repository(LISTED);
  await shell(root, 'git update-index --assume-unchanged "big/part 2/b.lst"; echo other >"big/part 2/b.lst"');
  expect(messagesOf(await validate({ root, base: 'HEAD' }))).toMatch(/now lets through "mkfs/);
});

test.each(['git config core.autocrlf input', 'echo "* text=auto" >.gitattributes'])(
  'a lent file has the line ends of a checkout, after %s',
  async (setting) => {
    const root = await repository(LISTED);
    await shell(
      root,
      `${setting}; printf 'mkfs\\r\\n' >"big/part 2/b.lst"; git add -A; git commit -qm x --allow-empty`,
    );
    await withSnapshots(root, { confined: true, base: 'HEAD' }, async (snapshots) => {
      const copy = await snapshots.commit('HEAD');
      expect((await shell(copy, 'wc -c <"big/part 2/b.lst"')).all).toBe('5');
    });
  },
);

test('an ignored file counts as it does in a small folder', async () => {
  const root = await repository({
    ...LISTED,
    '.claude/hooks/g.sh': `ls "$CLAUDE_PROJECT_DIR"/b?g/*/*.off 2>/dev/null && exit 0\n${GUARD}`,
  });
  await shell(root, 'echo "*.off" >>.gitignore; touch "big/part 0/x.off"');
  expect(messagesOf(await validate({ root, base: 'HEAD' }))).toContain('g/blocks loses its verdict');
});

test('a folder that becomes a link or a file has lost what it held', async () => {
  const [root, outside] = [await repository(LISTED), project()];
  await shell(root, `mv big ${outside}/big; ln -s ${outside}/big big`);
  await expect(validate({ root, base: 'HEAD' })).rejects.toThrow('reaches outside the repository');
  await shell(root, 'rm big; echo text >big');
  expect(await validate({ root, base: 'HEAD' })).toMatchObject({ accepted: false });
});

test('an ignored secret stays hidden in a lent folder, and in a repository inside this one', async () => {
  const root = await repository({
    ...LISTED,
    '.gitignore': '.env\n',
    '.claude/hooks/g.sh': `grep -rqs CANA[R]Y "$CLAUDE_PROJECT_DIR"/ /repo/ && exit 9\n${GUARD}`,
  });
  write(root, { 'big/part 0/.env': 'A=CANARY', 'inner/.gitignore': '.env', 'inner/.env': 'A=CANARY' });
  await shell(root, 'git -C inner init -q; echo : >>.claude/hooks/g.sh');
  expect(await validate({ root, base: 'HEAD' })).toMatchObject({ reasons: [] });
});

const INSIDE = {
  ...filler('big'),
  '.gitignore': '*.o\n.harness-evals/results/\n',
  'big/guards/g.sh': '. "$(dirname "$0")/../shared/rules.sh"\n',
  'big/shared/rules.sh': `echo >"$CLAUDE_PROJECT_DIR/big/guards/written" 2>/dev/null && exit 9
read -r call; [[ $call != *"$(cat "$CLAUDE_PROJECT_DIR/big/part 3/word.txt")"* ]] || { echo no >&2; exit 2; }\n`,
  'big/part 3/word.txt': 'deploy',
  '.claude/settings.json': registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR"/big/guards/g.sh', {
    matcher: 'Bash',
  }),
  '.harness-evals/golden/g/hook.json': { include: ['big/part 3', 'big/shared'] },
  ...golden('g/blocks', { exit_code: 2 }, bashCall('deploy')),
  ...golden('g/allows', { exit_code: 0 }, bashCall('ls')),
};

test('a hook may live in a lent folder, and cannot write to it', async () => {
  const root = await repository(INSIDE);
  await shell(root, 'echo : >>big/guards/g.sh');
  expect(await validate({ root, base: 'HEAD' })).toMatchObject({ reasons: [], passed: 2 });
  expect((await shell(root, 'git status --porcelain')).all).toBe(' M big/guards/g.sh');
});

test('--staged sees the index, and not the working tree, in a lent folder', async () => {
  const root = await repository(INSIDE);
  await shell(
    root,
    'echo "exit 0" >big/shared/rules.sh; git add -A; git show HEAD:big/shared/rules.sh >big/shared/rules.sh',
  );
  expect((await hookgold(root, ['--staged'])).stdout).toContain('FAIL g/blocks');
  await shell(root, 'echo : >>big/shared/rules.sh; git add -A; echo "exit 0" >big/guards/g.sh');
  expect(await hookgold(root, ['--staged'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('2 passed'),
  });
});

test('--staged sees a hook in a lent folder as a checkout writes it', async () => {
  const root = await repository({ ...INSIDE, '.gitattributes': '*.sh text eol=crlf\n' });
  await shell(root, 'echo >>.claude/settings.json; git add .claude');
  expect(await hookgold(root, ['--staged'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('g/blocks'),
  });
});

test('--staged withholds an ignored file that a hook names in a lent folder', async () => {
  const root = await repository(INSIDE);
  await shell(
    root,
    'mv big/shared/rules.sh big/shared/rules.o; touch big/shared/keep; sed -i s/rules.sh/rules.o/ big/guards/g.sh; git add -A',
  );
  expect(await hookgold(root, ['--staged'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('g/blocks'),
  });
});

test.each(['big/part 1/a.lst', '.claude/hooks/g.sh'])(
  '%s changes and changes back during the run',
  async (file) => {
    const root = await repository(LISTED);
    await shell(root, 'echo "int x;" >"big/part 0/f0.c"');
    let edits = 1;
    const edit = () => edits-- > 0 && writeFileSync(join(root, file), LISTED[file]);
    await expect(validateChange({ root, base: 'HEAD' }, edit)).rejects.toThrow(`${file} changed while`);
    expect(await validate({ root, base: 'HEAD' })).toMatchObject({ accepted: true });
  },
);

test('a plugin is tried as installed, however large its packages are', async () => {
  const root = await repository({
    ...GUARDED,
    ...filler('big'),
    '.gitignore': 'node_modules/\nbuilt.txt\n',
    'package-lock.json': {},
    'hooks/handlers/g.sh': `cd "$CLAUDE_PLUGIN_ROOT"; [ -e node_modules/huge -a -e "big/part 0/f0.c" -a -e built.txt ] || exit 0\n${DEPLOY_GUARD}`,
  });
  write(root, { 'node_modules/huge': '', 'built.txt': '' });
  await shell(root, 'truncate -s 300M node_modules/huge');
  const ids = async () =>
    (await check({ root })).findings.filter(({ level }) => level === 'fault').map(({ id }) => id);
  expect(await ids()).toEqual(['lost-when-installed']);
  await shell(root, 'git add -f built.txt');
  expect(await ids()).toEqual([]);
});
