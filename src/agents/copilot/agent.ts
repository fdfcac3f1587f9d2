import { dirname } from 'node:path';
import { lookUp } from '../../base/fields.js';
import { tryRegex } from '../../base/regex.js';
import type { Agent, CallOrigin, HookEnvironment } from '../agent.js';
import { commonMatcherSubject, type MatcherSubject } from '../events.js';
import type { Trigger } from '../registration.js';
import { cli } from './cli.js';
import { confirming } from './confirming.js';
import {
  readPersonal,
  borrow,
  HOOKS_FILE,
  HOOKS_FOLDER,
  readHooks,
  readRegistrations,
  READS_MATCHER,
  SETTINGS,
} from './registrations.js';
import { canBlock, judge } from './replies.js';
import { stream } from './stream.js';
import { transcript } from './transcript.js';
import { isCamel, OWN_EVENTS, ownTool, translation } from './translation.js';
const TOOLS = [
  'Bash',
  'Edit',
  'Write',
  'Read',
  'Grep',
  'Glob',
  'Agent',
  'Skill',
  'WebFetch',
  'apply_patch',
  ...'read_bash stop_bash list_bash sql session_store_sql read_agent list_agents write_agent fetch_copilot_cli_documentation'.split(
    ' ',
  ),
];

/** It asks for permission before no other tool that was tried, apart from those of MCP servers. */
const ASKED_ABOUT = ['Bash', 'Edit', 'Write', 'apply_patch', 'WebFetch'];

export const copilot: Agent = {
  name: 'copilot',
  title: 'Copilot CLI',
  version: '1.0.102',
  folders: ['.github'],
  hookFolders: [HOOKS_FOLDER, dirname(SETTINGS)],
  settingsFile: HOOKS_FILE,
  instructions: 'AGENTS.md',
  readPersonal,
  readRegistrations,
  borrow,
  readHooks,
  events: [...new Set(OWN_EVENTS.map((name) => lookUp(translation.events, name) ?? name))],
  tools: TOOLS,
  mayHaveTool: (name) => /^[a-z][a-z_]+$/.test(name) && !name.includes('__'),
  matcher,
  matcherSubject,
  translation,
  timeoutUnit: 'seconds',
  shell: 'bash',
  stdio: 'pipe',
  inputEnding: '',
  variables,
  callsInTurn: true,
  ownVariables: /^COPILOT_(?:PROJECT_DIR|HOOK_DIR|PLUGIN_(?:ROOT|DATA))$/,
  spells: { project: '"$COPILOT_PROJECT_DIR"', plugin: '"${CLAUDE_PLUGIN_ROOT}"' },
  followsCd: false,
  canBlock,
  judge,
  cli,
  confirming,
  stream,
  transcript,
};

function matcherSubject(event: string): MatcherSubject | undefined {
  if (!READS_MATCHER.test(event)) return { kind: 'ignored' };
  if (event === 'PermissionRequest') return commonMatcherSubject(event, ASKED_ABOUT);
  if (event === 'Notification')
    return { kind: 'field', field: 'notification_type', values: ['shell_completed'], isOpen: true };
  return event === 'SubagentStart'
    ? {
        kind: 'field',
        field: 'agent_type',
        values: ['general-purpose', 'explore', 'task'],
        isOpen: true,
        never: /^(?:Task|Agent|Explore|Plan)$/,
      }
    : commonMatcherSubject(event, TOOLS);
}

function variables({ projectDir, home, plugin }: CallOrigin): HookEnvironment {
  const env = {
    CLAUDE_PROJECT_DIR: projectDir,
    COPILOT_PROJECT_DIR: projectDir,
    COPILOT_CLI: '1',
    COPILOT_CLI_BINARY_VERSION: copilot.version,
  };
  if (!plugin?.name) return { env, folders: [`${home}/.copilot`] };
  const data = `${home}/.copilot/plugin-data/${plugin.name.replaceAll(/[^\w-]/g, '-')}`;
  const { root } = plugin;
  return {
    env: {
      ...env,
      PLUGIN_ROOT: root,
      CLAUDE_PLUGIN_ROOT: root,
      COPILOT_PLUGIN_ROOT: root,
      CLAUDE_PLUGIN_DATA: data,
      COPILOT_PLUGIN_DATA: data,
    },
    folders: [data],
  };
}

// It is an anchored regex over the dialect's own names. In PascalCase, a plain list may have the names of either.
function matcher(text: string, on?: Trigger): ((name: string) => boolean) | undefined {
  if (text === '**' && !isCamel(on?.ownEvent)) return () => true;
  const test = tryRegex(`^(?:${text})$`);
  if (!test) return undefined;
  const isList = /^[\w|-]+$/.test(text);
  return (name) => {
    const [pascal, camel] = [ownTool(name, false, on?.event), ownTool(name, true, on?.event)];
    // Some models know its search as rg.
    if (name === 'Grep' && test('rg')) return true;
    const inList = [pascal, camel, ...(name === 'Agent' ? ['Task'] : [])];
    if (!on) return (isList ? inList : [pascal, camel]).some(test);
    return isCamel(on.ownEvent) ? test(camel) : (isList ? inList : [pascal]).some(test);
  };
}
