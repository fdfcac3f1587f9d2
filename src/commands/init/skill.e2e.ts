import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../cli/commands.js';
import { CLI, jsonOf } from '../../testing/cli.js';
import { shell } from '../../testing/git.js';
import { project, registering, write } from '../../testing/project.js';

const SKILL = '.claude/skills/hookgold/SKILL.md';
const text = readFileSync(join(import.meta.dirname, 'SKILL.md'), 'utf8');

test('init --skill writes the skill, and keeps one that was edited', async () => {
  const root = project();
  expect((await jsonOf(root, ['init', '--skill'])).written).toContain(SKILL);
  expect(readFileSync(join(root, SKILL), 'utf8')).toBe(text);
  write(root, { [SKILL]: 'mine' });
  expect((await jsonOf(root, ['init', '--skill'])).notes).toEqual([expect.stringContaining('was kept')]);
  expect(readFileSync(join(root, SKILL), 'utf8')).toBe('mine');
});

test('every command and flag that the skill names exists', () => {
  const entries = Object.values(COMMANDS).flat();
  const flagsOf = (some) => some.flatMap(({ options }) => options.map(({ long }) => long));
  const lines = [...text.matchAll(/npx hookgold (\w+)(.*)/g)];
  expect(lines.length).toBeGreaterThan(4);
  for (const [, name, rest] of lines) {
    const own = entries.filter(({ usage }) => usage.split(' ')[0] === name);
    expect(own, name).toHaveLength(1);
    expect(flagsOf(own)).toEqual(
      expect.arrayContaining(rest.replaceAll(/'.*?'/g, '').match(/--[\w-]+/g) ?? []),
    );
  }
  expect(flagsOf(entries)).toEqual(expect.arrayContaining(text.match(/(?<=`)--[\w-]+/g)));
});

test('its loop is green on a sound guard', async () => {
  const root = project({
    '.claude/settings.json': registering('PreToolUse', 'bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', {
      matcher: 'Bash',
    }),
    '.claude/hooks/guard.sh':
      '[[ $(jq -r .tool_input.command) == *push*--force* ]] || exit 0\necho No force. >&2; exit 2',
    '.harness-evals/golden/guard/cases.yaml': /```yaml\n([^]*?) *```/.exec(text)[1],
  });
  const loop = text
    .match(/npx hookgold (?!confirm).*/g)
    .join('\n')
    .replaceAll('npx hookgold', `'${process.execPath}' '${CLI}'`);
  expect(await shell(root, loop)).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('4 passed, 0 failed'),
  });
});
