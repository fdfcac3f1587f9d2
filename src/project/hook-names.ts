import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, basename, dirname } from 'node:path';
import type { Registration } from '../agents/registration.js';
import { orNothing } from '../base/paths.js';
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
    // Names by position only serve stored cases. A new name comes from the command alone, so that no other hook moves it.
    for (const { line, names } of alike.filter(({ isInline }) => isInline)) {
      const [name, hash] = [
        [stem, ...tellingWords(line)].join('-'),
        createHash('sha256').update(line).digest('hex').slice(0, 4),
      ];
      const isShared =
        name === stem ||
        inline.some((other) => other !== line && tellingWords(other).join() === tellingWords(line).join());
      names.unshift(...(isShared ? [`${name}-${hash}`] : [name, `${name}-${hash}`]));
    }
  }
  // What a command says tells more than what it runs. Where two say the same, neither is named for it.
  const said = all.map(({ registration: { event }, isInline, line }) => ({
    line,
    name: isInline ? nameBySaying(event, line) : undefined,
  }));
  for (const [index, { line, name }] of said.entries())
    if (name !== undefined && !said.some((other) => other.name === name && other.line !== line))
      all[index]?.names.unshift(name);
  for (const each of all.filter(({ isInline }) => !isInline)) qualify(root, each, all);
  return all;
}

/** Whether two of the repository's scripts are one, or have the same contents. */
export function isCopy(root: string, script: string, other: string): boolean {
  const [own, theirs] = [script, other].map((file) =>
    orNothing(() => readFileSync(join(root, file), 'latin1')),
  );
  return script === other || own === theirs;
}

// The first words of the first quoted sentence, such as `PreToolUse-never-edit-lock-files`.
function nameBySaying(event: string, line: string): string | undefined {
  const [sentence] =
    /(?<=["'][^\w"'$\s]{0,3} ?)[A-Z][A-Za-z]*:?(?: [A-Za-z][\w'.-]*[,:]?){2,4}/.exec(line) ?? [];
  return (
    sentence &&
    [
      event,
      ...(sentence
        .toLowerCase()
        .replaceAll("'", '')
        .match(/[a-z\d]+/g) ?? []),
    ]
      .join('-')
      .slice(0, 80)
  );
}

function tellingWords(line: string): string[] {
  const last = /\s([A-Za-z][\w-]+)\s*$/.exec(line)?.[1];
  const words =
    line
      .replace(/[\w.-]+/, '')
      .replaceAll(/\$\{?\w+|\/dev\/null|\|\| *true/g, '')
      .match(/[A-Za-z][A-Za-z\d]{2,15}/g) ?? [];
  return last !== undefined && last !== 'true' ? [last.slice(0, 40)] : words.slice(-2);
}

// Where two hooks have one script name, each is known by its plugin or its folder, or else by its arguments.
function qualify(root: string, own: Named & { line: string }, all: (Named & { line: string })[]): void {
  const { registration, scripts, names, line } = own;
  const script = scripts.at(-1);
  if (script === undefined || scripts.length === 0) return;
  const name = scriptName(script);
  const rivals = all.filter(
    (other) =>
      other.registration.source.agent === registration.source.agent &&
      scriptName(other.scripts.at(-1) ?? '') === name,
  );
  const trigger = ({ event, matcher, if: condition }: Registration): string =>
    JSON.stringify([event, matcher, condition]);
  const safe = (text: string): string =>
    text
      .replaceAll(/[^\p{L}\p{N}_-]+/gu, '-')
      .replaceAll(/^-+|-+$/g, '')
      .slice(0, 80);
  const byPlace = `${safe(registration.source.plugin?.name ?? basename(dirname(script)))}-${name}`;
  const rest = safe(line.slice(line.lastIndexOf(basename(script)) + basename(script).length));
  const byArguments = rest === '' ? [] : [`${name}-${rest}`];
  // The first agent's script keeps the bare name.
  const first = all.find((other) => scriptName(other.scripts.at(-1) ?? '') === name);
  const { agent } = registration.source;
  if (first?.registration.source.agent !== agent && !isCopy(root, script, first?.scripts.at(-1) ?? script))
    names.unshift(`${agent}-${name}`);
  if (rivals.some((other) => other.scripts.at(-1) !== script)) names.unshift(byPlace);
  else if (
    rivals.some((other) => other.line !== line && trigger(other.registration) === trigger(registration))
  )
    names.unshift(...byArguments);
  names.push(byPlace, ...byArguments);
}
