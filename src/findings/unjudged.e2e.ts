import { expect, test } from 'vitest';
import { merged } from '../base/fields.js';
import { check } from '../commands/check/check.js';
import { explain } from '../commands/explain/explain.js';
import { hookgold } from '../testing/cli.js';
import { GUARDED, repository } from '../testing/git.js';
import { project, registering, write } from '../testing/project.js';

const SETTINGS = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const entry = (event, fields) => ({ hooks: { [event]: [{ hooks: [fields] }] } });
const HTTP = entry('PreToolUse', { type: 'http', url: 'http://127.0.0.1:9/' });
const PROMPT = entry('Stop', { type: 'prompt', prompt: 'Done?' });

test.each([
  [{ [SETTINGS]: HTTP }, [SETTINGS, 'PreToolUse', 'http']],
  [{ [SETTINGS]: PROMPT }, [SETTINGS, 'Stop', 'prompt']],
  [{ [SETTINGS]: registering('Stop', 'sh ~/mine.sh') }, [SETTINGS, 'Stop', 'command']],
  [{ [SETTINGS]: registering('Stop', 'pwsh a.ps1', { shell: 'powershell' }) }, [SETTINGS, 'Stop', 'command']],
  [{ [SETTINGS]: '{"hooks": {},}' }, [SETTINGS, null, 'settings']],
  [{ '.codex/config.toml': '[hooks' }, ['.codex/config.toml', null, 'settings']],
  [{ [LOCAL]: registering('Stop', 'true') }, [LOCAL, 'Stop', 'command']],
  [{ [LOCAL]: { disableAllHooks: true } }, [LOCAL, null, 'settings']],
  [{ [LOCAL]: '{' }, [LOCAL, null, 'settings']],
  [{ '.codex/rules/git.rules': '' }, ['.codex/rules/git.rules', null, 'rules']],
  [{ '.gemini/policies/git.toml': '' }, ['.gemini/policies/git.toml', null, 'rules']],
  [
    { 'hooks/hooks.json': merged(GUARDED['hooks/hooks.json'], { modules: ['./m.ts'] }) },
    ['hooks/m.ts', null, 'mod'],
  ],
  [{ [LOCAL]: { permissions: { allow: ['Bash(ls)'] } } }, undefined],
])('check names what it did not judge in %j', async (files, named) => {
  const root = await repository({ ...GUARDED, '.gitignore': 'settings.local.json\n' });
  write(root, files);
  const { unjudged } = await check({ root });
  expect(unjudged.map(({ file, event, type }) => [file, event, type])).toEqual(named ? [named] : []);
});

test.each(['run', 'check'])('%s counts them in its last line', async (command) => {
  const { stdout, exitCode } = await hookgold(project({ ...GUARDED, [SETTINGS]: merged(HTTP, PROMPT) }), [
    command,
  ]);
  expect(stdout).toMatch(/the http hook for PreToolUse[^]*the prompt hook for Stop[^]*, 2 not judged.*$/);
  expect(exitCode).toBe(0);
});

test('check is not green where it could judge no hook', async () => {
  expect(await hookgold(project({ [SETTINGS]: HTTP }), ['check'])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('1 not judged'),
  });
});

test('explain names a settings file that does not parse', async () => {
  expect((await explain({ root: project({ [SETTINGS]: '{,' }), bash: 'ls' })).unjudged).toMatchObject([
    { file: SETTINGS, reason: expect.stringContaining(`${SETTINGS}:1`) },
  ]);
});
