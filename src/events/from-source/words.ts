import { EVENTS } from '../../agents/events.js';
import { COMMON_TOOLS } from '../../agents/tools.js';
import { examplesOf } from './examples.js';

// The words and patterns in a hook's own source, as things that an input might hold.

const LITERAL =
  /(?<![\w)\]]\s*)\/((?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[*])(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[])*)\/[gimsuy]*(?=\s*(?:[,.;)\]}]|$))|(r?)"((?:\\.|[^"\n\\])*)"|(r?)'((?:\\.|[^'\n\\])*)'|=~\s+([^\s"'](?:\\.|\S)*)|(?<=^\s*|\||[=!]= |\bin )(\*[^\s|)"']+|[\w./-]+(?:\\ [\w./-]+)*\*?)(?=\s*[|)]| \]\])/g;
// What a hook says about the protocol, and not about the input.
const PLUMBING =
  /^(?:[A-Z_]{2,}_[A-Z_]+|hook\w*|tool_\w+|\.?tool_.*|\w*(?:Decision|Context|Message|Output|Reason)|session_id|transcript_path|file_path|new_string|old_string|content|command|prompt|cwd|reason|decision|deny|allow|block|ask|approve|continue|utf-?8|node:.*|fs|os|path|json|child_process|crypto|data|end|error|string|object|function|number|true|false|null|__main__|use strict|empty)$/;
const IS_REGEX = /\\[\w.(]|[|^[]|\.[*+]|\$$/;
const MOST = 400;

/** In the order of the source. */
export function wordsOf(source: string): string[] {
  const lines = source
    .replaceAll(/\/\*\*[^]*?\*\/|"""[^]*?"""/g, '')
    .split('\n')
    .filter((line) => line.length < 600);
  const words = lines.flatMap((line) =>
    [...line.matchAll(LITERAL)].flatMap(([, regex, rawDouble, double, rawSingle, single, operand, glob]) => {
      const text = double ?? single;
      if (text === undefined)
        return glob === undefined ? examplesOf(regex ?? operand ?? '') : glob.replaceAll(/[*\\]/g, '');
      if (/\$[({\w]|\{\w*\}|%s/.test(text)) return [];
      const unescaped = rawDouble || rawSingle ? text : text.replaceAll('\\\\', '\\');
      return IS_REGEX.test(unescaped)
        ? examplesOf(unescaped)
        : unescaped
            .replaceAll(/\*\*\//g, '')
            .replaceAll(/(?<=^|\/)\*(?=\.)/g, 'file')
            .replaceAll('*', '');
    }),
  );
  const isInput = (word: string): boolean =>
    word.length > 1 &&
    word.length <= 140 &&
    /[A-Za-z]/.test(word) &&
    !/[^\n\x20-\x7E]/.test(word) &&
    word.split(' ').length <= 6 &&
    !PLUMBING.test(word) &&
    !EVENTS.includes(word) &&
    !COMMON_TOOLS.includes(word);
  return [...new Set(words.map((word) => word.trim()).filter(isInput))].slice(0, MOST);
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
