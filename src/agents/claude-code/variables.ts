import type { CallOrigin, HookEnvironment } from '../agent.js';
import { eventFields } from '../events.js';

export function variables({
  event,
  sessionId,
  projectDir,
  home,
  plugin,
  skill,
}: CallOrigin): HookEnvironment {
  const env: Record<string, string> = {
    CLAUDE_PROJECT_DIR: projectDir,
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: sessionId,
    CLAUDE_CODE_ENTRYPOINT: 'sdk-cli',
    CLAUDE_PID: '1',
  };
  const folders = [`${home}/.claude`];
  if (event === undefined || eventFields(event)?.inTurn) env.CLAUDE_EFFORT = 'medium';
  const root = plugin?.root ?? skill;
  if (root !== undefined) env.CLAUDE_PLUGIN_ROOT = root;
  if (plugin?.name !== undefined)
    folders.push((env.CLAUDE_PLUGIN_DATA = `${home}/.claude/plugins/data/${asFileName(plugin.name)}`));
  if (event !== undefined && ['SessionStart', 'Setup', 'CwdChanged', 'FileChanged'].includes(event)) {
    const folder = `${home}/.claude/session-env/${asFileName(sessionId)}`;
    folders.push(folder);
    env.CLAUDE_ENV_FILE = `${folder}/${event.toLowerCase()}-hook-0.sh`;
  }
  return { env, folders };
}

function asFileName(text: string): string {
  return text.replaceAll(/[^\w-]/g, '-').slice(0, 100);
}
