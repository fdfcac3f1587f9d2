import { lookUp } from '../../base/fields.js';
import { tryRegex } from '../../base/regex.js';
import type { Agent, CallOrigin, HookEnvironment } from '../agent.js';
import { commonMatcherSubject, type MatcherSubject } from '../events.js';
import type { Declared } from '../registration.js';
import { cli } from './cli.js';
import { confirming } from './confirming.js';
import { readPersonal, HOOKS_FILE, readHooks, readRegistrations } from './registrations.js';
import { canBlock, judge } from './replies.js';
import { stream } from './stream.js';
import surveyed from './surveyed.json' with { type: 'json' };
import { transcript } from './transcript.js';
import { translation } from './translation.js';

export const codex: Agent = {
  name: 'codex',
  title: 'Codex',
  version: '0.177.3',

  folders: ['.codex', '.codex-plugin', '.agents'],
  settingsFile: HOOKS_FILE,
  instructions: 'AGENTS.md',
  readRegistrations,
  readPersonal,
  readHooks,

  events: surveyed.events,
  tools: surveyed.tools,
  // Hooks know its shell as Bash, whatever the model calls it.
  mayHaveTool: (name) =>
    /^[a-z][a-z_]+$/.test(name) &&
    !/^(?:exec_command|(?:local_)?shell(?:_command)?|unified_exec|write|edit|read|mcp__.*)$/.test(name),
  matcher,
  matcherSubject,

  translation,

  shell: 'bash',
  stdio: 'pipe',
  inputEnding: '',
  variables,
  ownVariables: /^PLUGIN_(?:ROOT|DATA)$/,
  spells: { project: '"$(git rev-parse --show-toplevel)"', plugin: '"${PLUGIN_ROOT}"' },
  timeoutUnit: 'seconds',
  followsCd: false,
  limitMs,

  canBlock,
  judge,

  cli,
  confirming,
  stream,
  transcript,
};

function matcherSubject(event: string): MatcherSubject | undefined {
  if (/ModelRequest$|^Interrupt$/.test(event)) return { kind: 'ignored' };
  if (event === 'SessionEnd') return { kind: 'field', field: 'reason', values: ['other'] };
  // A subagent without a role has the type "default".
  return event.startsWith('Subagent')
    ? {
        kind: 'field',
        field: 'agent_type',
        values: ['default'],
        isOpen: true,
        never: /^(?:Task|Agent|general-purpose|Explore|Plan)$/,
      }
    : commonMatcherSubject(event, surveyed.tools);
}

// A timeout of 0 counts as one second.
function limitMs({ event, timeoutMs, fields }: Declared): number | undefined {
  if (event === 'SessionEnd' || event === 'Interrupt') return Math.min(timeoutMs ?? 1000, 3000);
  return fields.timeout === 0 ? 1000 : timeoutMs;
}

// Only a plugin's hook gets any. One that nothing registers is taken for a project's.
function variables({ home, plugin }: CallOrigin): HookEnvironment {
  if (!plugin?.name) return { env: {}, folders: [`${home}/.codex`] };
  const data = `${home}/.codex/plugins/data/${plugin.name.replaceAll(/[^\w-]/g, '-')}`;
  return {
    env: {
      PLUGIN_ROOT: plugin.root,
      PLUGIN_DATA: data,
      CLAUDE_PLUGIN_ROOT: plugin.root,
      CLAUDE_PLUGIN_DATA: data,
    },
    folders: [data],
  };
}

// Only names and bars make a list. Some tools also answer to Claude Code's names.
function matcher(text: string): ((name: string) => boolean) | undefined {
  const test = /^[\w|]+$/.test(text)
    ? (name: string): boolean => text.split('|').includes(name)
    : rustRegex(text);
  return (
    test &&
    ((name) =>
      [name, ...(lookUp({ apply_patch: ['Edit', 'Write'], spawn_agent: ['Agent'] }, name) ?? [])].some(test))
  );
}

// Rust has no look-around and no back-references, and takes no brace as text.
function rustRegex(text: string): ((name: string) => boolean) | undefined {
  const bare = text.replaceAll(/\\p\{\w+\}|\\[^1-9]|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]/g, 'x');
  if (/\(\?<?[=!]|\\[1-9]|\{(?!\d+,?\d*\})/.test(bare)) return undefined;
  const source = text
    .replaceAll(/\(\?i\)|(?<=\(\?)i(?=:)|(?<=\(\?)P(?=<)/g, '')
    .replaceAll(/\[:(?:alpha|alnum|word):\]/g, '\\w')
    .replace(/\\A/, '^')
    .replace(/\\z/, '$');
  return tryRegex(source, `${/\(\?i[):]/.test(text) ? 'i' : ''}${text.includes('\\p{') ? 'u' : ''}`);
}
