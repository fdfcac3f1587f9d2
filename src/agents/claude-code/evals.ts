import type { EvalSupport } from '../cli.js';
import { readHooks, settingsViolation } from './entries.js';
import { MANIFEST } from './plugins.js';
import { SETTINGS } from './registrations.js';

export const evals: EvalSupport = {
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  baseUrl: 'ANTHROPIC_BASE_URL',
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
    return (
      readHooks({ file: SETTINGS, agent: 'claude-code' }, settings).faults[0] ?? settingsViolation(settings)
    )?.cause;
  },
};
