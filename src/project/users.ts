import { relative, join, basename, dirname } from 'node:path';
import { realPath, isWithin } from '../base/paths.js';
import { EVALS } from '../corpus/layout.js';
import { languageOfName, mayLoadUnnamed } from '../languages/lookup.js';
import { isDependency } from './command-paths.js';
import { foldersOf } from './folders.js';
import { filesOf, sourceOf } from './hook-files.js';
import type { Hook } from './hook.js';
import { endingsIn } from './reach.js';

// Which hooks use a file, also where they only spell a part of its path.

const PROSE = /\.(?:md|mdx|rst)$|(?:^|\/)(?:LICEN[CS]E|NOTICE)[^/]*$/;

/** The command of each of a hook's registrations, and its arguments. */
export function commandsOf({ registrations }: Hook): string[] {
  return registrations.flatMap(({ command, args = [] }) => [command, ...args]);
}

/** The commands and the code of a hook, without the lines that are comments. `ran` are files that it was seen to run. */
export function textOfHook(root: string, hook: Hook, ran: Iterable<string> = []): string {
  const sources = [...new Set([...filesOf(root, hook).all, ...ran])].map((file) =>
    isDependency(`/${file}`) ? '' : sourceOf(root, file),
  );
  return [hook.command, ...commandsOf(hook), ...sources].join('\n').replaceAll(/^\s*(?:#(?!!)|\/\/).*/gm, '');
}

const CAN_BLOCK =
  /\bexit[ (]+[12]\b|exitCode = [12]|return 2\b|\b(?:den(?:y|ied)|(?:block|reject)(?:ed)?|ask)(?:\\?["']|:)|decision|\b(?:allow|approve|proceed|ok|continue)\w*\W{1,5}false/i;

/** Whether a hook's code may block, if only in the wrong way. */
export function mayBlock(code: string): boolean {
  return CAN_BLOCK.test(code);
}

/** Whether a hook seems to be there to stop a tool's call. */
export function isGuard(root: string, hook: Hook): boolean {
  return hook.registrations.some(({ event }) => event === 'PreToolUse') && mayBlock(textOfHook(root, hook));
}

/** Gives a test of whether a text spells a name. With `modules`, `a.b` also spells `a` and `b`. */
export function namesIn(text: string, { modules = false } = {}): (name: string) => boolean {
  const forms = (word: string): string[] => [
    word,
    word.replace(/^\.+|\.+$/g, ''),
    ...(modules ? word.split('.') : []),
  ];
  const words = new Set(text.match(/[\w.@-]+/g)?.flatMap(forms));
  return (name) => (/^[\w.@-]+$/.test(name) ? words.has(name) : text.includes(name));
}

export interface Use {
  /** It is one of the hook's files, or the hook spells its path. */
  owns(path: string): boolean;
  /** That, or the hook spells its name, its folder's name, or a pattern that it fits. */
  mayRead(path: string): boolean;
}

export function useOf(root: string, hook: Hook): Use {
  const { all, started } = filesOf(root, hook);
  const files = new Set(
    all.flatMap((file) => [file, relative(root, realPath(join(root, file)) ?? join(root, file))]),
  );
  const text = textOfHook(root, hook);
  const isNamed = namesIn(text);
  const endings = endingsIn(text);
  const folders = [
    ...foldersOf(started),
    ...hook.registrations.flatMap(({ source }) => source.plugin?.root ?? []),
  ];
  const loadsUnnamed = mayLoadUnnamed(text);
  const owns = (path: string): boolean =>
    files.has(path) ||
    (path.includes('/') && !PROSE.test(path) && !path.startsWith(`${EVALS}/`) && text.includes(path));
  // Every hook is in some folders, and spells them on the way to its script.
  const isInNamedFolder = (folder: string): boolean =>
    folder !== '.' &&
    !started.some((script) => isWithin(script, folder)) &&
    (isNamed(basename(folder)) || isInNamedFolder(dirname(folder)));
  return {
    owns,
    mayRead: (path) =>
      owns(path) ||
      isNamed(basename(path)) ||
      isInNamedFolder(dirname(path)) ||
      endings.some((ending) => path.endsWith(ending)) ||
      (loadsUnnamed &&
        languageOfName(path) !== undefined &&
        folders.some((folder) => folder === '.' || isWithin(path, folder))),
  };
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}
