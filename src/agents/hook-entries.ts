// Which hooks a settings file registers, and which faults make the agent drop them without a word.
import { fieldsOf, isFields, lookUp, textOf, type Fields } from '../base/fields.js';
import { FLAG, LIST, misfit, oneOf, orNull, TEXT, TEXTS, type Kind, type Shape } from '../base/shape.js';
import { respelt } from '../base/spelling.js';
import type { AgentName } from './agent.js';
import { settingsMisfit } from './claude-code/settings-shape.js';
import { EVENTS } from './events.js';
import type { Trigger } from './matcher.js';

/** A file that registers hooks. */
export interface Source {
  /** Its path from the root. */
  file: string;
  agent: AgentName;
  plugin?: { name: string; /** From the root; '' for the root itself. */ root: string };
}

export type Path = (string | number)[];

/** One command hook. */
export interface Registration extends Trigger {
  source: Source;
  path: Path;
  command: string;
  /** If present, the command is started without a shell. */
  args?: string[];
  timeoutMs?: number;
  async: boolean;
  blocksOnFailure: boolean;
  /** The settings' own `env`, which the agent passes on. */
  env: Record<string, string>;
}

export interface ConfigFault {
  path: Path;
  cause: string;
}

export interface Wiring {
  registrations: Registration[];
  /** For each hook that is no command, such as a prompt, its event and what it does. */
  others: string[];
  faults: ConfigFault[];
}

const POSITIVE: Kind = {
  wanted: 'a number of seconds above 0',
  fits: (value) => typeof value === 'number' && value > 0,
};
const WHOLE: Kind = {
  wanted: 'a whole number of seconds',
  fits: (value) => Number.isInteger(value) && Number(value) >= 0,
};
const NEEDED_BY_TYPE: Record<string, string[]> = {
  command: ['command'],
  prompt: ['prompt'],
  agent: ['prompt'],
  http: ['url'],
  mcp_tool: ['server', 'tool'],
};
const ENTRY: Shape = {
  type: oneOf(...Object.keys(NEEDED_BY_TYPE)),
  command: TEXT,
  prompt: TEXT,
  url: TEXT,
  server: TEXT,
  tool: TEXT,
  async: FLAG,
  statusMessage: TEXT,
};

const SHAPES: Record<AgentName, { group: Shape; entry: Shape }> = {
  'claude-code': {
    group: { hooks: LIST, matcher: TEXT },
    entry: {
      ...ENTRY,
      timeout: POSITIVE,
      args: TEXTS,
      if: TEXT,
      shell: oneOf('bash', 'powershell'),
      onFailure: oneOf('continue', 'block'),
      once: FLAG,
      asyncRewake: FLAG,
    },
  },
  codex: { group: { hooks: LIST, matcher: orNull(TEXT) }, entry: { ...ENTRY, timeout: WHOLE } },
};

// Claude Code would rather load none of a file than run it without one of its guards.
const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];
const ALL_LOST = 'so none of the hooks in this file is loaded';

/** Reads a file's JSON. Hooks are listed even where a fault drops them, so that their cases can still run. */
export function readWiring(source: Source, file: unknown): Wiring {
  const wiring: Wiring = { registrations: [], others: [], faults: [] };
  const fault = (path: Path, cause: string): void => void wiring.faults.push({ path, cause });
  if (!isFields(file))
    return { ...wiring, faults: [{ path: [], cause: `it is not a JSON object, ${ALL_LOST}` }] };
  const unwrapped = Object.keys(file).find((key) => EVENTS.includes(key));
  if (unwrapped) fault([unwrapped], `${unwrapped} stands outside "hooks", ${ALL_LOST}`);
  const miscased = Object.keys(file).find((key) => key !== 'hooks' && /^hooks?$/i.test(key));
  if (miscased && file.hooks === undefined) fault([miscased], `the key is spelt "hooks", ${ALL_LOST}`);
  if (file.hooks === undefined) return wiring;
  if (!isFields(file.hooks))
    return { ...wiring, faults: [{ path: ['hooks'], cause: `"hooks" must be an object, ${ALL_LOST}` }] };

  const isSettings = source.agent === 'claude-code' && !source.plugin;
  const env = isSettings
    ? Object.fromEntries(Object.entries(fieldsOf(file.env)).map(([name, value]) => [name, String(value)]))
    : {};
  for (const [event, groups] of Object.entries(file.hooks)) {
    const meant = respelt(event, EVENTS);
    if (meant) fault(['hooks', event], `the event is spelt ${meant}, so the hooks under ${event} never run`);
    // An event that is unknown here may be one of a later release, and the agent tolerates whatever is under it.
    else readEvent(source, event, groups, env, EVENTS.includes(event) ? wiring : { ...wiring, faults: [] });
  }
  const other = wiring.registrations.length > 0 && !source.plugin ? otherFault(source, file) : undefined;
  if (other) fault(other.path, `${other.cause}, ${ALL_LOST}`);
  return wiring;
}

function otherFault(source: Source, file: Fields): ConfigFault | undefined {
  if (source.agent === 'claude-code') return settingsMisfit(file);
  const unknown = Object.keys(file).find((key) => key !== 'hooks' && key !== 'description');
  return unknown === undefined
    ? undefined
    : { path: [unknown], cause: `Codex does not know the key "${unknown}"` };
}

function readEvent(
  source: Source,
  event: string,
  groups: unknown,
  env: Record<string, string>,
  wiring: Wiring,
): void {
  const shapes = SHAPES[source.agent];
  const isCodex = source.agent === 'codex';
  const lost = isCodex || GUARD_EVENTS.includes(event) ? ALL_LOST : 'so this hook is not loaded';
  const check = (path: Path, cause: string | undefined): void => {
    if (cause) wiring.faults.push({ path, cause: `${cause}, ${lost}` });
  };
  if (!Array.isArray(groups)) return check(['hooks', event], `${event} must be an array`);
  for (const [groupIndex, group] of groups.map(fieldsOf).entries()) {
    const groupPath = ['hooks', event, groupIndex];
    const isFlat = group.hooks === undefined && group.command !== undefined;
    check(
      groupPath,
      isFlat
        ? 'the command is not inside a "hooks" array'
        : misfit(group, shapes.group, '', isCodex ? [] : ['hooks']),
    );
    const entries = isFlat ? [group] : Array.isArray(group.hooks) ? group.hooks.map(fieldsOf) : [];
    for (const [index, entry] of entries.entries()) {
      const path = isFlat ? groupPath : [...groupPath, 'hooks', index];
      const needed = isCodex && entry.type !== 'command' ? [] : (lookUp(NEEDED_BY_TYPE, entry.type) ?? []);
      if (!isFlat) check(path, misfit(entry, shapes.entry, '', ['type', ...needed]));
      if (textOf(entry.type) && entry.type !== 'command')
        wiring.others.push(
          `${event} ${JSON.stringify([entry.type, entry.prompt ?? entry.url ?? entry.tool, group.matcher, entry.if])}`,
        );
      if (!textOf(entry.command) || (entry.type ?? 'command') !== 'command') continue;
      wiring.registrations.push({
        source,
        path,
        event,
        env,
        matcher: typeof group.matcher === 'string' ? group.matcher : undefined,
        if: textOf(entry.if) || undefined,
        command: textOf(entry.command),
        args: Array.isArray(entry.args) && !isCodex ? entry.args.map(String) : undefined,
        timeoutMs: POSITIVE.fits(entry.timeout) ? Number(entry.timeout) * 1000 : undefined,
        async: entry.async === true && entry.asyncRewake !== true,
        blocksOnFailure: entry.onFailure === 'block' && !isCodex,
      });
    }
  }
}
