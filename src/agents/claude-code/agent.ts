import { lookUp } from '../../base/fields.js';
import type { Agent } from '../agent.js';
import { eventFields, TURN_FIELDS } from '../events.js';
import type { Declared } from '../registration.js';
import { SAME_NAMES } from '../translation.js';
import { cli } from './cli.js';
import { conditions } from './conditions.js';
import { confirming } from './confirming.js';
import { readHooks } from './entries.js';
import { http } from './http.js';
import { disguised, matcher, matcherSubject } from './matchers.js';
import { permissions } from './permissions.js';
import { readPersonal } from './personal.js';
import { readRegistrations, SETTINGS } from './registrations.js';
import { canBlock, judge } from './replies.js';
import { stream } from './stream.js';
import surveyed from './surveyed.json' with { type: 'json' };
import { BUILT_IN_TOOLS, RETIRED_TOOLS } from './tools.js';
import { transcript } from './transcript.js';
import { variables } from './variables.js';

// On other events it waits for ten minutes.
const DEFAULT_SECONDS = { MessageDisplay: 10, UserPromptSubmit: 30, PreModelSwitch: 30, PostModelSwitch: 30 };
const SESSION_END_MS = { usual: 1500, most: 60_000 };

export const claudeCode: Agent = {
  name: 'claude-code',
  title: 'Claude Code',
  version: '2.1.358',

  folders: ['.claude', '.claude-plugin'],
  settingsFile: SETTINGS,
  instructions: 'CLAUDE.md',
  readRegistrations,
  readPersonal,
  readHooks,

  events: Object.keys(surveyed.events),
  tools: BUILT_IN_TOOLS,
  mayHaveTool: (name) => /^[A-Z][A-Za-z\d]+$/.test(name) && !RETIRED_TOOLS.includes(name),
  matcher,
  matcherSubject,
  conditions,
  http,
  permissions,
  identity: ({ command, args, if: condition, isForeign, served, source: { plugin, scope } }) =>
    JSON.stringify([
      served?.fields.url ?? command,
      args,
      condition,
      isForeign,
      plugin?.root,
      scope?.kind === 'skill' && scope.name,
    ]),
  // In a subagent's front matter, Stop is the subagent's own.
  listensTo: ({ event, source }, raised) =>
    event === raised || (source.scope?.kind === 'subagent' && event === 'Stop' && raised === 'SubagentStop'),

  disguised,
  translation: { ...SAME_NAMES, added: (event) => (eventFields(event)?.inTurn ? TURN_FIELDS : {}) },

  shell: '/bin/sh',
  stdio: 'socket',
  inputEnding: '\n',
  variables,
  envFileVariable: 'CLAUDE_ENV_FILE',
  ownVariables: /^CLAUDE_/,
  spells: { project: '"$CLAUDE_PROJECT_DIR"', plugin: '"${CLAUDE_PLUGIN_ROOT}"' },
  timeoutUnit: 'seconds',
  followsCd: true,
  limitMs,

  canBlock,
  judge,

  cli,
  confirming,
  stream,
  transcript,
};

// A plugin cannot give itself more time at a session's end.
function limitMs({ event, timeoutMs, source }: Declared): number | undefined {
  const { usual, most } = SESSION_END_MS;
  if (event === 'SessionEnd') return Math.min(timeoutMs ?? usual, source.plugin ? usual : most);
  const seconds = lookUp(DEFAULT_SECONDS, event);
  return timeoutMs ?? (seconds && seconds * 1000);
}
