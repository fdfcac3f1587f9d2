// Just enough of the shell's syntax to see which commands a line runs, and with which words.

export interface Word {
  /** Without its quotes. Variables are left as written. */
  text: string;
  /** The part of it that stood outside any quotes. */
  unquoted: string;
}

const TOKEN = /'[^']*'|"(?:[^"\\]|\\[^])*"|\\[^]|\$\{[^}]*\}|\d*[<>]+&?|[^]/g;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const KEYWORDS = new Set(['if', 'then', 'elif', 'else', 'do', 'while', 'until', '!', '{', '}', 'fi', 'done']);
const WRAPPERS = new Set(['env', 'sudo', 'exec', 'command', 'nohup', 'time', 'timeout', 'nice', 'xargs']);

/** The simple commands of a line, also those in `$(…)`, without keywords, leading assignments and redirections. */
export function simpleCommands(line: string): Word[][] {
  const commands: Word[][] = [[]];
  const nested: Word[][] = [];
  let word: Word | undefined;
  let redirected = false;
  const endWord = (): void => {
    const words = commands.at(-1) ?? [];
    const leads = word && words.length === 0 && (ASSIGNMENT.test(word.unquoted) || KEYWORDS.has(word.text));
    if (word && !redirected && !leads) words.push(word);
    if (word) redirected = false;
    word = undefined;
  };
  for (const [token] of line
    .replaceAll('\\\n', '')
    .replaceAll(/^\s*#.*/gm, '')
    .matchAll(TOKEN)) {
    if (/^[ \t]$/.test(token)) endWord();
    else if (/^[;&|()`\n]$/.test(token)) {
      endWord();
      commands.push([]);
    } else if (/^\d*[<>]/.test(token)) {
      endWord();
      redirected = true;
    } else {
      word ??= { text: '', unquoted: '' };
      word.text += unquote(token);
      if (token.length === 1 || token.startsWith('$')) word.unquoted += token;
      if (token.startsWith('"'))
        for (const [, inner = ''] of token.matchAll(/\$\(([^)]*)\)/g)) nested.push(...simpleCommands(inner));
    }
  }
  endWord();
  return [...commands.filter((words) => words.length > 0), ...nested];
}

function unquote(token: string): string {
  if (token.length === 1 || token.startsWith('$')) return token;
  if (token.startsWith('\\')) return token.slice(1);
  const inner = token.slice(1, -1);
  return token.startsWith('"') ? inner.replaceAll(/\\(["\\$`])/g, '$1') : inner;
}

/** The command that `env`, `sudo`, `timeout 5` and the like go on to run. */
export function unwrapped(words: Word[]): Word[] {
  if (!WRAPPERS.has(words[0]?.text.replace(/^\/usr\/bin\//, '') ?? '')) return words;
  const start = words.findIndex(({ text }, index) => index > 0 && !/^(?:-|\d|[A-Za-z_]\w*=)/.test(text));
  return start < 0 ? [] : unwrapped(words.slice(start));
}
