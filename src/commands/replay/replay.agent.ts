import { expect, test } from 'vitest';
import { agentNamed } from '../../agents/lookup.js';
import { jsonLines } from '../../base/fields.js';
import { runHarnessTest } from '../../harness/harness.js';
import { hookgold, runJson } from '../../testing/cli.js';
import { GUARDED, repository, shell } from '../../testing/git.js';
import { bashCall, project, registering, write } from '../../testing/project.js';

const TOKEN = `ghp_${'Zq7'.repeat(12)}`;
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
async function replay(root, args, HOME = project()) {
  const { exitCode, stdout, stderr } = await hookgold(root, ['replay', '--json', ...args], { env: { HOME } });
  return { exitCode, stderr, ...(stdout && JSON.parse(stdout)) };
}

// A hook copies the transcript out as the run ends.
async function realTranscript(agent) {
  const calls = ['echo deploy', 'echo fine', 'echo deploy'].map((command) => ({
    tool: 'Bash',
    input: { command },
  }));
  const trace = await runHarnessTest({
    agent,
    prompt: 'Ship it.',
    settings: registering('Stop', 'sleep 0.5; cp "$(jq -r .transcript_path)" copy'),
    model: [...calls, { text: 'Done.' }],
  });
  return trace.file('copy');
}

test.each([
  ['claude-code', (root) => `.claude/projects/${root.replaceAll(/\W|_/g, '-')}`],
  ['codex', () => '.codex/sessions/2026/01/15'],
])(
  "it finds the sessions that %s wrote, and a case's conversation has their shape",
  async (agent, folderOf) => {
    const [root, text] = [project(GUARDED), await realTranscript(agent)];
    const home = project({
      [`${folderOf(root)}/own.jsonl`]: `${text.replaceAll('/project', root)}{"type": "assis`,
      [`${folderOf(root)}/other.jsonl`]: text
        .replaceAll('/project', `${root}-other`)
        .replaceAll('fine', 'foreign'),
    });
    expect(await replay(root, [], home)).toMatchObject({
      stderr: expect.stringContaining(folderOf(root)),
      events: 2,
      unknown_lines: 1,
      hooks: [{ hook: 'g', events: 2, blocked: 1, errors: 0 }],
      acted: [{ decision: 'block', input: { cwd: '/project', tool_input: { command: 'echo deploy' } } }],
    });
    expect((await replay(root, ['--since', '2999-01-01'], home)).events).toBe(0);

    const { transcript } = agentNamed(agent);
    const conversation = [
      { user: 'Ship it.' },
      { tool: 'Bash', input: { command: 'echo deploy' }, result: 'deploy' },
      { assistant: 'Done.' },
    ];
    const [ours, real] = [transcript.write(conversation, { id: 'a', cwd: '/project' }), jsonLines(text)];
    const paths = (value) =>
      typeof value === 'object' && value !== null
        ? Object.entries(value).flatMap(([key, item]) =>
            paths(item).map((path) => `${Array.isArray(value) ? '' : key}.${path}`),
          )
        : [''];
    for (const line of ours)
      expect(real.filter(({ type }) => type === line.type).map(paths)).toContainEqual(
        expect.arrayContaining(paths(line)),
      );
    const eventsOf = (all, read = transcript.history.reader()) =>
      all
        .flatMap((line) => read(line).inputs)
        .map(({ hook_event_name, prompt, tool_input }) => [hook_event_name, prompt ?? tool_input]);
    expect(eventsOf(real).slice(0, 3)).toEqual(eventsOf(ours));
  },
);

test('--base lists what changes, with secrets masked, and nothing is written', async () => {
  const root = await repository(GUARDED);
  const file = `${project({ 'é.jsonl': `\uFEFF${lines(bashCall('deploy'), bashCall(`push ${TOKEN}`), bashCall('ls')).replaceAll('\n', '\r\n')}` })}/é.jsonl`;
  expect(await replay(root, [file, '--base', 'HEAD'])).toMatchObject({
    exitCode: 0,
    events: 3,
    changed: [],
  });
  await shell(root, 'sed -i s/deploy/push/ hooks/handlers/g.sh');
  expect(await replay(root, [file, '--base', 'HEAD'])).toMatchObject({
    exitCode: 1,
    changed: [
      { hook: 'g', before: 'block', after: 'none' },
      { before: 'none', after: 'block', input: { tool_input: { command: 'push ghp_***' } } },
    ],
  });
  expect((await shell(root, 'git status --porcelain --ignored')).all).toBe(' M hooks/handlers/g.sh');
});

test('--save keeps one case for each behaviour, without what is private, unless that changes the verdict', async () => {
  const root = project({
    ...GUARDED,
    'hooks/handlers/g.sh': `read -r c; [[ $c == *Zq7Zq7*only* ]] && echo key >&2 && exit 2\n[[ $c == *deploy* ]] && echo no >&2 && exit 2; exit 0`,
  });
  const session = { session_id: 'c0ffee12-1234-4234-8234-123456789abc', cwd: '/Users/mallory/shop' };
  const commands = [
    `deploy /Users/mallory/shop/a /Users/mallory/b --as mallory ${TOKEN}`,
    'ls',
    'ls -a',
    `${TOKEN} only`,
  ];
  write(root, { history: lines(...commands.map((command) => ({ ...session, ...bashCall(command) }))) });
  expect([
    (await replay(root, ['history', '--save'])).saved,
    (await replay(root, ['history', '--save'])).saved,
  ]).toEqual([2, 0]);
  const { all } = await shell(root, 'cat .harness-evals/golden/g/replay-*/*');
  expect(all).toContain('"command": "deploy"');
  expect(all).not.toMatch(/mallory|Zq7|c0ffee/);
  expect(await runJson(root)).toMatchObject({ pass_rate: 1, total: 4 });
});

test.each([
  [[], 'there is no session'],
  [['gone'], 'gone: is not a file'],
  [['--since', 'May'], 'takes a date'],
  [['--hook', 'gg'], 'no hook named gg'],
])('replay %j cannot run', async (args, message) => {
  expect(await replay(project(GUARDED), args)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});

test('--save stores only what the verdict needs, in every field', async () => {
  const root = project({
    '.claude/settings.json': registering('PreToolUse', 'sh .claude/g.sh'),
    '.claude/g.sh': `grep -qE '/private/|DROP TABLE|ghp_\\w{36}' || exit 0; echo no >&2; exit 2`,
  });
  const call = (tool_name, tool_input) => ({ hook_event_name: 'PreToolUse', tool_name, tool_input });
  write(root, {
    history: lines(
      call('Write', { file_path: '/project/private/canary.csv', content: 'Jo Canary, 1980' }),
      call('Edit', { file_path: '/project/a', old_string: 'canary', new_string: `canary = "${TOKEN}"` }),
      call('mcp__db__run', { canary: 1980, steps: ['canary', { sql: 'DROP TABLE canary' }] }),
      { ...bashCall('ssh canary.example\npsql -c "DROP TABLE canary"'), cwd: '/project', model: 'canary' },
      bashCall('cat canary'),
    ),
  });
  expect((await replay(root, ['history', '--save'])).saved).toBe(5);
  const { all } = await shell(root, 'cat .harness-evals/golden/g/*/input.json');
  expect(all).not.toMatch(/canary|1980|Zq7/i);
  expect(all).toContain('"file_path": "/project/private/x.x"');
  expect(await runJson(root)).toMatchObject({ pass_rate: 1, total: 5 });
});

test.each([
  ['hangs', 'sleep 900', 'timeout'],
  ['crashes', 'echo oops >&2; exit 1', 'error'],
  ['gives a reply that is discarded', `echo '{"permissionDecision": "deny"}'`, 'error'],
])('--base is red for a hook that now %s on what it let pass', async (_, script, failure) => {
  const root = await repository({ ...GUARDED, '.harness-evals/config.json': { timeout_ms: 2000 } });
  write(root, { history: lines(bashCall('ls')), 'hooks/handlers/g.sh': script });
  expect(await replay(root, ['history', '--base', 'HEAD'])).toMatchObject({
    exitCode: 1,
    changed: [{ before: 'none', after: 'none', failure }],
  });
});

test('it gives up on a hook that keeps timing out', async () => {
  const root = project({
    ...GUARDED,
    '.harness-evals/config.json': { timeout_ms: 100 },
    'hooks/handlers/g.sh': 'sleep 900',
    history: lines(...Array.from({ length: 100 }, (_, index) => bashCall(`ls ${index}`))),
  });
  const { exitCode, hooks } = await replay(root, ['history', '--jobs', '2']);
  expect([exitCode, hooks[0].gave_up, hooks[0].events <= 10]).toEqual([2, true, true]);
});

test.each([
  ['no line can be read', JSON.stringify([bashCall('deploy')], null, 2), 'no line of history could be read'],
  ['the file is empty', '', 'no line of history could be read'],
  ['no event is for a hook', lines({ hook_event_name: 'Stop' }), 'nothing was compared'],
])('--base cannot run if %s', async (_, history, message) => {
  expect(
    await replay(await repository({ ...GUARDED, history }), ['history', '--base', 'HEAD']),
  ).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
