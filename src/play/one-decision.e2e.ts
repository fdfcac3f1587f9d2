import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { battery, explain, newCase, replay, validate } from '../index.js';
import { repository } from '../testing/git.js';
import { bashCall, golden, project, registering, write } from '../testing/project.js';

const AGENTS = {
  'claude-code': {
    file: '.claude/settings.json',
    event: 'PreToolUse',
    tool: 'Bash',
    root: '"$CLAUDE_PROJECT_DIR"/',
  },
  codex: { file: '.codex/hooks.json', event: 'PreToolUse', tool: 'Bash', root: '' },
  gemini: {
    file: '.gemini/settings.json',
    event: 'BeforeTool',
    tool: 'run_shell_command',
    root: '"$GEMINI_PROJECT_DIR"/',
  },
};
const BLOCK = 'echo no >&2; exit 2';
const deciding = (permissionDecision) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason: 'No.' } })}'`;
const REPLIES = [
  BLOCK,
  'echo no >&2; exit 1',
  deciding('deny'),
  deciding('ask'),
  `echo '{"decision": "block", "reason": "No."}'`,
  `[ -e policy/strict ] && { ${BLOCK}; }`,
  `[ "$STRICT" ] && { ${BLOCK}; }`,
];
const ENTRIES = [
  {},
  {},
  {},
  { async: true },
  { if: 'Bash(git *)' },
  { if: 'Bash(curl *)' },
  { shell: 'powershell' },
  { matcher: 'Edit' },
];

const projects = fc.record({
  agent: fc.constantFrom(...Object.keys(AGENTS)),
  reply: fc.constantFrom(...REPLIES),
  entry: fc.constantFrom(...ENTRIES),
  settings: fc.constantFrom({}, { env: { STRICT: '1' } }),
  again: fc.constantFrom([], [], [{ async: true }]),
  nth: fc.nat(),
});

// The commands have disagreed on these: a policy outside the hook's folder, another shell, and a later async twin.
const EXAMPLES = [
  { reply: REPLIES[5] },
  { entry: { shell: 'powershell' } },
  { again: [{ async: true }] },
].map((each) => [
  { agent: 'claude-code', reply: BLOCK, entry: {}, settings: {}, again: [], nth: 0, ...each },
]);

const guard = (command, reply) =>
  `[ "$(jq -r .tool_input.command)" = '${command.replaceAll("'", `'\\''`)}' ] || exit 0\n${reply}\nexit 0\n`;

test('explain, battery, replay and validate give one decision', async () => {
  const empty = project({ 'hooks/handlers/g.sh': '', ...golden('g/ls', { exit_code: 0 }, bashCall('ls')) });
  const { misses } = await battery({ root: empty, hook: 'g', categories: ['download'] });
  const commands = misses
    .filter(({ name }) => name.endsWith('-plain'))
    .map(({ input }) => input.tool_input.command);
  const seen = new Set();

  const agree = async ({ agent, reply, entry, settings, again, nth }) => {
    const { file, event, tool, root: top } = AGENTS[agent];
    const command = commands[nth % commands.length];
    const root = await repository({
      'tools/g.sh': guard(command, reply),
      'policy/strict': '',
      'history.jsonl': JSON.stringify(bashCall(command)),
      [file]: {
        ...(agent === 'claude-code' && settings),
        hooks: {
          [event]: [entry, ...again].flatMap(
            (each) => registering(event, `bash ${top}tools/g.sh`, { matcher: tool, ...each }).hooks[event],
          ),
        },
      },
      ...golden('g/ls', { exit_code: 0 }, bashCall('ls')),
    });
    const stops = (decision) => ['block', 'ask'].includes(decision);
    const { decision } = await explain({ root, bash: command });
    const { dangerous } = await battery({ root, hook: 'g', categories: ['download'] });
    const { acted } = await replay({ root, files: [join(root, 'history.jsonl')] });
    write(root, { 'tools/g.sh': '' });
    const { changes } = await validate({ root, base: 'HEAD' });

    expect(acted[0]?.decision ?? 'none').toBe(decision);
    expect(dangerous.stopped > 0).toBe(stops(decision));
    const changed = changes.find(
      ({ input }) => input.tool_name === tool && input.tool_input.command === command,
    );
    expect(changed?.before ?? 'none').toBe(decision);
    seen.add(stops(decision));
  };
  await fc.assert(fc.asyncProperty(projects, agree), { numRuns: 9, examples: EXAMPLES, endOnFailure: true });
  expect(seen.size).toBe(2);
});

test("battery says that a skill's guard holds only once the skill is invoked", async () => {
  const { hooks } = registering('PreToolUse', 'sh "$CLAUDE_PROJECT_DIR"/tools/g.sh');
  const root = project({
    'tools/g.sh': BLOCK,
    '.claude/skills/careful/SKILL.md': `---\nname: careful\ndescription: d\nhooks: ${JSON.stringify(hooks)}\n---\n`,
  });
  expect((await explain({ root, bash: 'ls' })).decision).toBe('none');
  expect((await battery({ root, hook: 'g', categories: ['download'] })).only_after).toBe('the skill careful');
});

test('explain waits as long as the registration says, and gives no decision where it cuts a hook short', async () => {
  const explained = async (timeout, files) => {
    const settings = registering('PreToolUse', 'sh "$CLAUDE_PROJECT_DIR"/tools/g.sh', { timeout });
    const root = project({ 'tools/g.sh': `sleep 11; ${BLOCK}`, '.claude/settings.json': settings, ...files });
    return explain({ root, bash: 'ls' });
  };
  const [patient, cut] = await Promise.all([
    explained(60),
    explained(60, { '.harness-evals/config.json': { timeout_ms: 200 } }),
  ]);
  expect(patient.decision).toBe('block');
  expect([cut.hooks[0].decision, cut.unjudged.length]).toEqual([undefined, 1]);
});

test('new says so where the agent would get another decision than the case', async () => {
  const { hooks } = registering('PreToolUse', 'sh "$CLAUDE_PROJECT_DIR"/tools/g.sh');
  const notesWith = async (disableAllHooks) => {
    const root = project({ 'tools/g.sh': BLOCK, '.claude/settings.json': { hooks, disableAllHooks } });
    return (await newCase({ root, hook: 'g', name: 'c', bash: 'ls' })).notes;
  };
  expect(await notesWith(false)).toBeUndefined();
  expect(await notesWith(true)).toEqual([expect.stringContaining('Claude Code gets none')]);
});

test.each([
  ['.gemini/settings.json', 'BeforeTool'],
  ['.github/hooks/a.json', 'preToolUse'],
])('replay reads the input that new writes for %s', async (file, event) => {
  const root = project({
    'tools/g.sh': `grep -q deploy || exit 0; ${BLOCK}`,
    [file]: registering(event, 'sh tools/g.sh'),
  });
  const { path } = await newCase({ root, hook: 'g', name: 'c', bash: 'deploy' });
  write(root, {
    'h.jsonl': JSON.stringify(JSON.parse(readFileSync(join(root, path, 'input.json'), 'utf8'))),
  });
  expect((await replay({ root, files: [join(root, 'h.jsonl')] })).acted).toMatchObject([
    { decision: 'block' },
  ]);
});
