import type { Registration } from '../agents/registration.js';
import { scriptName } from '../languages/shell/scripts.js';
import { existingScripts, registeredScripts } from './command-paths.js';

/** A registration, with the names that it answers to. */
export interface Named {
  registration: Registration;
  /** The best comes first. */
  names: string[];
  /** Its scripts that are in the repository. */
  scripts: string[];
}

/** `stored` are the names of the corpus's folders, which must go on finding their hooks. */
export function nameRegistrations(root: string, registrations: Registration[], stored: string[]): Named[] {
  const all = registrations.map((registration) => {
    const { event, command, args = [] } = registration;
    const found = registeredScripts(root, registration);
    const scripts = existingScripts(root, found);
    return {
      registration,
      scripts,
      names: [...scripts.toReversed(), ...found.map(({ path }) => path)].map(scriptName),
      // In `prettier --config x.js`, x.js is no script of the hook's, but it could be in `run x.js`.
      isInline: found.every(({ role }) => role === 'argument'),
      // A command without a script is named for its event and its program.
      stem: `${event}-${/[\w.-]+/.exec(command)?.[0] ?? 'command'}`,
      line: [command, ...args].join(' '),
    };
  });
  for (const stem of new Set(all.map((each) => each.stem))) {
    const alike = all.filter((each) => each.stem === stem);
    const linesOf = (some: typeof all): string[] => [...new Set(some.map(({ line }) => line))];
    const inline = linesOf(alike.filter(({ isInline }) => isInline));
    // More such folders than such commands: the others were named so when their scripts were not recognised.
    const numbers = stored.flatMap((name) =>
      name === stem ? 1 : name.startsWith(`${stem}-`) ? Number(name.slice(stem.length + 1)) || [] : [],
    );
    const unclaimed = linesOf(
      alike.filter(({ isInline, names }) => !isInline && !names.some((name) => stored.includes(name))),
    );
    const numbered = [
      ...inline,
      ...unclaimed.slice(0, Math.max(0, ...numbers.map((number) => number - inline.length))),
    ];
    const lines = linesOf(alike).filter((line) => numbered.includes(line));
    for (const { line, names } of alike.filter((each) => lines.includes(each.line)))
      names.unshift(line === lines[0] ? stem : `${stem}-${lines.indexOf(line) + 1}`);
  }
  return all;
}
