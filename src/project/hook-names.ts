import type { Registration } from '../agents/registration.js';
import { scriptName } from '../languages/shell/scripts.js';
import { existingScripts, registeredScripts } from './command-paths.js';

/** A registration, with the names that it answers to. */
export interface Named {
  registration: Registration;
  /** The best comes first. Users' folders bear these names, so none may ever be taken away. */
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
    const started = all.filter(({ role }) => role !== 'argument');
    if (started.length === 0) names.unshift(inlineName(registration));
    else if (started.every(({ isIndirect }) => isIndirect)) names.push(inlineName(registration));
    return { registration, scripts, names };
  });
}
