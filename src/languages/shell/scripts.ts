// What a hook's command line starts.
import { posix } from 'node:path';
import { shellQuoted } from '../../base/quoting.js';
import type { Language, Launcher } from '../language.js';
import { languageOfName, launcherOf } from '../lookup.js';
import {
  commandsRun,
  expand,
  simpleCommands,
  testedFiles,
  unquoted,
  unwrapped,
  type Expanded,
  type Variables,
} from './command-line.js';

export interface Script {
  /** Absolute, with the variables filled in. */
  path: string;
  /** It is the command itself, is handed to an interpreter, or is some other argument. */
  role: 'command' | 'interpreted' | 'argument';
  /** Of the interpreter that it is handed to. */
  language?: Language;
  /** The line tests whether it exists, and so means it to be optional. */
  isOptional: boolean;
  /** The values in its path that stand outside quotes. */
  unquoted: string[];
}

/** A line for a shell, or the words of a command that is started without one. */
export type CommandLine = string | string[];

export function findScripts(line: CommandLine, variables: Variables): Script[] {
  const commands: Expanded[][] =
    typeof line === 'string'
      ? commandsRun(line).map((words) => unwrapped(words).map((word) => expand(word, variables)))
      : simpleCommands(line.map(shellQuoted).join(' ')).map((words) =>
          unwrapped(words).map((word) => expand(word, variables)),
        );
  const tested = typeof line === 'string' ? testedFiles(line) : [];
  let [folder, inFolder] = [variables('PWD'), [] as string[]];
  return commands.flatMap((words) => {
    const texts = words.map(({ text }) => text);
    if (texts[0] === 'cd') [folder, inFolder] = [resolved(folder, texts[1]), words[1]?.unquoted ?? []];
    const started = startedBy(texts);
    return words.flatMap(({ text = '', unquoted: values }, index): Script[] => {
      const own = started.find((each) => each.index === index);
      const path = resolved(folder, text);
      if (path === undefined || !(own ?? (index > 0 && isScriptName(text)))) return [];
      const isOptional = tested.some((file) => file.includes(posix.basename(path)));
      const { role = 'argument', language } = own ?? {};
      return [
        {
          path,
          role,
          language,
          isOptional,
          unquoted: posix.isAbsolute(text) ? values : [...values, ...inFolder],
        },
      ];
    });
  });
}

/** The program that a line starts first, as it is written. */
export function firstProgram(line: string): string | undefined {
  return unwrapped(simpleCommands(line)[0] ?? []).map(unquoted)[0];
}

/** The hook name that a script answers to. */
export function scriptName(path: string): string {
  return posix.parse(path).name;
}

type Started = Pick<Script, 'role' | 'language'> & { index: number };

function startedBy(texts: (string | undefined)[], at = 0): Started[] {
  const program = texts[at] ?? '';
  const { language, launcher } = launcherOf(program) ?? {};
  if (!launcher || texts.length === at + 1)
    return at === 0 && program.includes('/') ? [{ index: 0, role: 'command' }] : [];
  const index = operandOf(launcher, texts, at);
  const text = texts[index] ?? '';
  if (launcher.startsPrograms && !isScriptName(text)) return index < 0 ? [] : startedBy(texts, index);
  return /[./]/.test(text) ? [{ index, role: 'interpreted', language }] : [];
}

// The index of the word that names what to run, or -1.
function operandOf(
  { valued, inline, scriptOption, subcommands }: Launcher,
  texts: (string | undefined)[],
  at: number,
): number {
  for (let index = at + 1; index < texts.length; index++) {
    const text = texts[index] ?? '';
    if (scriptOption?.test(text)) return index + 1;
    if (inline?.test(text) || text === '-') return -1;
    if (valued?.test(text)) index++;
    else if (!scriptOption && !/^[-+]/.test(text) && !subcommands?.test(text)) return index;
  }
  return -1;
}

function isScriptName(text: string): boolean {
  return languageOfName(text) !== undefined && /^[^\s*-][^\s*]*$/.test(text);
}

function resolved(folder: string | undefined, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  return posix.isAbsolute(path) ? posix.resolve(path) : folder && posix.resolve(folder, path);
}
