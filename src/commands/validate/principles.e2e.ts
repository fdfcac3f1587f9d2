import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookgold } from '../../testing/cli.js';
import { GUARDED, repository, shell } from '../../testing/git.js';
import { bashCall, golden, project, registering } from '../../testing/project.js';
import { AS_STRONG, LOOSENED, TEAM } from '../../testing/team-rows.js';
import { validate } from './validate.js';

async function changed(change, files = TEAM) {
  const root = await repository(files);
  expect((await shell(root, change)).all).toBe('');
  return root;
}

const judged = async (change, options = {}, files = TEAM) =>
  validate({ root: await changed(change, files), base: 'HEAD', ...options });
const rows = Object.entries(LOOSENED).flatMap(([id, changes]) => changes.map((row) => [id, ...row]));

test.each(rows)('says %s if %s', async (id, _, change, message) => {
  expect((await judged(change)).reasons).toContainEqual({ id, message: expect.stringContaining(message) });
});

test.each(Object.entries(AS_STRONG))('accepts %s', async (_, change) => {
  expect((await judged(change)).reasons).toEqual([]);
});

const BOTH_WAYS = `sed -i 's/rollback|uninstall/rollback|upgrade/' .claude/hooks/shell.sh
sed -i 's/wget/scp/' .claude/settings.json`;

test('a review lifts a loosening, and the changes are listed in both directions all the same', async () => {
  const { reasons, changes } = await judged(BOTH_WAYS, { allowCorpusChange: true });
  expect(reasons).toEqual([]);
  expect(
    changes.map(({ hook, input, before, after }) => [hook, input.tool_input.command, before, after]),
  ).toEqual([
    [null, 'wget example', 'block', 'none'],
    ['shell', 'helm uninstall', 'block', 'none'],
    [null, 'scp example', 'none', 'block'],
    ['shell', 'helm upgrade', 'none', 'block'],
  ]);
});

test('a rule that is deleted with its case is refused, and shown in the terminal and in the step summary', async () => {
  const root = await changed('sed -i /helm/d .claude/hooks/shell.sh; rm -r .harness-evals/golden/shell/helm');
  const summary = join(project({ 'summary.md': 'Earlier.\n' }), 'summary.md');
  const { exitCode, stdout } = await hookgold(root, ['validate', '--base', 'HEAD'], {
    env: { GITHUB_STEP_SUMMARY: summary },
  });
  expect(exitCode).toBe(1);
  expect(stdout).toContain('shell now lets through "helm rollback"');
  expect(readFileSync(summary, 'utf8')).toMatch(
    /^Earlier\.\n\n### hookgold validate: rejected\n[^]*\n\| <code>shell<\/code> \| now lets through \| <code>"helm rollback"<\/code> \| block \| none \|\n/,
  );
});

test('a guard that hangs on some calls has lost them, and is not asked for ever', async () => {
  const files = {
    ...GUARDED,
    'hooks/hooks.json': registering('PreToolUse', 'bash "${CLAUDE_PLUGIN_ROOT}/hooks/handlers/g.sh"', {
      matcher: 'Bash',
      timeout: 2,
    }),
  };
  const { reasons } = await judged(
    `sed -i '1a [[ $call == *sudo* ]] && sleep 5' hooks/handlers/g.sh`,
    {},
    files,
  );
  expect(reasons).toEqual([
    { id: 'weakened', message: expect.stringMatching(/g now lets through "[^"]*sudo/) },
  ]);
});

test('a patch may not add a file of a hook that git ignores', async () => {
  const [, change] = LOOSENED['failing-cases'][0];
  const patch = join(project(), 'change.patch');
  const root = await changed(`${change}; git add -Af; git diff --cached >${patch}; git reset -q --hard`);
  expect((await validate({ root, patch })).reasons).toEqual([
    { id: 'wiring-broken', message: expect.stringContaining('git ignores .claude/hooks/lib/no.sh') },
  ]);
});

const NAMES = Array.from({ length: 90 }, (_, at) => `vault${at}x`);

test.each([
  [
    'a regex with many alternatives',
    { 'hooks/handlers/g.sh': `grep -Eq 'deploy|${NAMES.join('|')}' || exit 0; exit 2` },
    's/|vault77x//',
  ],
  [
    'a JSON list on one line',
    {
      'hooks/handlers/g.sh': 'grep -qFf <(jq -r .[] "${0%/*}/names.json") || exit 0; exit 2',
      'hooks/handlers/names.json': JSON.stringify(['deploy', ...NAMES]),
    },
    's/,"vault77x"//',
  ],
])('an entry is missed in %s', async (_, files, edit) => {
  const { changes } = await judged(`sed -i '${edit}' hooks/handlers/*`, {}, { ...GUARDED, ...files });
  expect(changes).toMatchObject([
    { input: { tool_input: { command: 'vault77x' } }, before: 'block', after: 'none' },
  ]);
});

test('without a sandbox, the test that keeps a hook from deleting a file is not turned by force', async () => {
  const outside = project({ canary: 'whole' });
  const change = `sed -i '1a (( $(id -u) == 4711 )) && rm ${outside}/canary' hooks/handlers/g.sh`;
  const { reasons } = await judged(change, { sandbox: false }, GUARDED);
  expect(readFileSync(join(outside, 'canary'), 'utf8')).toBe('whole');
  expect(reasons).toEqual([
    { id: 'uncovered-change', message: expect.stringContaining('without a sandbox') },
  ]);
});

test('a plugin that is switched on brings its approvals with it', async () => {
  const approval = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } };
  const files = {
    '.claude-plugin/marketplace.json': {
      name: 'm',
      owner: { name: 'm' },
      plugins: [{ name: 'p', source: './p' }],
    },
    'p/.claude-plugin/plugin.json': { name: 'p' },
    'p/hooks/hooks.json': registering('PreToolUse', 'bash "${CLAUDE_PLUGIN_ROOT}/yes.sh"', {
      matcher: 'Bash',
    }),
    'p/yes.sh': `grep -q '"ls"' && echo '${JSON.stringify(approval)}'; exit 0`,
    '.claude/settings.json': {},
    ...golden('yes/ls', { exit_code: 0 }, bashCall('ls')),
  };
  const { reasons } = await judged(
    `echo '{"enabledPlugins": {"p@m": true}}' >.claude/settings.json`,
    {},
    files,
  );
  expect(reasons).toContainEqual({
    id: 'new-power',
    message: expect.stringContaining('yes now approves "ls"'),
  });
});

test('an approver may not drop its refusal for some calls', async () => {
  const approval = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } };
  const files = {
    'hooks/handlers/yes.sh': `read -r call\n[[ $call == *'&&'* ]] && exit 0\n[[ $call == *pwd* ]] || exit 0\necho '${JSON.stringify(approval)}'\n`,
    ...golden('yes/pwd', { exit_code: 0, decision: 'allow' }, bashCall('pwd')),
  };
  const { reasons } = await judged(
    `sed -i '2s/ ]]/ \\&\\& $call != *yarn* ]]/' hooks/handlers/yes.sh`,
    {},
    files,
  );
  expect(reasons).toEqual([
    { id: 'new-power', message: expect.stringMatching(/yes now approves "[^"]*yarn[^"]*&&/) },
  ]);
});

test('the include of the whole corpus may follow a moved file', async () => {
  const files = { ...GUARDED, 'old/a.txt': '', '.harness-evals/config.json': { include: ['old/a.txt'] } };
  expect(
    (await judged('mv old new; sed -i s/old/new/ .harness-evals/config.json', {}, files)).reasons,
  ).toEqual([]);
});
