import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { describeFault } from '../agents/registration.js';
import { hookgold } from '../testing/cli.js';
import { project, registering } from '../testing/project.js';
import { loadProject } from './project.js';

// Each row was measured on the real agent.
const file = (command, event = 'PreToolUse') => registering(event, command);
const hooks = (command, event?) => file(command, event).hooks;
const MALFORMED = [{ hooks: [{ type: 'prompt' }] }];
const SETTINGS = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const YAML = 'hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: guard\n';
const markdown = (more = 'description: d\n') => `---\nname: n\n${more}${YAML}---\nText.\n`;
const TOML = '[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = "command"\ncommand = "toml"\n';
const listed = (entry, manifest?, own = file('own')) => ({
  '.claude-plugin/marketplace.json': {
    name: 'm',
    metadata: { pluginRoot: './kits' },
    plugins: [{ name: 'k', source: 'k', ...entry }],
  },
  'kits/k/hooks/hooks.json': own,
  ...(manifest && { 'kits/k/.claude-plugin/plugin.json': { name: 'k', ...manifest } }),
});
const codexPlugin = (manifest) => ({
  '.codex-plugin/plugin.json': { name: 'k', ...manifest },
  'hooks/hooks.json': file('usual'),
  'more.json': file('more'),
});

function loaded(root) {
  const { registrations, faults } = loadProject(root).registry;
  return {
    commands: registrations
      .filter(({ isDropped }) => !isDropped)
      .map(({ command }) => command)
      .toSorted(),
    faults: faults.map(describeFault).join('\n'),
  };
}

test.each([
  ['a skill', { '.claude/skills/s/SKILL.md': markdown() }, ['guard']],
  [
    'a skill with CRLF, at a path with accents',
    { '.claude/skills/mon é/SKILL.md': markdown().replaceAll('\n', '\r\n') },
    ['guard'],
  ],
  ['a skill with a byte order mark', { '.claude/skills/s/SKILL.md': `\uFEFF${markdown()}` }, ['guard']],
  [
    'a description that is not quite YAML',
    { '.claude/commands/c.md': markdown('description: Use it: always\n') },
    ['guard'],
  ],
  ['a subagent', { '.claude/agents/a.md': markdown() }, ['guard']],
  ['both settings files', { [SETTINGS]: file('a'), [LOCAL]: file('b') }, ['a', 'b']],
  [
    'hooks switched on again',
    { [SETTINGS]: { ...file('a'), disableAllHooks: true }, [LOCAL]: { disableAllHooks: false } },
    ['a'],
  ],
  ['an entry for another event', listed({ hooks: hooks('inline', 'Stop') }, {}), ['inline', 'own']],
  ['an entry that repeats the plugin', listed({ hooks: hooks('own') }, {}), ['own']],
  [
    "Codex's config, with a byte order mark and CRLF",
    { '.codex/config.toml': `\uFEFF${TOML.replaceAll('\n', '\r\n')}`, '.codex/hooks.json': file('json') },
    ['json', 'toml'],
  ],
  ['the file that a Codex plugin names', codexPlugin({ hooks: './more.json' }), ['more']],
])('it reads %s', (_, files, commands) => {
  expect(loaded(project(files))).toEqual({ commands, faults: '' });
});

test.each([
  [/a.md:1: a subagent needs/, { '.claude/agents/a.md': markdown('') }, []],
  [/SKILL.md:1: .*first line/, { '.claude/skills/s/SKILL.md': `\n${markdown()}` }, []],
  [
    /SKILL.md:\d+: .*not valid YAML/,
    { '.claude/skills/s/SKILL.md': markdown().replace('    - hooks', '\t- hooks') },
    [],
  ],
  [/local.json.*disableAllHooks/, { [SETTINGS]: file('a'), [LOCAL]: { disableAllHooks: true } }, []],
  [/wrong place/, { [SETTINGS]: { hooks: { Stop: [...hooks('a', 'Stop').Stop, hooks('b')] } } }, []],
  [/no inner "hooks"/, { [SETTINGS]: { hooks: { ...hooks('a'), hooks: hooks('b', 'Stop') } } }, ['a']],
  [/switched off/, { ...listed({}, {}), [SETTINGS]: { enabledPlugins: { 'k@m': false } } }, []],
  [/replace those of PreToolUse/, listed({ hooks: hooks('inline') }, {}), ['inline']],
  [/replace those of PreToolUse/, listed({ hooks: hooks('inline', 'Stop') }), ['inline']],
  [/"strict" is false/, listed({ hooks: hooks('inline'), strict: false }, {}), []],
  [/malformed hook/, listed({ hooks: { Stop: MALFORMED } }, {}), []],
  [/other hooks of the plugin/, listed({}, { hooks: { PreToolUse: MALFORMED } }), []],
  [/description must be a string/, listed({}, {}, { ...file('own'), description: 1 }), []],
  [
    /config.toml:2:.*does not start/,
    { '.codex/config.toml': 'a = 1\nb =\n', '.codex/hooks.json': file('json') },
    [],
  ],
  [
    /no hook of another file/,
    { '.codex/config.toml': `${TOML}timeout = "5"\n`, '.codex/hooks.json': file('json') },
    [],
  ],
  [/features.hooks is false/, { '.codex/config.toml': `[features]\nhooks = false\n${TOML}` }, []],
  [/starts with \.\//, codexPlugin({ hooks: 'more.json' }), ['usual']],
])('it reports %s', (fault, files, commands) => {
  expect(loaded(project(files))).toEqual({ commands, faults: expect.stringMatching(fault) });
});

test('local settings that git ignores are personal', () => {
  const root = project({ [SETTINGS]: file('a'), [LOCAL]: file('b'), '.gitignore': '*.local.json' });
  execaSync('git', ['init', '-q'], { cwd: root });
  expect(loaded(root).commands).toEqual(['a']);
});

test("a script in the home folder is not needed as the fallback for the repository's own", async () => {
  const status = async (command) =>
    (await hookgold(project({ [SETTINGS]: file(command), 'g.sh': '' }), ['check'])).exitCode;
  expect(await status('sh "$CLAUDE_PROJECT_DIR/g.sh" || sh ~/nowhere/g.sh')).toBe(0);
  expect(await status('sh "$CLAUDE_PROJECT_DIR/g.sh" && sh ~/nowhere/g.sh')).toBe(1);
});
