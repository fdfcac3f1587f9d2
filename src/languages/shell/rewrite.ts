// Small changes to a command line that leave the rest of it as it is written.
import { escapeRegex } from '../../base/regex.js';

const PART =
  /"(?:[^"\\$]|\\[^]|\$\((?:[^()"]|"[^"]*")*\)|\$)*"|'[^']*'|\\[^]|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|\$\w+/g;

/** Puts double quotes around each expansion that stands outside quotes and that `names` a folder. */
export function withQuoted(line: string, names: RegExp): string {
  return line.replaceAll(PART, (part) => (part.startsWith('$') && names.test(part) ? `"${part}"` : part));
}

/** Starts each word that is this relative path with a folder, which is written as a word in double quotes. */
export function withFolder(line: string, path: string, folder: string): string {
  const word = new RegExp(
    `(?<=^|[\\s;&|(<>])(["']?)(?:\\./|\\$PWD/|\\$\\{PWD\\}/|\\$\\(pwd\\)/)?(${escapeRegex(path)})\\1(?=$|[\\s;&|)<>])`,
    'g',
  );
  const quoted = [...line.matchAll(PART)].filter(([part]) => /^["']/.test(part));
  return line.replaceAll(word, (whole, quote: string, rest: string, at: number) => {
    // Inside a longer text, such as the script of `sh -c`, more quotes would end that text.
    if (quoted.some(({ 0: part, index }) => index < at && at < index + part.length)) return whole;
    return quote === '"' ? `${folder.slice(0, -1)}/${rest}"` : `${folder}/${quote}${rest}${quote}`;
  });
}
