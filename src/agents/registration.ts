import type { JsonPath } from '../base/json.js';
import { describeLocation, type Location } from '../base/user-error.js';

/** The parts of a registration that choose when it fires. */
export interface Trigger {
  event: string;
  matcher?: string;
  if?: string;
}

/** A file that registers hooks. */
export interface Source {
  /** Its path from the root. */
  file: string;
  agent: string;
  plugin?: { name: string; /** From the root; '' for the root itself. */ root: string };
}

/** One command hook. */
export interface Registration extends Trigger {
  source: Source;
  path: JsonPath;
  command: string;
  /** If present, the command is started without a shell. */
  args?: string[];
  timeoutMs?: number;
  async: boolean;
  blocksOnFailure: boolean;
  /** The settings' own `env`, which the agent passes on. */
  env: Record<string, string>;
}

/** Something in a file for which the agent drops hooks. */
export interface ConfigFault {
  source: Source;
  location: Location;
  /** What is wrong, and what is lost for it. */
  cause: string;
}

/** What one file registers. */
export interface FileHooks {
  registrations: Registration[];
  /** For each hook that is no command, such as a prompt, its event and what it does. */
  others: string[];
  faults: { path: JsonPath; cause: string }[];
}

/** Every hook that a repository registers. */
export interface Registry extends Omit<FileHooks, 'faults'> {
  faults: ConfigFault[];
  /** Every file that was looked for, from the root. */
  files: string[];
}

export function describeFault({ location, cause }: ConfigFault): string {
  return `${describeLocation(location)}: ${cause}`;
}

export function where({ source, event }: Registration): string {
  return `${event} in ${source.file}`;
}
