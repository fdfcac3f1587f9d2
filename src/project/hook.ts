import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Registration } from '../agents/hook-entries.js';
import type { UserError } from '../base/user-error.js';
import type { CaseEntry } from '../corpus/discover.js';
import type { Settings } from '../corpus/formats.js';
import { scriptName } from '../languages/shell/scripts.js';
import { PLACES } from '../sandbox/spec.js';
import { existingScripts, registeredScripts, scriptsOf } from './command-paths.js';

/** A hook: its cases, its settings, and every way in which it can be started. */
export interface Hook {
  name: string;
  cases: CaseEntry[];
  /** config.json's, under hook.json's. */
  settings: Settings;
  /** From hook.json. */
  command?: string;
  /** Its files in hooks/handlers. More than one is an error. */
  handlers: string[];
  registrations: Registration[];
  /** The script that is started, from the root. */
  script?: string;
  /** What is wrong with hook.json. */
  broken?: UserError;
}

/** A registration, with the names that it answers to. */
export interface Named {
  registration: Registration;
  /** The best comes first. */
  names: string[];
  /** Its scripts that are in the repository. */
  scripts: string[];
}

export function nameRegistrations(root: string, registrations: Registration[]): Named[] {
  const inlineLines = new Map<string, string[]>();
  // A command without a script is named for its event and its program.
  const inlineName = ({ event, command, args = [] }: Registration): string => {
    const stem = `${event}-${/[\w.-]+/.exec(command)?.[0] ?? 'command'}`;
    const line = [command, ...args].join(' ');
    const lines = [...new Set([...(inlineLines.get(stem) ?? []), line])];
    inlineLines.set(stem, lines);
    return lines[0] === line ? stem : `${stem}-${lines.indexOf(line) + 1}`;
  };
  return registrations.map((registration) => {
    const all = registeredScripts(root, registration);
    const scripts = existingScripts(root, all);
    const names = [...scripts.toReversed(), ...all.map(({ path }) => path)].map(scriptName);
    // In `prettier --config x.js`, x.js is no script of the hook's, but it could be in `run x.js`.
    const isInline = all.every(({ role }) => role === 'argument');
    return { registration, scripts, names: isInline ? [inlineName(registration), ...names] : names };
  });
}

/** Finds a hook's registrations and its script. */
export function linkHook(root: string, hook: Omit<Hook, 'registrations' | 'script'>, named: Named[]): Hook {
  const { name, command, settings, handlers } = hook;
  // Behind a wrapper, as in `run.js guard.js`, the hook's own script comes last.
  const main = (scripts: string[]): string | undefined =>
    scripts.find((script) => scriptName(script) === name) ?? scripts.at(-1);
  const variables = {
    CLAUDE_PROJECT_DIR: PLACES.project,
    CLAUDE_PLUGIN_ROOT: join(PLACES.repo, settings.plugin_root ?? ''),
    ...settings.env,
  };
  const configured =
    command === undefined ? undefined : main(existingScripts(root, scriptsOf({ command }, variables)));
  const own = named.filter(({ registration, names, scripts }) => {
    const { plugin } = registration.source;
    if (plugin && settings.plugin_root !== undefined && plugin.root !== settings.plugin_root) return false;
    return (
      names.includes(name) ||
      registration.command === command ||
      (configured !== undefined && main(scripts) === configured)
    );
  });
  // Each agent may have its own copy.
  const ofAgent = own.filter(
    ({ registration }) => registration.source.agent === (settings.agent ?? 'claude-code'),
  );
  const registered = main((ofAgent.length > 0 ? ofAgent : own).flatMap(({ scripts }) => scripts));
  const script = command === undefined ? (handlers[0] ?? registered) : configured;
  return { ...hook, registrations: own.map(({ registration }) => registration), script };
}

export function scriptHash(root: string, { script }: Hook): string | null {
  if (script === undefined || !statSync(join(root, script)).isFile()) return null;
  return createHash('sha256')
    .update(readFileSync(join(root, script)))
    .digest('hex');
}
