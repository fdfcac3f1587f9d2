import { lookUp } from '../../base/fields.js';
import { tryRegex } from '../../base/regex.js';
import type { Agent } from '../agent.js';
import { isToolEvent, type MatcherSubject, commonMatcherSubject } from '../events.js';
import { isWildcard } from '../matcher.js';
import type { Trigger } from '../registration.js';
import { cli } from './cli.js';
import { confirming } from './confirming.js';
import { borrow } from './migration.js';
import { readPersonal, readHooks, readRegistrations, SETTINGS } from './registrations.js';
import { canBlock, judge } from './replies.js';
import { stream } from './stream.js';
import { transcript } from './transcript.js';
import { OWN_EVENTS, ownTool, translation } from './translation.js';
const TOOLS = [
  'Bash',
  'Edit',
  'Write',
  'Read',
  'Grep',
  'Glob',
  'WebFetch',
  'WebSearch',
  'Agent',
  'Skill',
  ...'list_directory write_todos ask_user update_topic complete_task enter_plan_mode exit_plan_mode get_internal_docs list_mcp_resources read_mcp_resource list_background_processes read_background_output'.split(
    ' ',
  ),
];

export const gemini: Agent = {
  name: 'gemini',
  title: 'Gemini CLI',
  version: '0.72.0',
  folders: ['.gemini'],
  settingsFile: SETTINGS,
  instructions: 'GEMINI.md',
  readRegistrations,
  readPersonal,
  borrow,
  readHooks,
  events: OWN_EVENTS.map((name) => lookUp(translation.events, name) ?? name),
  tools: TOOLS,
  mayHaveTool: (name) => /^[a-z][a-z_]+$/.test(name) && !name.includes('__'),
  matcher,
  matcherSubject,
  identity: ({ command, fields }) => JSON.stringify([fields.name, fields._type, command]),
  translation,
  pastedVariables: ['GEMINI_PROJECT_DIR', 'GEMINI_CWD', 'CLAUDE_PROJECT_DIR'],
  timeoutUnit: 'milliseconds',
  shell: 'bash',
  stdio: 'socket',
  inputEnding: '',
  variables: ({ projectDir, sessionId, home }) => ({
    env: {
      GEMINI_PROJECT_DIR: projectDir,
      GEMINI_CWD: projectDir,
      GEMINI_SESSION_ID: sessionId,
      GEMINI_PLANS_DIR: `${home}/.gemini/tmp/project/${sessionId}/plans`,
      CLAUDE_PROJECT_DIR: projectDir,
    },
    folders: [`${home}/.gemini`],
  }),
  ownVariables: /^GEMINI_(?:PROJECT_DIR|CWD|SESSION_ID|PLANS_DIR)$/,
  spells: { project: '"${GEMINI_PROJECT_DIR}"', plugin: '"${GEMINI_PROJECT_DIR}"' },
  followsCd: false,
  canBlock,
  judge,
  cli,
  confirming,
  stream,
  transcript,
};

// On a tool's name it is an unanchored regex, and on anything else the exact text.
function matcher(written: string, on?: Trigger): (name: string) => boolean {
  const text = written.trim();
  if (isWildcard(text)) return () => true;
  if (on && !isToolEvent(on.event))
    return (name) => text === (on.event === 'SessionEnd' && name === 'other' ? 'exit' : name);
  const test = tryRegex(text);
  return (name) => test?.(ownTool(name)) ?? text === ownTool(name);
}

function matcherSubject(event: string): MatcherSubject | undefined {
  if (event === 'SessionStart')
    return { kind: 'field', field: 'source', values: ['startup', 'resume', 'clear'] };
  return commonMatcherSubject(event, TOOLS) ?? { kind: 'ignored' };
}
