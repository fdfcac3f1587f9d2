import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentNamed } from '../../agents/lookup.js';
import { jsonLines } from '../../base/fields.js';
import { runHarnessTest } from '../../harness/harness.js';
import { hookgold, runJson } from '../../testing/cli.js';
import { GUARDED, repository, shell } from '../../testing/git.js';
import { bashCall, project, registering, write } from '../../testing/project.js';
import { masked, scrubbed } from './private.js';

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
  { tags: ['agent'] },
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

test(
  '--base lists what changes, with secrets masked, and nothing is written',
  { tags: ['slow'] },
  async () => {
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
  },
);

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
  expect(all).toMatch(/deploy \/project\/a \/home\/user\/b --as user ghp_\w{36}"/);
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

test('a secret survives neither masking nor scrubbing, wherever it stands', () => {
  const place = fc.constantFrom(
    'API_KEY=% make',
    'curl -H "Authorization: Bearer %"',
    'psql postgres://me:%@db/x',
    'mysql -p%',
    '{"password": "%"}',
    'login --token %',
    'curl -u me:% x',
    'echo sk-ant-api03-%',
  );
  fc.assert(
    fc.property(place, fc.stringMatching(/^[G-Zg-z][A-Za-z\d]{15,40}$/), (template, secret) => {
      const input = { command: template.replace('%', secret) };
      expect(JSON.stringify([masked(input), scrubbed(input)])).not.toContain(secret);
      expect(scrubbed(input).command).toHaveLength(input.command.length);
    }),
  );
});
