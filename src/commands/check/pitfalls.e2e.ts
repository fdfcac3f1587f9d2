import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hookgold, jsonOf, runCases } from '../../testing/cli.js';
import { project, write } from '../../testing/project.js';

const PITFALLS = join(import.meta.dirname, 'testdata/pitfalls');
const GUARD = 'hooks/handlers/guard.sh';
const SETTINGS = '.claude/settings.json';
const INPUT = '.harness-evals/golden/guard/case-01/input.json';
const EXPECTED = '.harness-evals/golden/guard/case-01/expected.json';
const DENY =
  '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: "no ticket"}}';

// Project, command, finding, and the edits that make its repaired twin.
const TABLE = [
  [
    'exit-1-does-not-block',
    'run',
    'exit-does-not-block',
    [
      [GUARD, 'exit 1', 'exit 2'],
      [EXPECTED, '1', '2'],
    ],
  ],
  ['decision-in-wrong-shape', 'run', 'reply-ignored', [[GUARD, /\{permission.*\}/, DENY]]],
  [
    'block-reason-on-stdout',
    'run',
    'message-lost',
    [
      [GUARD, 'ticket"', 'ticket" >&2'],
      [EXPECTED, 'stdout', 'stderr'],
    ],
  ],
  [
    'fixture-shares-wrong-field',
    'run',
    'unrealistic-input',
    [
      [GUARD, '_result', '_response'],
      [INPUT, '_result', '_response'],
    ],
  ],
  ['background-child-holds-stdout', 'run', 'lingering-process', [[GUARD, '3 &', '3 >/dev/null 2>&1 &']]],
  ['stdin-is-a-socket', 'run', 'stdio-is-socket', [[GUARD, 'cat /dev/stdin', 'cat']]],
  [
    'launch-error-looks-like-block',
    'run',
    undefined,
    [[GUARD, /".*"/, `-c 'import sys; print("no", file=sys.stderr); sys.exit(2)'`]],
  ],
  ['matcher-never-fires', 'check', 'matcher-never-fires', [[SETTINGS, 'Bash(deploy*)', 'Bash']]],
  ['missing-exec-bit', 'check', 'not-executable', []],
  [
    'unquoted-path-with-space',
    'check',
    'unquoted-path',
    [[SETTINGS, '$CLAUDE_PROJECT_DIR', '\\"$CLAUDE_PROJECT_DIR\\"']],
  ],
  [
    'stop-hook-never-yields',
    'check',
    'stop-loop',
    [[GUARD, 'cat >/dev/null', 'jq -e .stop_hook_active >/dev/null && exit 0']],
  ],
  ['fails-open-without-jq', 'check', 'needs-command', [[GUARD, '2>/dev/null)', ') || exit 2']]],
  [
    'pipefail-large-input',
    'check',
    'fails-open',
    [[GUARD, /printf.*SHIP/, 'grep -q DO-NOT-SHIP <<<"$body"']],
  ],
  [
    'reads-top-level-command',
    'check',
    'dead-on-real-input',
    [
      [GUARD, '.command', '.tool_input.command'],
      [INPUT, /.+/, '{"tool_name": "Bash", "tool_input": $&}'],
    ],
  ],
];
const STATUS = { 'stdin-is-a-socket': 'fail', 'launch-error-looks-like-block': 'error' };

function copyOf(name) {
  const root = project();
  cpSync(join(PITFALLS, name), root, { recursive: true });
  return root;
}

async function findingsOf(root, command) {
  return (await jsonOf(root, [command])).findings;
}

test('every project is in the table', () => {
  expect(new Set(TABLE.map(([name]) => name))).toEqual(new Set(readdirSync(PITFALLS)));
});

describe.each(TABLE)('%s', (name, command, id, edits) => {
  test('is caught', async () => {
    const root = copyOf(name);
    expect((await runCases(root))['case-01'].status).toBe(STATUS[name] ?? 'pass');
    expect((await findingsOf(root, command)).find((found) => !id || found.id === id)?.id).toBe(id);
  });

  test('has no fault once repaired', async () => {
    const root = copyOf(name);
    for (const [file, before, after] of edits)
      write(root, { [file]: readFileSync(join(root, file), 'utf8').replace(before, after) });
    chmodSync(join(root, GUARD), 0o755);
    expect(await hookgold(root, ['run', '--strict'])).toMatchObject({ exitCode: 0 });
    const findings = await findingsOf(root, 'check');
    expect(findings.filter((found) => found.level === 'fault' || found.id === id)).toEqual([]);
  });
});
