import { expect, test } from 'vitest';
import { verdicts } from '../testing/cli.js';
import { bashCall, golden, project, registering } from '../testing/project.js';

const RUN = 'sh "$PWD/g.sh"';
// Only Claude Code honours a block that gives no reason.
const FILES = { 'g.sh': 'exit 2', ...golden('g/c', { exit_code: 2, decision: 'block' }, bashCall('deploy')) };
const codexOnly = { ...FILES, '.codex/hooks.json': registering('PreToolUse', RUN) };

test.each([
  ['only Codex registers it', codexOnly, [], /^fail.*under Codex/],
  [
    'both register it',
    { ...codexOnly, '.claude/settings.json': registering('PreToolUse', RUN) },
    [],
    /^pass/,
  ],
  [
    'its settings name the other agent',
    { ...codexOnly, '.harness-evals/config.json': { agent: 'claude-code' } },
    [],
    /^pass/,
  ],
  ['the flag names the other agent', codexOnly, ['--agent', 'claude-code'], /^pass/],
])('who judges a hook when %s', async (_, files, flags, verdict) => {
  expect((await verdicts(project(files), flags)).c).toMatch(verdict);
});
