// Holds --user to the pinned CLIs, in a HOME that the test makes.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { jsonLines, merged } from '../base/fields.js';
import { ScriptedModel } from '../harness/scripted-model.js';
import { jailed, PINNED } from '../testing/agents.js';
import { jsonOf } from '../testing/cli.js';
import { project, registering, under, write } from '../testing/project.js';

const [SETTINGS, LOCAL] = ['.claude/settings.json', '.claude/settings.local.json'];
const logging = (...names) =>
  names.map((name) => registering('PreToolUse', `echo "${name} $LEVEL" | tee -a ~/log >&2`)).reduce(merged);

function world(user, shared) {
  const top = project({ ...under('home', user), ...under('project', { 'README.md': '', ...shared }) });
  const [home, root] = [join(top, 'home'), join(top, 'project')];
  write(home, { '.claude.json': { projects: { [root]: { hasTrustDialogAccepted: true } } } });
  const run = (argv, env = {}, input = '') => {
    const [file, args, options] = jailed(top, ['env', '-C', root, ...argv], {
      HOME: home,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ...env,
    });
    return execa(file, args, { ...options, input });
  };
  const ask = (args) =>
    jsonOf(root, [...args, '--user'], {
      env: { HOME: home, CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined },
    });
  return { top, home, root, run, ask };
}

async function session({ top, run }) {
  const turns = [{ tool: 'Bash', input: { command: 'touch ran' } }];
  const model = new ScriptedModel([], async ({ kind }) =>
    kind === 'main' ? (turns.shift() ?? { text: 'Done.' }) : undefined,
  );
  const socket = join(top, 'model');
  await model.listen({ path: socket });
  const env = {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1',
    ANTHROPIC_UNIX_SOCKET: socket,
  };
  await run([PINNED.HOOKGOLD_CLAUDE, '-p', '--allowedTools=Bash'], env, 'Go.').finally(() => model.close());
}

/** What the hooks said and whether the call ran: in the agent, and by explain. */
async function bothWays(place) {
  await session(place);
  const log = join(place.home, 'log');
  const logged = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
  const { hooks, decision } = await place.ask(['explain', '--agent', 'claude-code', '--bash', 'touch ran']);
  const told = hooks.flatMap(({ stderr }) => stderr?.split('\n', 1)[0] || []);
  return [
    [logged.toSorted(), existsSync(join(place.root, 'ran'))],
    [told.toSorted(), decision !== 'block'],
  ];
}

test.each([
  [
    'all layers run, a command once, with the variables of the project',
    { [SETTINGS]: { ...logging('user', 'same'), env: { LEVEL: 'u' } }, [LOCAL]: logging('unread') },
    { [SETTINGS]: { ...logging('shared', 'same'), env: { LEVEL: 'p' } }, [LOCAL]: logging('local') },
    ['local p', 'same p', 'shared p', 'user p'],
  ],
  [
    'a project cannot switch on what the user has switched off',
    { [SETTINGS]: { ...logging('user'), disableAllHooks: true } },
    { [SETTINGS]: { ...logging('shared'), disableAllHooks: false } },
    [],
  ],
  [
    "a project switches off the user's hooks",
    { [SETTINGS]: logging('user') },
    { [SETTINGS]: { disableAllHooks: true } },
    [],
  ],
  [
    "the user's deny rule beats the project's allow rule",
    { [SETTINGS]: { permissions: { deny: ['Bash(touch *)'] } } },
    { [SETTINGS]: { permissions: { allow: ['Bash'] } } },
    [],
    false,
  ],
])('in Claude Code, %s', async (_, user, shared, lines, runs = true) => {
  expect(await bothWays(world(user, shared))).toEqual(Array(2).fill([lines, runs]));
});

test.each([
  [{}, ['plugin u']],
  [{ enabledPlugins: { 'p@market': false } }, []],
])('an installed plugin, in a project with the settings %j', async (settings, lines) => {
  const place = world({ [SETTINGS]: { env: { LEVEL: 'u' } } }, { [SETTINGS]: settings });
  write(join(place.top, 'market'), {
    '.claude-plugin/marketplace.json': {
      name: 'market',
      owner: { name: 'test' },
      plugins: [{ name: 'p', source: './p' }],
    },
    'p/.claude-plugin/plugin.json': { name: 'p', version: '1.0.0' },
    'p/hooks/hooks.json': registering('PreToolUse', 'sh "${CLAUDE_PLUGIN_ROOT}/h.sh"'),
    'p/h.sh': 'echo "plugin $LEVEL" | tee -a ~/log >&2',
  });
  await place.run([PINNED.HOOKGOLD_CLAUDE, 'plugin', 'marketplace', 'add', join(place.top, 'market')]);
  await place.run([PINNED.HOOKGOLD_CLAUDE, 'plugin', 'install', 'p@market']);
  expect(await bothWays(place)).toEqual(Array(2).fill([lines, true]));
});

test("Codex loads the user's two files and the project's", async () => {
  const place = world({ '.codex/hooks.json': logging('same') }, { '.codex/hooks.json': logging('same') });
  write(place.home, {
    '.codex/config.toml': `[projects."${place.root}"]\ntrust_level = "trusted"\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "true"\n`,
  });
  const requests = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '0' } } },
    { method: 'initialized' },
    { id: 2, method: 'hooks/list', params: { cwds: [place.root] } },
  ];
  // The server ends with its input, so that stays open until the answer is there.
  const script = `(cat; for _ in $(seq 600); do grep -qs '"id":2' ../out && break; sleep 0.1; done) | "$0" app-server > ../out`;
  await place.run(
    ['sh', '-c', script, PINNED.HOOKGOLD_CODEX],
    {},
    requests.map((each) => `${JSON.stringify(each)}\n`).join(''),
  );
  const listed = jsonLines(readFileSync(join(place.top, 'out'), 'utf8')).find(({ id }) => id === 2).result
    .data[0].hooks;
  const { hooks } = await place.ask(['explain', '--agent', 'codex', '--bash', 'ls']);
  const files = ['.codex/hooks.json', '~/.codex/config.toml', '~/.codex/hooks.json'];
  expect(
    listed
      .map(({ sourcePath }) => sourcePath.replace(place.home, '~').replace(`${place.root}/`, ''))
      .toSorted(),
  ).toEqual(files);
  expect(hooks.flatMap(({ file, fires }) => (fires ? file : [])).toSorted()).toEqual(files);
});

test('replay lists the failures that Claude Code recorded, and no block', async () => {
  const place = world(
    {
      [SETTINGS]: merged(
        registering('PreToolUse', 'sh ~/.claude/hooks/lint.sh', { statusMessage: 'Linting' }),
        registering('Stop', 'sh ~/.claude/hooks/lint.sh'),
      ),
      '.claude/hooks/lint.sh': 'echo "no linter here" >&2; exit 1',
    },
    {
      [SETTINGS]: merged(
        registering('PreToolUse', 'sh "$CLAUDE_PROJECT_DIR/slow.sh"', { timeout: 1 }),
        registering('PostToolUse', 'echo No. >&2; exit 2'),
      ),
      'slow.sh': 'sleep 3',
    },
  );
  await session(place);
  const { failures } = await place.ask(['replay']);
  expect(failures).toEqual([
    {
      hook: 'lint',
      events: ['PreToolUse', 'Stop'],
      count: 2,
      last: expect.stringMatching(/^20/),
      error: expect.stringContaining('no linter here'),
    },
    {
      hook: 'slow',
      events: ['PreToolUse'],
      count: 1,
      last: expect.any(String),
      error: expect.stringMatching(/time/),
    },
  ]);
});
