import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../agents/agent.js';
import { DEFAULT_AGENT } from '../agents/lookup.js';
import type { Registration } from '../agents/registration.js';
import type { UserError } from '../base/user-error.js';
import type { CaseEntry } from '../corpus/entries.js';
import type { Settings } from '../corpus/formats.js';
import { tryLoadCase } from '../corpus/load-case.js';
import { scriptName, type Script } from '../languages/shell/scripts.js';
import type { PersonalFiles } from '../sandbox/spec.js';
import { existingScripts, folderVariables, scriptsOf } from './command-paths.js';
import { registrationsFor, usualAgent } from './hook-agent.js';
import { isCopy, type Named } from './hook-names.js';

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
  /** Whose rules judge its cases, unless a case names another. */
  agent: Agent;
  /** The script that is started, from the root. */
  script?: string;
  /** A fault in a settings file, which may be why nothing registers it. */
  unread?: string;
  /** Scripts that its plays see with the execute bit that they lack, to find the faults behind that one. */
  madeExecutable?: string[];
  /** Present if it is one of the user's own. Its files are under this root, and not the project's. */
  personal?: PersonalFiles;
  /** It is no hook of its own: its cases are for all hooks together. */
  isAll?: boolean;
  /** What is wrong with hook.json. */
  broken?: UserError;
  /** The repository's secret files, which are none of its own even if it loads them. */
  secrets: string[];
}

/** Whether a hook runs in other people's projects, so that none of this repository's files is its own. */
export function isGuest({ registrations }: Hook): boolean {
  return registrations.some(({ source }) => source.plugin ?? source.isPersonal);
}

export function scriptHash(root: string, { script }: Hook): string | null {
  if (script === undefined || !statSync(join(root, script)).isFile()) return null;
  return createHash('sha256')
    .update(readFileSync(join(root, script)))
    .digest('hex');
}

/** Finds a hook's registrations, its agent and its script. `judges` name more agents that are to judge it. */
export function linkHook(
  root: string,
  hook: Omit<Hook, 'registrations' | 'agent' | 'script'>,
  named: Named[],
  judges: string[] = [],
): Hook {
  const { name, command, settings, handlers } = hook;
  // Behind a wrapper, as in `run.js guard.js`, the hook's own script comes last.
  const main = (scripts: string[]): string | undefined =>
    scripts.find((script) => scriptName(script) === name) ?? scripts.at(-1);
  const configured = main(existingScripts(root, configuredScripts(hook)));
  const candidates = named.filter(
    ({ registration: { source } }) =>
      !source.plugin || (settings.plugin_root ?? source.plugin.root) === source.plugin.root,
  );
  let own = candidates.filter(
    ({ registration, names, scripts }) =>
      names.includes(name) ||
      registration.command === command ||
      (configured !== undefined && main(scripts) === configured),
  );
  // A stored folder may be named after a script that a command only mentions.
  if (own.length + handlers.length === 0 && command === undefined && hook.cases.length > 0)
    own = candidates.filter(
      ({ registration, scripts }) => scripts.length === 0 && registration.command.includes(`/${name}.`),
    );
  const registrations = own.map(({ registration }) => registration);
  const agent = usualAgent(settings, registrations);
  // Each agent may have its own copy.
  const preferred = registrationsFor({ registrations }, agent);
  const registered = main(
    own.flatMap(({ registration, scripts }) => (preferred.includes(registration) ? scripts : [])),
  );
  // Another agent's script of the same name is another hook, unless it is a copy, or that agent judges this one's cases.
  const isNamesake = ({ registration, scripts }: Named): boolean =>
    !preferred.includes(registration) &&
    !isCopy(root, main(scripts) ?? registered ?? '', registered ?? main(scripts) ?? '') &&
    !judges.includes(registration.source.agent) &&
    !hook.cases.some((entry) => tryLoadCase(root, entry)?.settings.agent === registration.source.agent);
  return {
    ...hook,
    registrations: own.flatMap((each) => (isNamesake(each) ? [] : each.registration)),
    agent,
    script: command === undefined ? (handlers[0] ?? registered) : configured,
  };
}

/** The scripts that hook.json's command names. */
export function configuredScripts(hook: Pick<Hook, 'command' | 'settings'>): Script[] {
  return hook.command === undefined
    ? []
    : scriptsOf(hook.command, { ...configuredVariables(hook), ...hook.settings.env });
}

/** The folders that hook.json's command may name. */
export function configuredVariables({ settings }: Pick<Hook, 'settings'>): Record<string, string> {
  return folderVariables({
    source: { file: '', agent: DEFAULT_AGENT.name, plugin: { name: '', root: settings.plugin_root ?? '' } },
  });
}
