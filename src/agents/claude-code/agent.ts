import { tryRegex } from '../../base/regex.js';
import type { Agent } from '../agent.js';
import { commonMatcherSubject, eventFields, EVENTS, TURN_FIELDS } from '../events.js';
import { cli } from './cli.js';
import { conditions } from './conditions.js';
import { readHooks, readRegistrations, SETTINGS } from './registrations.js';
import { canBlock, judge } from './replies.js';
import { stream } from './stream.js';
import { BUILT_IN_TOOLS } from './tools.js';
import { variables } from './variables.js';

// Without a timeout of its own, a SessionEnd hook has been ended by then.
const SESSION_END_MS = 2000;

export const claudeCode: Agent = {
  name: 'claude-code',
  title: 'Claude Code',
  version: '2.1.358',

  folders: ['.claude', '.claude-plugin'],
  settingsFile: SETTINGS,
  readRegistrations,
  readHooks,

  events: EVENTS,
  tools: BUILT_IN_TOOLS,
  mayHaveTool: () => false,
  foreignTools: {},
  matcher,
  matcherSubject: (event) => commonMatcherSubject(event, BUILT_IN_TOOLS),
  conditions,

  commonFields: (event) => (eventFields(event)?.inTurn ? TURN_FIELDS : {}),
  ownCall: (call) => call,

  shell: '/bin/sh',
  stdio: 'socket',
  inputEnding: '\n',
  variables,
  ownVariables: /^CLAUDE_/,
  spells: { project: '"$CLAUDE_PROJECT_DIR"', plugin: '"${CLAUDE_PLUGIN_ROOT}"' },
  followsCd: true,
  defaultTimeoutMs: (event) => (event === 'SessionEnd' ? SESSION_END_MS : undefined),

  canBlock,
  judge,

  cli,
  stream,
};

// Names, bars, commas and spaces make a list of exact names. Anything else is an unanchored regex.
function matcher(text: string): ((name: string) => boolean) | undefined {
  const names = /^[\w|, -]+$/.test(text) ? text.split(/[|,]/).map((name) => name.trim()) : undefined;
  const test = names ? (name: string): boolean => names.includes(name) : tryRegex(text);
  // The Agent tool also answers to its earlier name.
  return test && ((name) => test(name) || (name === 'Agent' && test('Task')));
}
