import type { Registration } from '../agents/registration.js';
import type { Settings } from '../corpus/formats.js';
import type { SandboxSpec } from '../sandbox/spec.js';

export const DEFAULT_TIMEOUT_MS = 10_000;

/** How a play departs from what the case says. */
export interface Variation {
  /** These outrank the case's own. */
  settings?: Settings;
  /** Start the hook as the agent does, by this registration. */
  through?: Registration;
  /** Show the whole repository in the working directory. */
  wholeRepository?: boolean;
  /** Put a space in the project's path. */
  spaced?: boolean;
  /** Start it through this command, which gets the hook's own words after its own. */
  wrapper?: string[];
  /** Leave of the repository only what an installed plugin has. */
  installed?: SandboxSpec['installed'];
  /** Note which files each call writes, and whether it calls a stub. */
  watched?: boolean;
  /** In a case's replay, hold the last call to the files that the case expects. */
  expectsFiles?: boolean;
  /** Files to write after the case's setup, by their absolute paths. */
  files?: Record<string, string>;
  /** Give files of the repository other contents. */
  replaced?: SandboxSpec['replaced'];
  /** Start this in place of the hook. */
  argv?: string[];
  /** Send the input with its common names, whatever the agent's are. */
  untranslated?: boolean;
  /** The name of the event that chooses a dialect, where no registration does. */
  ownEvent?: string;
  /** Start the hook's script by itself, whatever registers it. */
  bare?: boolean;
}

/** The `timeout_ms` for a call through a registration: its limit, if it has one, but no longer than the case allows. */
export function timeoutUnder(limitMs: number | undefined, { timeout_ms }: Settings): number {
  return Math.ceil(Math.min(limitMs ?? Infinity, timeout_ms ?? DEFAULT_TIMEOUT_MS));
}

/**
 * Plays through a registration, and if that does not go well, again with the whole repository beside the script,
 * as it is in the real project. A plugin has no such neighbours.
 */
export async function asInProject<Result>(
  through: Registration,
  attempt: (variation: Variation) => Promise<Result>,
  wentWell: (result: Result) => boolean,
): Promise<{ first: Result; last: Result; variation: Variation }> {
  const first = await attempt({ through });
  if (wentWell(first) || through.source.plugin) return { first, last: first, variation: { through } };
  const variation = { through, wholeRepository: true };
  return { first, last: await attempt(variation), variation };
}
