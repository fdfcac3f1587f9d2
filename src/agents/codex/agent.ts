import { tryRegex } from '../../base/regex.js';
import type { Agent } from '../agent.js';
import { commonMatcherSubject } from '../events.js';
import { cli } from './cli.js';
import { asCodexCall, CODEX_FIELDS } from './inputs.js';
import { HOOKS_FILE, readHooks, readRegistrations } from './registrations.js';
import { canBlock, CODEX_EVENTS, judge } from './replies.js';
import { stream } from './stream.js';

const TOOLS = ['Bash', 'apply_patch'];

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  version: '0.177.3',

  folders: ['.codex'],
  settingsFile: HOOKS_FILE,
  readRegistrations,
  readHooks,

  events: CODEX_EVENTS,
  tools: TOOLS,
  mayHaveTool: (name) => /^(?!exec_command)[a-z]+_[a-z_]+$/.test(name),
  // It reads files through the shell.
  foreignTools: { Edit: 'translated', Write: 'translated', Read: 'absent' },
  matcher,
  matcherSubject: (event) => commonMatcherSubject(event, TOOLS),

  commonFields: () => CODEX_FIELDS,
  ownCall: asCodexCall,

  shell: 'bash',
  stdio: 'pipe',
  inputEnding: '',
  variables: () => ({ env: {}, folders: [] }),
  spells: { project: '"$(git rev-parse --show-toplevel)"', plugin: '"${PLUGIN_ROOT}"' },
  followsCd: false,
  defaultTimeoutMs: () => undefined,

  canBlock,
  judge,

  cli,
  stream,
};

// Only names and bars make a list. apply_patch also answers to Edit and Write.
function matcher(text: string): ((name: string) => boolean) | undefined {
  const test = /^[\w|]+$/.test(text)
    ? (name: string): boolean => text.split('|').includes(name)
    : tryRegex(text.replace(/^\(\?i\)/, ''), text.startsWith('(?i)') ? 'i' : '');
  return test && ((name) => test(name) || (name === 'apply_patch' && (test('Edit') || test('Write'))));
}
