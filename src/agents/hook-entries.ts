// The `hooks` object that the agents share: events, then groups with a matcher, then entries.
import { fieldsOf, isFields, lookUp, textOf, type Fields } from '../base/fields.js';
import type { JsonPath } from '../base/json.js';
import { FLAG, misfit, oneOf, TEXT, type Kind, type Shape } from '../base/shape.js';
import { respelt } from '../base/spelling.js';
import { EVENTS } from './events.js';
import type { FileHooks, Registration, Source } from './registration.js';

/** How one agent reads it. */
export interface Dialect {
  group: Shape;
  entry: Shape;
  /** The keys that a group must have. */
  neededInGroup: string[];
  /** The keys that an entry of each type must have. */
  neededByType: Record<string, string[]>;
  /** Whether a fault under this event drops the whole file. */
  dropsFile(event: string): boolean;
  /** What only this agent reads of an entry. */
  options(entry: Fields): Pick<Registration, 'args' | 'blocksOnFailure'>;
}

export const ALL_LOST = 'so none of the hooks in this file is loaded';

export const SECONDS: Kind = {
  wanted: 'a number of seconds above 0',
  fits: (value) => typeof value === 'number' && value > 0,
};

export const COMMON_ENTRY: Shape = {
  type: oneOf('command', 'prompt', 'agent', 'http', 'mcp_tool'),
  command: TEXT,
  prompt: TEXT,
  url: TEXT,
  server: TEXT,
  tool: TEXT,
  async: FLAG,
  statusMessage: TEXT,
};

/** Hooks are listed even where a fault drops them, so that their cases can still run. */
export function readHookEntries(dialect: Dialect, source: Source, file: unknown): FileHooks {
  const found: FileHooks = { registrations: [], others: [], faults: [] };
  const fault = (path: JsonPath, cause: string): void => void found.faults.push({ path, cause });
  if (!isFields(file))
    return { ...found, faults: [{ path: [], cause: `it is not a JSON object, ${ALL_LOST}` }] };
  const outside = Object.keys(file).find((key) => EVENTS.includes(key));
  if (outside) fault([outside], `${outside} stands outside "hooks", ${ALL_LOST}`);
  const miscased = Object.keys(file).find((key) => key !== 'hooks' && /^hooks?$/i.test(key));
  if (miscased && file.hooks === undefined) fault([miscased], `the key is spelt "hooks", ${ALL_LOST}`);
  if (file.hooks === undefined) return found;
  if (!isFields(file.hooks))
    return { ...found, faults: [{ path: ['hooks'], cause: `"hooks" must be an object, ${ALL_LOST}` }] };

  for (const [event, groups] of Object.entries(file.hooks)) {
    const meant = respelt(event, EVENTS);
    if (meant) fault(['hooks', event], `the event is spelt ${meant}, so the hooks under ${event} never run`);
    // An event that is unknown here may be one of a later release, and the agent tolerates whatever is under it.
    else readEvent(dialect, source, event, groups, EVENTS.includes(event) ? found : { ...found, faults: [] });
  }
  return found;
}

function readEvent(dialect: Dialect, source: Source, event: string, groups: unknown, found: FileHooks): void {
  const lost = dialect.dropsFile(event) ? ALL_LOST : 'so this hook is not loaded';
  const check = (path: JsonPath, cause: string | undefined): void => {
    if (cause) found.faults.push({ path, cause: `${cause}, ${lost}` });
  };
  if (!Array.isArray(groups)) return check(['hooks', event], `${event} must be an array`);
  for (const [groupIndex, group] of groups.map(fieldsOf).entries()) {
    const groupPath = ['hooks', event, groupIndex];
    const isFlat = group.hooks === undefined && group.command !== undefined;
    check(
      groupPath,
      isFlat
        ? 'the command is not inside a "hooks" array'
        : misfit(group, dialect.group, '', dialect.neededInGroup),
    );
    const entries = isFlat ? [group] : Array.isArray(group.hooks) ? group.hooks.map(fieldsOf) : [];
    for (const [index, entry] of entries.entries()) {
      const path = isFlat ? groupPath : [...groupPath, 'hooks', index];
      const needed = lookUp(dialect.neededByType, entry.type) ?? [];
      if (!isFlat) check(path, misfit(entry, dialect.entry, '', ['type', ...needed]));
      if (textOf(entry.type) && entry.type !== 'command')
        found.others.push(
          `${event} ${JSON.stringify([entry.type, entry.prompt ?? entry.url ?? entry.tool, group.matcher, entry.if])}`,
        );
      if (!textOf(entry.command) || (entry.type ?? 'command') !== 'command') continue;
      found.registrations.push({
        source,
        path,
        event,
        env: {},
        matcher: typeof group.matcher === 'string' ? group.matcher : undefined,
        if: textOf(entry.if) || undefined,
        command: textOf(entry.command),
        timeoutMs: SECONDS.fits(entry.timeout) ? Number(entry.timeout) * 1000 : undefined,
        async: entry.async === true && entry.asyncRewake !== true,
        ...dialect.options(entry),
      });
    }
  }
}

/** Rewrites each command hook of a `hooks` object, and leaves whatever is malformed as it is. */
export function mapCommands(
  hooks: unknown,
  rewrite: (entry: Fields & { command: string }, event: string) => Fields,
): unknown {
  const visit = (value: unknown, event: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, event));
    if (!isFields(value)) return value;
    if (typeof value.command === 'string') return rewrite({ ...value, command: value.command }, event);
    return value.hooks === undefined ? value : { ...value, hooks: visit(value.hooks, event) };
  };
  return isFields(hooks)
    ? Object.fromEntries(Object.entries(hooks).map(([event, groups]) => [event, visit(groups, event)]))
    : hooks;
}
