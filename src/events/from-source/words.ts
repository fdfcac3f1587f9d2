import { EVENTS } from '../../agents/events.js';
import { COMMON_TOOLS } from '../../agents/tools.js';
import { firstOfEach } from '../../base/lists.js';
import { examplesOf } from './examples.js';

// The words and patterns in a hook's own source, as things that an input might hold.

const LITERAL =
  /(?<![\w)\]]\s*)\/((?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[*])(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[])*)\/[gimsuy]*(?=\s*(?:[,.;)\]}]|$))|(r?)"((?:\\.|[^"\n\\])*)"|(r?)'((?:\\.|[^'\n\\])*)'|=~\s+([^\s"'](?:\\.|\S)*)|(?<=^\s*|\||[=!]= |\bin )(\*[^\s|)"']+|[\w./-]+(?:\\ [\w./-]+)*\*?)(?=\s*[|)]| \]\])/g;
// What a hook says about the protocol, and not about the input.
const PLUMBING =
  /^(?:[A-Z_]{2,}_[A-Z_]+|hook\w*|tool_\w+|\.?tool_.*|\w*(?:Decision|Context|Message|Output|Reason)|session_id|transcript_path|file_path|new_string|old_string|content|command|prompt|cwd|reason|decision|deny|allow|block|ask|approve|continue|utf-?8|node:.*|fs|os|path|json|child_process|crypto|data|end|error|string|object|function|number|true|false|null|__main__|use strict|empty)$/;
const IS_REGEX = /\\[\w.(]|[|^[]|\.[*+]|\$$/;
const MOST = 800;

export interface Word {
  text: string;
  line: number;
  /** The regex, glob or line of a list of which it is an example. */
  pattern?: string;
}

/** In the order of the source. In a file that `isList`, each plain line is a word too. */
export function wordsOf(source: string, { isList = false } = {}): Word[] {
  const lines = source
    .replaceAll(/\/\*\*[^]*?\*\/|"""[^]*?"""/g, (remark) => remark.replaceAll(/[^\n]/g, ''))
    .split('\n')
    .map((line) => (line.length >= 600 || /^\s*(?:#|\/\/)/.test(line) ? '' : line));
  const words = lines.flatMap((line, index) => {
    const isEntry = isList && /^[^#"'\s][^"':]*$/.test(line);
    const found = isEntry
      ? ofText(line.trim(), true).map((word) => ({ ...word, pattern: line.trim() }))
      : inLine(line);
    return found.map((word) => ({ ...word, text: word.text.trim(), line: index + 1 }));
  });
  const isInput = (word: string): boolean =>
    word.length > 1 &&
    word.length <= 140 &&
    /[A-Za-z]/.test(word) &&
    !/[^\n\x20-\x7E]/.test(word) &&
    word.split(' ').length <= 8 &&
    !PLUMBING.test(word) &&
    !EVENTS.includes(word) &&
    !COMMON_TOOLS.includes(word);
  return firstOfEach(
    words.filter(({ text }) => isInput(text)),
    ({ text }) => text,
  ).slice(0, MOST);
}

function inLine(line: string): Omit<Word, 'line'>[] {
  return [...line.matchAll(LITERAL)].flatMap(
    ([, regex, rawDouble, double, rawSingle, single, operand, glob]) => {
      const text = double ?? single;
      if (glob !== undefined)
        return { text: glob.replace(/\.\*$/, '.local').replaceAll(/[*\\]/g, ''), pattern: glob };
      if (text === undefined) return ofRegex(regex ?? operand ?? '');
      if (/\$[({\w]|\{[a-z_]*\}|%s/i.test(text)) return [];
      // In a test of a shell, a quoted text between stars is a pattern too.
      const isTested = line.includes(`"${text}"*`) || line.includes(`'${text}'*`);
      return isTested ? { text, pattern: text } : ofText(text, Boolean(rawDouble || rawSingle));
    },
  );
}

function ofText(text: string, isRaw: boolean): Omit<Word, 'line'>[] {
  const unescaped = isRaw ? text : text.replaceAll('\\\\', '\\');
  if (IS_REGEX.test(unescaped)) return ofRegex(unescaped);
  const example = unescaped
    .replaceAll(/\*\*\//g, '')
    .replaceAll(/(?<=^|\/)\*(?=\.)/g, 'file')
    .replaceAll('*', '');
  return [{ text: example, ...(example !== unescaped && { pattern: text }) }];
}

function ofRegex(pattern: string): Omit<Word, 'line'>[] {
  return examplesOf(pattern).map((text) => ({ text, pattern }));
}

/** The texts, those first of whose own words the most, and the rarest, are among a hook's. */
export function likeliest(texts: string[], words: string[]): string[] {
  const tokensOf = (text: string): string[] =>
    text
      .toLowerCase()
      .match(/[\w.-]{2,}/g)
      ?.flatMap((token) => [token, ...token.split(/(?=\.)/)]) ?? [];
  const known = new Set(words.flatMap(tokensOf));
  const fit = (text: string): number => {
    const tokens = [...new Set(tokensOf(text))];
    return (
      tokens.filter((token) => known.has(token)).length / (tokens.length + 1) +
      Number(words.some((word) => word.length > 3 && /\W/.test(word) && text.includes(word)))
    );
  };
  return texts
    .map((text) => ({ text, rank: fit(text) }))
    .toSorted((a, b) => b.rank - a.rank)
    .map(({ text }) => text);
}
