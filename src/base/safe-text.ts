import { shellQuoted } from './quoting.js';

// Control characters drive a terminal, and the bidirectional ones reorder what it shows.
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\t' };

/** One line that shows text from a hook or a case, and that neither a terminal nor a CI runner will act on. */
export function printable(text: string): string {
  return text
    .replaceAll(UNPRINTABLE, (character) => NAMED[character] ?? unicodeEscape(character))
    .replaceAll(/^(\s*):(?=:)|(#)#(?=(?:vso)?\[)/g, (match) => `${match}\\`);
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** JSON that is as safe to print. */
export function printableJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent)
    .replaceAll(UNPRINTABLE, (character) => (character === '\n' ? character : unicodeEscape(character)))
    .replaceAll(/##(?=(?:vso)?\[)/g, '#\\u0023');
}

/** One word of a shell command. */
export function shellWord(text: string): string {
  if (/^[\p{L}\p{N}_@%+:,./-]+$/u.test(text)) return text;
  if (printable(text) === text) return shellQuoted(text);
  const bytes = [...Buffer.from(text)].map((byte) =>
    /[\w ./-]/.test(String.fromCodePoint(byte))
      ? String.fromCodePoint(byte)
      : `\\x${byte.toString(16).padStart(2, '0')}`,
  );
  return `$'${bytes.join('')}'`;
}

function unicodeEscape(character: string): string {
  return `\\u${character.codePointAt(0)?.toString(16).padStart(4, '0')}`;
}
