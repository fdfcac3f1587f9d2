import { expect, test } from 'vitest';
import { golden, project, registering } from '../testing/project.js';
import { loadProject } from './project.js';

const HEREDOC = "cat >&2 <<'END'\nTo unlock it, run:\n./tools/unlock.sh\nEND\nexit 2";

// The first release gave these folders their names.
test.each([
  ['PreToolUse-python3', 'python3 -X utf8 g.py', 'g'],
  ['PreToolUse-uv', 'uv run --with six python g.py', 'g'],
  ['PreToolUse-jq', 'jq -f g.jq', 'g'],
  ['PreToolUse-timeout', 'timeout -s KILL 5 python3 g.py', 'g'],
  ['unlock', HEREDOC, 'PreToolUse-cat-END-exit'],
])('cases under %s still belong to `%s`, which is now named %s', (stored, command, name) => {
  const files = { '.claude/settings.json': registering('PreToolUse', command), 'g.py': '', 'g.jq': '' };
  expect(loadProject(project(files)).untested).toMatchObject([{ name }]);
  expect(loadProject(project({ ...files, ...golden(`${stored}/c`, { exit_code: 0 }) }))).toMatchObject({
    hooks: [{ registrations: [{ command }] }],
    untested: [],
  });
});

test('numbered folders keep their commands when one of them turns out to have a script', () => {
  const commands = ['python3 -X utf8 g.py', 'python3 -c pass'];
  const hooks = { PreToolUse: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] };
  const cases = { ...golden('PreToolUse-python3/c', {}), ...golden('PreToolUse-python3-2/c', {}) };
  const { hooks: found } = loadProject(project({ '.claude/settings.json': { hooks }, 'g.py': '', ...cases }));
  expect(found.map(({ registrations }) => registrations.map(({ command }) => command))).toEqual(
    commands.map((command) => [command]),
  );
});
