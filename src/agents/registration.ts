import type { Fields } from '../base/fields.js';
import type { JsonPath } from '../base/json.js';
import { describeLocation, type Location } from '../base/user-error.js';

/** The parts of a registration that choose when it fires. */
export interface Trigger {
  event: string;
  /** The event as it is written, for an agent with names of its own. */
  ownEvent?: string;
  matcher?: string;
  if?: string;
}

export interface Plugin {
  name: string;
  /** From the repository's root; `.` for the root itself. */
  root: string;
  /** Present where it must be installed from a marketplace of the repository, whose folder is `root`. */
  marketplace?: { name: string; root: string };
  /** Its own subagents and MCP servers, which stand in this field of an input under a longer name. */
  prefixed?: { field: string; bare: string; full: string }[];
}

/** The skill, slash command or subagent in whose front matter hooks stand. They run only once it is invoked. */
export interface Scope {
  kind: 'skill' | 'command' | 'subagent';
  name: string;
  /** For a skill that the repository ships: each place under HOME where it is installed, and the folder that goes there. */
  installed?: Record<string, string>;
}

/** A file that registers hooks. */
export interface Source {
  /** Its path from the root. */
  file: string;
  agent: string;
  plugin?: Plugin;
  scope?: Scope;
  /** It is in the user's HOME, and its path starts with `~/`. */
  isPersonal?: boolean;
  /** The agent does not read this file. Its hooks are taken as the agent's own migration would write them. */
  isPorted?: boolean;
}

/** A rule of the settings on whether a call may go ahead. */
export interface PermissionRule {
  source: Source;
  kind: 'deny' | 'ask' | 'allow';
  rule: string;
  locate: () => Location;
}

/** A hook of any type. */
export interface Declared extends Trigger {
  source: Source;
  /** Its entry and its group as they are written, apart from its matcher and `if`. */
  fields: Fields;
  /** A fault keeps the agent from loading or starting it. */
  isDropped: boolean;
  /** Names each of its keys that the agent passes over. */
  unknownKeys: string[];
  path: JsonPath;
  /** Where it is written. */
  locate: () => Location;
  timeoutMs?: number;
}

/** A setting outside the hooks' own entries that bears on whether, or how, they run. */
export interface Switch {
  agent: string;
  /** Its place, for a person to read. No two have the same. */
  name: string;
  value: unknown;
  /** It is this variable, which every hook gets. */
  variable?: string;
  /** It bears only on the plugin in this folder. */
  plugin?: string;
  /** Where it was not there before, it only makes more of the repository's own hooks run. */
  widens?: boolean;
}

/** A setting, other than a permission rule, that bounds what the agent may do. */
export interface Bound {
  /** Its file, or the subagent that it belongs to. */
  file: string;
  /** Its keys, joined by dots. */
  name: string;
  value: unknown;
  /** It counts only where the bound of this name is true on both sides of a change. */
  within?: string;
}

/** One command hook. */
export interface Registration extends Declared {
  command: string;
  /** The http hook that it stands for. Its command then starts the server. */
  served?: Declared;
  /** If present, the command is started without a shell. */
  args?: string[];
  /** The agent passes over `args`, and gives the bare command to a shell. */
  dropsArgs?: boolean;
  /** Where it starts, in the sandbox, if that is not the project's top. */
  cwd?: string;
  async: boolean;
  /** It is written for a shell that hookgold does not have, so its command is neither read nor tried. */
  isForeign?: boolean;
  blocksOnFailure: boolean;
  /** The settings' own `env`, which the agent passes on. */
  env: Record<string, string>;
}

/** An entry of the wrong shape is `malformed`, or `fatal` where the agent gives up the whole file for it. A file that is no JSON is `unparsed`. */
export type FaultKind = 'malformed' | 'fatal' | 'unparsed';

/** Something in a file for which the agent drops hooks. */
export interface ConfigFault {
  source: Source;
  location: Location;
  /** What is wrong, and what is lost for it. */
  cause: string;
  kind?: FaultKind;
}

/** Something that the agent would run or obey, and that hookgold did not judge. */
export interface Unjudged {
  /** From the root. */
  file: string;
  /** Null for what is not one hook. */
  event: string | null;
  /** A hook's own type, such as `http` or `prompt`; or else `mod`, `rules` or `settings`. */
  type: string;
  reason: string;
}

/** What one file registers. */
export interface FileHooks {
  registrations: Registration[];
  /** The hooks that are no command, such as prompts. */
  others: Declared[];
  faults: { path: JsonPath; cause: string; kind?: FaultKind }[];
}

/** Every hook that a repository registers. */
export interface Registry extends Omit<FileHooks, 'faults'> {
  faults: ConfigFault[];
  permissions: PermissionRule[];
  switches: Switch[];
  bounds: Bound[];
  /** What is in files that hookgold does not take in. */
  unjudged: Unjudged[];
  /** Every file that was looked for, from the root. */
  files: string[];
}

export function describeFault({ location, cause }: ConfigFault): string {
  return `${describeLocation(location)}: ${cause}`;
}

/** Whether the agent loads the hook from this very file, and not from what its migration would write. */
export function isLoaded({ isDropped, source }: Declared): boolean {
  return !isDropped && !source.isPorted;
}

export function where({ source, event, ownEvent = event }: Declared): string {
  return `${ownEvent} in ${source.file}`;
}
