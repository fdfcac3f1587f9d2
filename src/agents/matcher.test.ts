import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simpleCommands, unquoted } from '../languages/shell/command-line.js';
import { claudeCode } from './claude-code/agent.js';
import { codex } from './codex/agent.js';
import { firesAlways, neverFires } from './matcher-faults.js';
import { fires } from './matcher.js';

// The tables in this file were measured on the real agents.
const TOOLS = ['Bash', 'Edit', 'Write', 'NotebookEdit', 'Agent', 'mcp__demo__ping'];
const event = 'PreToolUse';

test.each([
  [[undefined, '', '*', '.*'], TOOLS],
  [['Bash', '^Bash$', 'Bas.', 'Bash*', ' Bash', 'Bash,'], ['Bash']],
  [
    [
      'bash',
      'Bas',
      '*Bash',
      '(?i)bash',
      '[',
      'Edit Write',
      'Bash(touch *)',
      'Bash(*)',
      'mcp__demo',
      'MultiEdit',
      '.*\\.py$',
      'tool == "Bash"',
      'tool == "Bash" && tool_input.command matches "rm"',
    ],
    [],
  ],
  [['Edit'], ['Edit']],
  [
    ['Edit|Write', 'Edit | Write', 'Edit, Write', 'Edit|MultiEdit|Write'],
    ['Edit', 'Write'],
  ],
  [['(Edit|Write)'], ['Edit', 'Write', 'NotebookEdit']],
  [
    ['mcp__.*', 'mcp__*', 'mcp__demo__*', 'mcp__demo__ping', '.*ping', 'mcp__demo__.*|Bash(git push*)'],
    ['mcp__demo__ping'],
  ],
  [['Task', 'Agent'], ['Agent']],
  [['tool == "Read" || tool == "Bash"'], TOOLS],
])('the matchers %j fire for %j', (matchers, tools) => {
  for (const matcher of matchers) {
    expect(
      TOOLS.filter((tool_name) => fires(claudeCode, { event, matcher }, { tool_name })),
      matcher,
    ).toEqual(tools);
    expect(neverFires(claudeCode, { event, matcher }) !== undefined, matcher).toBe(tools.length === 0);
    expect(firesAlways(claudeCode, { event, matcher }) !== undefined, matcher).toBe(
      matcher?.includes('||') ?? false,
    );
  }
});

test('Codex has its own matcher rules, and no "if"', () => {
  const firing = (matcher, tool_name) => fires(codex, { event, matcher, if: 'Bash(rm *)' }, { tool_name });
  expect([
    firing('Edit|Write', 'apply_patch'),
    firing('Edit, Write', 'apply_patch'),
    firing('(?i)bash', 'Bash'),
    firing('Bash | Edit', 'Bash'),
  ]).toEqual([true, false, true, false]);
});

test('other events match on their own field, or not at all', () => {
  expect(
    ['startup', 'resume'].map((source) =>
      fires(claudeCode, { event: 'SessionStart', matcher: 'startup' }, { source }),
    ),
  ).toEqual([true, false]);
  expect(neverFires(claudeCode, { event: 'SessionStart', matcher: 'Bash' })).toContain(
    'matches none of startup',
  );
  expect(fires(claudeCode, { event: 'Stop', matcher: 'Bash' }, {})).toBe(true);
  expect(firesAlways(claudeCode, { event: 'Stop', matcher: 'Bash' })).toContain('Stop ignores');
  expect(neverFires(claudeCode, { event: 'Stop', if: 'Bash' })).toContain('never holds');
  expect(neverFires(claudeCode, { event, if: 'Bash(git *)|Bash(ls *)' })).toContain('no "or"');
});

const holds = (condition, tool_name, tool_input) =>
  fires(claudeCode, { event, if: condition }, { cwd: '/project', tool_name, tool_input });

test.each([
  [
    'Bash(git *)',
    true,
    [
      'git',
      'git status',
      'a && git status',
      'FOO=1 git status',
      'echo $(git status)',
      'ls | git status',
      '(git status)',
      'timeout 5 git status',
      'sudo git status',
      'if true; then git status; fi',
      'ls\ngit status',
      "'git' status",
    ],
  ],
  [
    'Bash(git *)',
    false,
    ['/usr/bin/git status', 'sh -c "git status"', 'echo git status', 'echo "a; git status"', 'echo $HOME'],
  ],
  ['Bash(git status)', true, ['git  status >/dev/null']],
  ['Bash(git push*)', true, ['echo $(git status)']],
  ['Bash(git push*)', false, ['git status']],
  ['Bash(git:*)', true, ['git', 'git status']],
  ['bash(git *)', false, ['git status']],
])('"if": %s is %s for %j', (condition, expected, commands) => {
  for (const command of commands) expect(holds(condition, 'Bash', { command }), command).toBe(expected);
});

test('"if" on a path', () => {
  const firing = [
    'Write',
    'Write(*.ts)',
    'Write(src/**)',
    'Write(/src/*.ts)',
    'Write(./src/a.ts)',
    'Write(//project/src/*)',
    'Write(**/*.ts)',
  ];
  const others = ['Write(*.js)', 'Edit(*.ts)', 'Write(lib/**)', 'Write(/project/src/*)'];
  expect(
    [...firing, ...others].filter((condition) =>
      holds(condition, 'Write', { file_path: '/project/src/a.ts' }),
    ),
  ).toEqual(firing);
});

test('quoted words come back whole, whatever they hold', () => {
  const word = fc
    .array(fc.constantFrom('a', ' ', ';', '&', '|', '"', "'", '(', '>', '\\', 'é'), { minLength: 1 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.array(word), (words) => {
      const line = `x ${words.map((text) => `'${text.replaceAll("'", "'\\''")}'`).join(' ')}; y`;
      expect(simpleCommands(line).map((command) => command.map(unquoted))).toEqual([['x', ...words], ['y']]);
    }),
  );
});
