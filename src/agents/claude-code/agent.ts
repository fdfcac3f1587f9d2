import type { Agent, CallOrigin, Variables } from '../agent.js';
import { eventFields, EVENTS } from '../events.js';
import { tryRegex } from '../matcher.js';
import { canBlock, judge } from './replies.js';

const TOOLS =
  `Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
  ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit PowerShell PushNotification Read
  ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage Skill Task TaskCreate TaskGet TaskList
  TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WebFetch WebSearch Workflow Write`.split(
    /\s+/,
  );

export const claudeCode: Agent = {
  name: 'claude-code',
  title: 'Claude Code',
  version: '2.1.358',
  shell: '/bin/sh',
  stdio: 'socket',
  inputEnding: '\n',
  events: EVENTS,
  tools: TOOLS,
  canBlock,
  judge,
  variables,
  matcher,
};

function variables({ event, sessionId, projectDir, home, plugin }: CallOrigin): Variables {
  const env: Record<string, string> = {
    CLAUDE_PROJECT_DIR: projectDir,
    CLAUDECODE: '1',
    CLAUDE_CODE_SESSION_ID: sessionId,
    CLAUDE_CODE_ENTRYPOINT: 'sdk-cli',
    CLAUDE_PID: '1',
  };
  const folders: string[] = [];
  if (event === undefined || eventFields(event)?.inTurn) env.CLAUDE_EFFORT = 'medium';
  if (plugin) env.CLAUDE_PLUGIN_ROOT = plugin.root;
  if (plugin?.name !== undefined)
    folders.push((env.CLAUDE_PLUGIN_DATA = `${home}/.claude/plugins/data/${asFileName(plugin.name)}`));
  if (event === 'SessionStart' || event === 'Setup' || event === 'CwdChanged') {
    const folder = `${home}/.claude/session-env/${asFileName(sessionId)}`;
    folders.push(folder);
    env.CLAUDE_ENV_FILE = `${folder}/${event.toLowerCase()}-hook-0.sh`;
  }
  return { env, folders };
}

function asFileName(text: string): string {
  return text.replaceAll(/[^\w-]/g, '-').slice(0, 100);
}

// Names, bars, commas and spaces make a list of exact names. Anything else is an unanchored regex.
function matcher(text: string): ((name: string) => boolean) | undefined {
  const names = /^[\w|, -]+$/.test(text) ? text.split(/[|,]/).map((name) => name.trim()) : undefined;
  const test = names ? (name: string): boolean => names.includes(name) : tryRegex(text);
  // The Agent tool also answers to its earlier name.
  return test && ((name) => test(name) || (name === 'Agent' && test('Task')));
}
