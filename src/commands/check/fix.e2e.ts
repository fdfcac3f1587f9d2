import { chmodSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultsOf, hookgold, jsonOf, USERS } from '../../testing/cli.js';
import { repository } from '../../testing/git.js';
import { project, registering, WITHOUT_SPELLINGS } from '../../testing/project.js';

const SCRIPT = '.claude/hooks/guard.sh';
const GUARD = `#!/bin/bash
# Stops a deployment.
cmd=$(jq -r .tool_input.command)

if [[ $cmd == *deploy* ]]; then
  echo 'Do not deploy from here.' >&2
  exit 2
fi
`;
const SETTINGS = `\uFEFF{\r\n\t"hooks": {"PreToolUse": [\r\n\t\t{"matcher": «"bash"|"Bash"»,   "hooks": [\r\n {"type":"command", "command": «"$CLAUDE_PROJECT_DIR/${SCRIPT}"|"\\"$CLAUDE_PROJECT_DIR\\"/${SCRIPT}"», "timeout": «5000|5»}]}]}}`;
const side = (text, index) => text.replaceAll(/«(.*?)\|(.*?)»/g, `$${index}`);

function unmended(files, script = GUARD) {
  const root = project({ [SCRIPT]: script, ...WITHOUT_SPELLINGS, ...files });
  chmodSync(join(root, SCRIPT), 0o640);
  return root;
}

test.each([
  ['.claude/settings.json', SETTINGS],
  [
    '.claude/settings.json',
    JSON.stringify(
      registering('PreToolUse', `bash «./|"$CLAUDE_PROJECT_DIR"/»${SCRIPT}`, {
        matcher: 'Bash|«write|Write»',
      }),
    ),
  ],
  [
    '.claude/settings.json',
    JSON.stringify(
      registering('PreToolUse', 'bash', { matcher: 'Bash', args: [`«|\${CLAUDE_PROJECT_DIR}/»${SCRIPT}`] }),
    ),
  ],
  [
    '.claude/skills/s/SKILL.md',
    `---\nname: s\nhooks:\n  PreToolUse:\n    - matcher: «bash|Bash» # mine\n      hooks:\n        - type: command\n          command: «bash $CLAUDE_PROJECT_DIR/${SCRIPT}|'bash "$CLAUDE_PROJECT_DIR"/${SCRIPT}'»\n---\nmatcher: bash\n`,
  ],
  [
    '.codex/config.toml',
    `# mine\n[[hooks.PreToolUse]]\nmatcher = «"bash"|"Bash"»\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = 'bash «$(git rev-parse --show-toplevel)|"$(git rev-parse --show-toplevel)"»/${SCRIPT}'\ntimeout = «3000|3»\n`,
  ],
  [
    '.gemini/settings.json',
    `// mine\n{"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "bash ${SCRIPT}", "timeout": «5|5000»}]}]}}`,
  ],
  [
    '.claude/settings.json',
    JSON.stringify(
      registering('PreToolUse', `cd «$CLAUDE_PROJECT_DIR|"$CLAUDE_PROJECT_DIR"» && bash ${SCRIPT}`),
    ),
  ],
  [
    '.claude/settings.json',
    JSON.stringify(
      registering(
        'PreToolUse',
        `bash «|"$CLAUDE_PROJECT_DIR"/»${SCRIPT} >>«|"$CLAUDE_PROJECT_DIR"/».claude/log`,
      ),
    ),
  ],
  [
    '.github/hooks/a.json',
    `{"version": 1, "hooks": {"preToolUse": [{"type": "command", "matcher": «"Bash"|"bash"», "bash": "true", "timeoutSec": «5000|5»}]}}`,
  ],
])('--fix changes only the values in %s', async (file, text) => {
  const root = unmended({ [file]: side(text, 1) });
  const { fixed } = await jsonOf(root, ['check', '--fix']);
  expect(readFileSync(join(root, file), 'utf8')).toBe(side(text, 2));
  expect(readFileSync(join(root, SCRIPT), 'utf8')).toBe(GUARD);
  expect(fixed.length).toBeGreaterThan(0);
  expect((await jsonOf(root, ['check', '--fix'])).fixed).toEqual([]);
});

test('it shows the diff, names whom it has woken, and is then green', async () => {
  const root = unmended({ '.claude/settings.json': side(SETTINGS, 1) });
  const { stdout, exitCode } = await hookgold(root, ['check', '--fix']);
  expect(stdout).toMatch(/- .*"bash"[^]*\+ .*"Bash"[^]*guard.sh is executable now\n +woken +guard\./);
  expect([exitCode, statSync(join(root, SCRIPT)).mode & 0o777]).toEqual([0, 0o750]);
});

test("it gives a plugin's hook its folder and its subagent's full name", async () => {
  const hooks = (matcher, command) => JSON.stringify(registering('SubagentStop', command, { matcher }));
  const root = project({
    '.claude-plugin/plugin.json': { name: 'p' },
    'agents/review.md': '---\nname: review\n---\n',
    'hooks/a.sh': 'exit 0',
    'hooks/hooks.json': hooks('review', 'bash hooks/a.sh'),
  });
  expect((await jsonOf(root, ['check', '--fix'])).woken).toEqual(['a']);
  expect(readFileSync(join(root, 'hooks/hooks.json'), 'utf8')).toBe(
    hooks('p:review', 'bash "${CLAUDE_PLUGIN_ROOT}"/hooks/a.sh'),
  );
});

test('it writes nothing through a link that leaves the repository, nor for an ignored finding', async () => {
  const outside = project({ 'settings.json': side(SETTINGS, 1) });
  const root = unmended({ '.harness-evals/config.json': { ignore_findings: ['not-executable'] } });
  symlinkSync(join(outside, 'settings.json'), join(root, '.claude/settings.json'));
  expect((await jsonOf(root, ['check', '--fix'])).fixed).toEqual([]);
  expect(readFileSync(join(outside, 'settings.json'), 'utf8')).toBe(side(SETTINGS, 1));
});

test('where one file cannot be written, the others are left as they were', async () => {
  const codex = JSON.stringify(registering('PreToolUse', 'true', { timeout: 3000 }));
  const root = unmended({ '.claude/settings.json': side(SETTINGS, 1), '.codex/hooks.json': codex });
  const options = await USERS.at(-1)[1](root);
  symlinkSync(
    join(import.meta.dirname, '../../../node_modules'),
    join(options.cli ?? root, options.cli ? '../../node_modules' : 'x'),
  );
  chmodSync(join(root, '.codex'), 0o555);
  const { exitCode, stderr } = await hookgold(root, ['check', '--fix'], options);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringMatching(/(?:hooks|settings).json: nothing was fixed/),
  ]);
  expect(readFileSync(join(root, '.claude/settings.json'), 'utf8')).toBe(side(SETTINGS, 1));
  expect(statSync(join(root, SCRIPT)).mode & 0o111).toBe(0);
});

test('one round shows the faults behind a stray comma, a dead matcher, a missing bit and a wrong exit', async () => {
  const script = GUARD.replace('# Stops a deployment.', 'set -o pipefail')
    .replace('[[ $cmd == *deploy* ]]', 'echo "$cmd" | grep -q deploy')
    .replace('exit 2', 'exit 1');
  const root = unmended({ '.claude/settings.json': side(SETTINGS, 1).replace('}]}]', '},]}]') }, script);
  const { findings } = await jsonOf(root, ['check']);
  expect(
    findings
      .flatMap(({ id, level, file, line }) => (level === 'fault' ? `${id} ${file}:${line}` : []))
      .toSorted(),
  ).toEqual([
    'config-ignored .claude/settings.json:4',
    `exit-does-not-block ${SCRIPT}:7`,
    `fails-open ${SCRIPT}:5`,
    'matcher-never-fires .claude/settings.json:4',
    `not-executable ${SCRIPT}:1`,
    'unquoted-path .claude/settings.json:4',
  ]);
  expect(statSync(join(root, SCRIPT)).mode & 0o111).toBe(0);
  const { stdout } = await hookgold(root, ['check'], { env: { GITHUB_ACTIONS: 'true' } });
  expect(stdout).toContain(`::error file=${SCRIPT},line=7,title=guard%3A exit-does-not-block`);
  expect(await faultsOf(root, ['check', '--fix'])).toContain('config-ignored');
});

test('many hooks with one fault get one paragraph, after the dead guard', async () => {
  const names = Array.from({ length: 20 }, (_, n) => `note-${n}`);
  const entry = (name) => ({ type: 'command', command: `bash $CLAUDE_PROJECT_DIR/.claude/hooks/${name}.sh` });
  const root = unmended({
    ...Object.fromEntries(names.map((name) => [`.claude/hooks/${name}.sh`, 'exit 0'])),
    '.claude/settings.json': {
      hooks: {
        Stop: [{ hooks: names.map(entry) }],
        PreToolUse: [{ matcher: 'Bash(deploy)', hooks: [entry('guard')] }],
      },
    },
  });
  const { stdout } = await hookgold(root, ['check']);
  expect(stdout.match(/^FAULT.*/gm)).toEqual([
    'FAULT guard: matcher-never-fires',
    'FAULT unquoted-path, in 21 hooks',
  ]);
  expect(stdout.match(/holds a space/g)).toHaveLength(1);
  expect(names.filter((name) => !stdout.includes(name))).toEqual([]);
  expect(stdout.split('\n').length).toBeLessThan(48);
});

test('a secret file that lacks the bit is neither shown to the hook nor made executable', async () => {
  const root = await repository({
    '.gitignore': 'secrets.env\n',
    '.claude/settings.json': registering(
      'PreToolUse',
      `"$CLAUDE_PROJECT_DIR"/.claude/hooks/secrets.env; bash "$CLAUDE_PROJECT_DIR"/${SCRIPT}`,
    ),
    '.claude/hooks/secrets.env': 'TOKEN=canary-canary\n',
    [SCRIPT]: 'cat "${0%/*}/secrets.env"; exit 2',
  });
  expect((await hookgold(root, ['check', '--fix', '--json'])).stdout).not.toContain('canary');
  expect(statSync(join(root, '.claude/hooks/secrets.env')).mode & 0o111).toBe(0);
});
