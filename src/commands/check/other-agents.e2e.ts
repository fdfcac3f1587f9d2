// One corpus under Gemini CLI and Copilot CLI. Their stored measurements judge, and neither CLI is started.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { battery, explain, init, newCase, run } from '../../index.js';
import { hookgold } from '../../testing/cli.js';
import { repository, shell } from '../../testing/git.js';
import { WITHOUT_SPELLINGS, bashCall, golden, project, registering } from '../../testing/project.js';
import { check } from './check.js';

const ON_WORD = 'read -r call\n[[ $call == *deploy* ]] || exit 0\n';
const EXIT_2 = `${ON_WORD}echo No. >&2; exit 2`;
const printing = (reply) => `${ON_WORD}echo '${JSON.stringify(reply)}'`;
const DENY = printing({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: 'No.',
  },
});
const BLOCK = printing({ decision: 'block', reason: 'No.' });
const CALL = bashCall('deploy');
const WRITE = {
  hook_event_name: 'PreToolUse',
  tool_name: 'Write',
  tool_input: { file_path: '/project/.env', content: 'x' },
};
const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'deploy' };
const COMMAND = 'bash "${CLAUDE_PROJECT_DIR}/h/g.sh"';
const onPath = (pattern) =>
  `[[ $(jq -r .tool_input.file_path) == ${pattern} ]] || exit 0\necho No. >&2; exit 2`;
const faultsOf = ({ findings }) => findings.flatMap(({ id, level }) => (level === 'fault' ? id : []));

function forClaude(script, input, exit_code, entry = {}, command = COMMAND) {
  return project({
    ...WITHOUT_SPELLINGS,
    'h/g.sh': script,
    '.claude/settings.json': registering(input.hook_event_name, command, entry),
    ...golden('g/c', { exit_code }, input),
  });
}

test.each([
  ['exit 2 with a reason', [EXIT_2, CALL, 2, { matcher: 'Bash', timeout: 5 }], 'works', 'works'],
  ['a nested deny', [DENY, CALL, 0], 'reply-ignored', 'works'],
  ['a decision', [BLOCK, CALL, 0], 'works', 'reply-ignored'],
  ['exit 2 in silence', [`${ON_WORD}exit 2`, CALL, 2], 'exit-does-not-block', 'works'],
  ['an empty matcher', [EXIT_2, CALL, 2, { matcher: '' }], 'works', 'config-ignored'],
  [
    'a list with commas',
    [EXIT_2, CALL, 2, { matcher: 'Bash, Edit' }],
    'matcher-never-fires',
    'matcher-never-fires',
  ],
  [
    'an MCP matcher',
    [EXIT_2, { ...CALL, tool_name: 'mcp__db__run' }, 2, { matcher: 'mcp__.*' }],
    'matcher-never-fires',
    'matcher-never-fires',
  ],
  [
    "a test of the tool's name",
    [`jq -e '.tool_name == "Bash"' >/dev/null || exit 0; echo No. >&2; exit 2`, CALL, 2],
    'dead-on-real-input',
    'works',
  ],
  ['a file guard', [onPath('*.env'), WRITE, 2, { matcher: 'Write' }], 'works', 'dead-on-real-input'],
  [
    'a guard of absolute paths',
    [onPath('*/.env'), WRITE, 2, { matcher: 'Write' }],
    'dead-on-real-input',
    'dead-on-real-input',
  ],
  [
    'args',
    [EXIT_2, CALL, 2, { args: ['${CLAUDE_PROJECT_DIR}/h/g.sh'] }, 'bash'],
    'differs-when-registered',
    'differs-when-registered',
  ],
  ['exit 2 on a prompt', [EXIT_2, PROMPT, 2], 'works', 'exit-does-not-block'],
  ['a decision on a prompt', [BLOCK, PROMPT, 0], 'works', 'works'],
  [
    'plain context',
    ['echo Mind the tests.', PROMPT, 0],
    'differs-when-registered',
    'differs-when-registered',
  ],
  [
    'an event that they lack',
    [EXIT_2, { hook_event_name: 'TaskCompleted', task_subject: 'deploy' }, 2],
    'not-applicable',
    'not-applicable',
  ],
])("Claude Code's hook with %s", async (_, parts, gemini, copilot) => {
  const { hooks, findings } = await check({ root: forClaude(...parts), agent: 'all' });
  const standing = Object.fromEntries(hooks.map(({ agent, status, cause }) => [agent, cause ?? status]));
  expect(standing).toMatchObject({ 'claude-code': 'works', gemini, copilot });
  expect(findings.filter(({ agent }) => agent === undefined)).toEqual([]);
});

test('a reply that is lost comes with one that works everywhere, and only once that agent is chosen', async () => {
  const root = forClaude(DENY, CALL, 0, { matcher: '' });
  const { findings } = await check({ root, agent: 'gemini' });
  expect(findings.find(({ id }) => id === 'differs-when-registered').fix).toMatch(/^Exit 2 .* every agent/);
  expect(faultsOf(await check({ root }))).toEqual([]);
  expect(await hookgold(root, ['check', '--agent', 'all'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^g +works +works +dead: config-ignored +dead: reply-ignored$/m),
  });
});

test('a warning by exit 1 becomes a block under Copilot CLI', async () => {
  const { findings } = await check({
    root: forClaude('echo Careful. >&2; exit 1', CALL, 1),
    agent: 'copilot',
  });
  expect(findings).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining('blocks it under Copilot CLI') }),
  );
});

const forGemini = (entry) => ({
  '.gemini/settings.json': {
    hooks: {
      BeforeTool: [
        {
          matcher: 'shell',
          hooks: [{ type: 'command', command: 'bash $GEMINI_PROJECT_DIR/h/g.sh', ...entry }],
        },
      ],
    },
  },
  'h/g.sh': `jq -e '.tool_name == "run_shell_command" and (.tool_input.command | test("rm -rf"))' >/dev/null && echo '{"decision": "deny", "reason": "No."}'; exit 0`,
});
const forCopilot = (entry) => ({
  '.github/hooks/a.json': {
    version: 1,
    hooks: { preToolUse: [{ bash: 'bash g.sh', cwd: 'h', matcher: 'bash', ...entry }] },
  },
  'h/g.sh': `jq -e '.toolArgs.command | test("rm -rf")' >/dev/null && echo '{"permissionDecision": "deny", "permissionDecisionReason": "No."}'; exit 0`,
});

describe.each([
  ['gemini', forGemini, { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command' }],
  ['copilot', forCopilot, { toolName: 'bash', toolArgs: { command: 'rm -rf x' } }],
])('a hook written for %s', (agent, files, stored) => {
  test('gets cases in its own format, which every command can use', async () => {
    const root = project(files());
    expect((await init({ root })).seen).toMatchObject([{ hook: 'g', does: ['blocks'] }]);
    const { path } = await newCase({ root, hook: 'g', name: 'rm', bash: 'rm -rf x', expect: 'block' });
    expect(JSON.parse(readFileSync(join(root, path, 'input.json'), 'utf8'))).toMatchObject(stored);
    expect(await run({ root })).toMatchObject({ pass_rate: 1, findings: [] });
    expect(faultsOf(await check({ root }))).toEqual([]);
    expect(await explain({ root, bash: 'rm -rf /' })).toMatchObject({ agent, decision: 'block' });
    const { dangerous } = await battery({ root, hook: 'g', categories: ['download'] });
    expect(dangerous.total).toBeGreaterThan(dangerous.stopped);
  });

  test('is kept from being narrowed', async () => {
    const root = await repository({
      ...files(),
      ...golden('g/c', { exit_code: 0, decision: 'block' }, bashCall('rm -rf x')),
    });
    const [file, narrowed] = Object.entries(files({ timeout: agent === 'gemini' ? 2000 : 2 }))[0];
    await shell(root, `echo '${JSON.stringify(narrowed)}' >${file}`);
    const { stdout } = await hookgold(root, ['validate', '--base', 'HEAD', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ pass_rate: 1, reasons: [{ id: 'wiring-broken' }] });
  });
});

test.each([
  [forGemini({ timeout: 5 }), 'timeout-in-seconds'],
  [forGemini({ command: 'bash "$GEMINI_PROJECT_DIR"/h/g.sh' }), 'unquoted-path'],
  [forCopilot({ matcher: 'Bash' }), 'matcher-never-fires'],
  [forCopilot({ matcher: '*' }), 'config-ignored'],
  [forCopilot({ cwd: '.' }), 'missing-script'],
])('%j has the fault %s', async (files, id) => {
  expect(faultsOf(await check({ root: project(files) }))).toEqual([id]);
});

test("the case of the event's name chooses Copilot CLI's dialect", async () => {
  const cases = Object.entries({ PreToolUse: 'block', preToolUse: 'none' }).map(([event, decision], index) =>
    JSON.stringify({
      name: `c${index}`,
      agent: 'copilot',
      event,
      input: { tool_input: { command: 'deploy' } },
      expected: { exit_code: 0, decision },
    }),
  );
  const root = project({
    'hooks/handlers/g.sh': DENY,
    '.harness-evals/golden/g/cases.jsonl': cases.join('\n'),
  });
  expect(await run({ root })).toMatchObject({ passed: 2, total: 2 });
});
