import type { EvalSupport } from '../cli.js';
import { MANIFEST, readHooks, SETTINGS } from './registrations.js';
import { settingsMisfit } from './settings-shape.js';

export const evals: EvalSupport = {
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  baseUrl: 'ANTHROPIC_BASE_URL',
  instructions: 'CLAUDE.md',
  manifest: MANIFEST,
  effortVariable: 'CLAUDE_CODE_EFFORT_LEVEL',
  args: ({ model, effort, maxTurns }) =>
    Object.entries({ model, effort, 'max-turns': maxTurns }).flatMap(([flag, value]) =>
      value === undefined ? [] : `--${flag}=${value}`,
    ),
  guardArgs(tools, command) {
    const guard = { matcher: tools.join('|'), hooks: [{ type: 'command', command, onFailure: 'block' }] };
    return ['--settings', JSON.stringify({ disableAllHooks: false, hooks: { PreToolUse: [guard] } })];
  },
  projectVariable: 'CLAUDE_PROJECT_DIR',
  settingsFault(settings) {
    const unintended = { ...settings, disableAllHooks: false };
    return (
      readHooks({ file: SETTINGS, agent: 'claude-code' }, unintended).faults[0] ?? settingsMisfit(unintended)
    )?.cause;
  },
};
