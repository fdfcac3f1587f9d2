// Claude Code's hooks as `gemini hooks migrate --from-claude` writes them.
import { lookUp, type Fields, fieldsOf, textOf, merged } from '../../base/fields.js';
import { mapCommands } from '../hook-entries.js';
import type { Registry, Registration } from '../registration.js';
import { RegistryReader } from '../registry-reader.js';
import { OWN_EVENTS, translation, NAMES_OF_EVENTS } from './translation.js';

// It has no tool named ls, and the one that "grep" finds is grep_search.
const TOOLS = {
  Edit: 'replace',
  Bash: 'run_shell_command',
  Read: 'read_file',
  Write: 'write_file',
  Glob: 'glob',
  Grep: 'grep',
  LS: 'ls',
};

function migratedEvent(event: string): string {
  return lookUp(NAMES_OF_EVENTS, event === 'SubagentStop' ? 'Stop' : event) ?? event;
}

function migratedMatcher(matcher: string): string {
  return matcher.replaceAll(/\w+/g, (word) => lookUp(TOOLS, word) ?? word);
}

/** Plugins are taken the same way, although the command leaves them out. A script that has a registration here keeps to that. */
export function borrow({ registry }: RegistryReader, theirs: Registry): void {
  const scriptsIn = ({ command, args = [] }: Registration): string[] =>
    [command, ...args].join(' ').match(/[\w.-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|pl)\b/g) ?? [command];
  const own = registry.registrations.flatMap(scriptsIn);
  for (const registration of theirs.registrations) {
    const { source, event, matcher, args } = registration;
    const ownEvent = migratedEvent(event);
    if (source.scope || !OWN_EVENTS.includes(ownEvent) || own.includes(scriptsIn(registration).at(-1) ?? ''))
      continue;
    registry.registrations.push({
      ...registration,
      source: { ...source, agent: 'gemini', isPorted: true },
      event: lookUp(translation.events, ownEvent) ?? ownEvent,
      ownEvent,
      matcher: matcher && migratedMatcher(matcher),
      if: undefined,
      dropsArgs: args !== undefined,
      async: false,
      blocksOnFailure: false,
      env: {},
    });
  }
}

/** A whole `hooks` object. */
export function migrated(hooks: unknown): Fields {
  const timed = mapCommands(hooks, ({ command, timeout }) => ({
    type: 'command',
    command,
    ...(typeof timeout === 'number' && { timeout: Math.round(timeout * 1000) }),
  }));
  return Object.entries(fieldsOf(timed))
    .map(([event, groups]): Fields => ({
      [migratedEvent(event)]: [groups]
        .flat()
        .map(fieldsOf)
        .map((group) => ({ ...group, matcher: migratedMatcher(textOf(group.matcher)) })),
    }))
    .reduce(merged, {});
}
