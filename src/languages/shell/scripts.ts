// Which script files a hook's command line names.
import { posix } from 'node:path';
import { simpleCommands, unwrapped, type Word } from './command-line.js';

export interface Script {
  /** Absolute, with the variables filled in. */
  path: string;
  /** It is the command itself, is handed to an interpreter, or is some other argument. */
  role: 'command' | 'interpreted' | 'argument';
  /** Its path would split into words, or be cut, if the folder's name held a space. */
  splits: boolean;
}

export interface CommandLine {
  command: string;
  args?: string[];
}

const INTERPRETER = /^(?:(?:ba|da|z)?sh|node|python[\d.]*|ruby|perl|php|bun|deno|tsx|source|\.)$/;
const RUNNER = /^(?:uv|uvx|npx|bunx|pnpm|poetry|pipenv|go)$/;
const SCRIPT_NAME = /\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|php|go|lua|jq|awk)$/;
const VARIABLE = /\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+)/g;
const FOLDER_VARIABLE = /\$\{?(?:CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|PWD)\b/;

/** A hook starts in the project's top folder, so these commands name that even where a case has no git repository. */
export function withoutRootLookups(command: string): string {
  return command.replaceAll(
    /\$\((?:git rev-parse --show-toplevel|pwd)(?: 2>\/dev\/null)?(?: \|\| (?:pwd|echo \.))?\)/g,
    '${PWD}',
  );
}

/** Without a shell, the agent itself fills in `${CLAUDE_…}`, and nothing else. */
export function withoutShell(
  { command, args = [] }: CommandLine,
  variables: Record<string, string>,
): string[] {
  return [command, ...args].map((word) =>
    word.replaceAll(/\$\{(CLAUDE_\w+)\}/g, (whole, name: string) => variables[name] ?? whole),
  );
}

/** `variables` must hold PWD and HOME. */
export function findScripts(line: CommandLine, variables: Record<string, string>): Script[] {
  const expand = (text: string): string =>
    text
      .replace(/^~(?=\/)/, '$HOME')
      .replaceAll(VARIABLE, (whole, braced?: string, fallback?: string, bare?: string) => {
        const name = braced ?? bare ?? '';
        return (
          variables[name] ??
          (fallback === undefined ? (name.startsWith('CLAUDE_') ? '' : whole) : expand(fallback))
        );
      });
  const commands = line.args
    ? [withoutShell(line, variables).map((text) => ({ text, unquoted: '' }))]
    : commandsOf(withoutRootLookups(line.command));

  let folder = variables.PWD ?? '/';
  return commands.map(unwrapped).flatMap((words) => {
    const texts = words.map(({ text }) => (line.args ? text : expand(text)));
    const [first = '', second = ''] = texts;
    if (first === 'cd') folder = posix.resolve(folder, second);
    const program = posix.basename(first);
    const operand = texts.findIndex((text, index) => index > 0 && !text.startsWith('-') && text !== 'run');
    const hasInlineCode = texts.slice(1, operand).some((text) => /^-\w*[cemp]$/.test(text));
    return texts.flatMap((text, index): Script[] => {
      let role: Script['role'] | undefined;
      if (index === 0)
        role = text.includes('/') && !(INTERPRETER.test(program) && texts.length > 1) ? 'command' : undefined;
      else if (INTERPRETER.test(program) && index === operand)
        role = hasInlineCode ? undefined : 'interpreted';
      else if (SCRIPT_NAME.test(text) && /^[^\s*-][^\s*]*$/.test(text))
        role = RUNNER.test(program) && index === operand ? 'interpreted' : 'argument';
      if (role === 'interpreted' && !/[./]/.test(text)) role = undefined;
      // A path that depends on another variable cannot be known here.
      if (!role || (!line.args && text.includes('$'))) return [];
      return [
        {
          path: posix.resolve(folder, text),
          role,
          splits: FOLDER_VARIABLE.test(words[index]?.unquoted ?? ''),
        },
      ];
    });
  });
}

// `sh -c '…'` holds a command line of its own.
function commandsOf(line: string): Word[][] {
  return simpleCommands(line).flatMap((words) => {
    const [shell, flag, inner] = words.map(({ text }) => text);
    return /(?:^|\/)(?:ba|z)?sh$/.test(shell ?? '') && /^-\w*c$/.test(flag ?? '') && inner
      ? commandsOf(inner)
      : [words];
  });
}

/** The hook name that a script answers to. */
export function scriptName(path: string): string {
  return posix.parse(path).name;
}
