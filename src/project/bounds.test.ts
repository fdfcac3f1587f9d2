import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../testing/project.js';
import { isLooser, loosenedBounds } from './bounds.js';
import { loadProject } from './project.js';

const [CLAUDE, CODEX, GEMINI] = ['.claude/settings.json', '.codex/config.toml', '.gemini/settings.json'];
const SKILL = '.claude/skills/a/SKILL.md';
const sandbox = (more) => ({ sandbox: { enabled: true, ...more } });
const loosened = (file, ...sides) =>
  loosenedBounds(...sides.map((content) => loadProject(project({ [file]: content }))));

test.each([
  [CLAUDE, sandbox(), { sandbox: { enabled: false } }],
  [CLAUDE, sandbox({ allowUnsandboxedCommands: false }), sandbox()],
  [CLAUDE, sandbox(), sandbox({ excludedCommands: ['docker *'] })],
  [
    CLAUDE,
    sandbox({ filesystem: { denyRead: ['~/.ssh'] } }),
    sandbox({ filesystem: { denyRead: ['~/.ssh/id_rsa'] } }),
  ],
  [CLAUDE, { permissions: { disableBypassPermissionsMode: 'disable' } }, {}],
  [CLAUDE, { permissions: { defaultMode: 'plan' } }, {}],
  [CLAUDE, {}, { permissions: { additionalDirectories: ['../other'] } }],
  [CLAUDE, {}, { enableAllProjectMcpServers: true }],
  [CODEX, 'sandbox_mode = "read-only"', 'sandbox_mode = "workspace-write"'],
  [CODEX, '', 'approval_policy = "never"'],
  [CODEX, '', '[sandbox_workspace_write]\nnetwork_access = true'],
  [GEMINI, { tools: { exclude: ['run_shell_command'] } }, {}],
  [GEMINI, { mcp: { allowed: ['db'] } }, {}],
  [GEMINI, {}, { tools: { allowed: ['run_shell_command(git)'] } }],
  [SKILL, '---\nallowed-tools: Bash(git log *)\n---\n', '---\nallowed-tools:\n  - Bash(git *)\n---\n'],
])('in %s, the step from %j to %j loosens, and the step back does not', (file, tight, loose) => {
  expect([loosened(file, tight, loose).length, loosened(file, loose, tight)]).toEqual([1, []]);
});

test('a new sandbox loosens nothing by what it allows, and a setting that nobody knows always may', () => {
  expect(loosened(CLAUDE, {}, sandbox({ network: { allowedDomains: ['example.com'] } }))).toEqual([]);
  expect(loosened(CLAUDE, sandbox({ novel: 1 }), sandbox({ novel: 2 }))).toEqual([
    `sandbox.novel in ${CLAUDE} goes from 1 to 2`,
  ]);
});

test('a list that allows loosens just when it gains an entry, and one that denies when it loses one', () => {
  const list = fc.subarray(['a.com', 'b.com', 'c.com']);
  fc.assert(
    fc.property(list, list, (old, now) => {
      const gains = now.some((each) => !old.includes(each));
      expect([isLooser('allowedDomains', old, now), isLooser('deniedDomains', now, old)]).toEqual([
        gains,
        gains,
      ]);
    }),
  );
});
