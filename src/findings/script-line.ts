// Which line of a hook's code a finding is about. It is read from the text, so it costs no call.
import { basename } from 'node:path';
import { stringsIn, tryJson, type Fields } from '../base/fields.js';
import type { Location } from '../base/user-error.js';
import type { Piece } from './pieces.js';

/** What such lines look like. */
export const SIGNS = {
  reply:
    /permissionDecision|decision["']? *:|\bhook\w*Output|additionalContext|systemMessage|updatedInput|["']continue["']|\bcontinue:/,
  stop: /\bexit[ (]+2\b|exitCode = 2|\breturn 2\b|["']\\?(?:deny|block|ask)\\?["']/,
  approval: /["'](?:allow|approve)\\?["']/,
  print: /\b(?:echo|printf|print|console\.\w+|std(?:out|err)\.write|puts)\b|\bcat +<</,
  field: /tool_?(?:input|response|result|output)|file_path|\bprompt\b|_id\b/i,
  test: /\bgrep\b|=~|[=!]=|\bcase\b|^\s*\S*\*.*\)| in |\bre\.|\br["']|\.(?:test|match|includes|(?:starts|ends)[wW]ith)\(|[=([,] *\/\S.*\/|^\s*["'/]/,
} satisfies Record<string, RegExp>;

/** What is known of the call that shows a finding. */
export interface Evidence {
  stdout?: string;
  stderr?: string;
  input?: Fields;
}

interface Line extends Location {
  line: number;
  text: string;
}

const NAMED_PLACE = /([^\s"'(:]+)(?:: line |", line |: |:)(\d+)\b/g;
const LEAST_QUOTED = 8;

/** The line that an error names, if it is one of the hook's. Python names the innermost last. */
export function lineNamedIn(pieces: Piece[], text: string): Location | undefined {
  const places = [...text.matchAll(NAMED_PLACE)].flatMap(([, path = '', line]) =>
    pieces.flatMap(({ file }) =>
      file !== undefined && `/${path}`.endsWith(`/${file.replace(/^~\//, '')}`)
        ? { file, line: Number(line) }
        : [],
    ),
  );
  return text.includes('Traceback') ? places.at(-1) : places[0];
}

/**
 * Of the lines that have the first of the `signs` that any has, the one that shares most words with the message and the input, and then the one
 * nearest to where the call's text is printed. Undefined for a hook without a script.
 */
export function lineWith(
  signs: RegExp[],
  pieces: Piece[],
  message: string,
  { stdout = '', stderr = '', input }: Evidence,
): Location | undefined {
  const lines = pieces.flatMap(({ file, called }) =>
    file === undefined
      ? []
      : called
          .split('\n')
          .flatMap((text, index): Line[] =>
            /^\s*(?:#|\/\/|$)/.test(text) ? [] : [{ file, line: index + 1, text: text.slice(0, 500) }],
          ),
  );
  const sign = signs.find((each) => lines.some(({ text }) => each.test(text))) ?? /(?!)/;
  const printed = [...stringsIn(tryJson(stdout) ?? stdout), stderr].join('\n').slice(0, 2000);
  const quoted = ({ text }: Line): number =>
    Math.max(
      0,
      ...text
        .split(/["'`]|\$\{?\w+\}?|\{\w*\}|\\n|%s/)
        .map((part) => (/\w \w|: /.test(part) && printed.includes(part.trim()) ? part.length : 0)),
    );
  const [anchor] = lines
    .filter((line) => quoted(line) >= LEAST_QUOTED)
    .toSorted((a, b) => quoted(b) - quoted(a));
  const names = new Set(
    message.match(/\b[a-z]+(?:_[a-z]+)+\b|\b[A-Z][A-Z\d]*_\w+|(?<=\$)\w+|\b[a-z]+[A-Z]\w+/g),
  );
  const words = new Set(
    sign === SIGNS.test
      ? stringsIn(input?.tool_input ?? input?.prompt)
          .join(' ')
          .replace('/project/', '')
          .slice(0, 200)
          .match(/[A-Za-z]{2,}/g)
      : [],
  );
  const shared = (line: Line): number =>
    [...new Set(line.text.replaceAll(/\\[a-z]/g, ' ').match(/\w+/g))].filter(
      (word) => names.has(word) || (words.has(word) && line !== anchor),
    ).length;
  // A verdict follows its message, and a test comes before it.
  const distance = ({ file, line }: Line): number =>
    file === anchor?.file ? Math.abs(line - anchor.line + (sign === SIGNS.test ? 0.6 : -0.6)) : 10_000;
  const [best = anchor ?? lines[0]] = lines
    .filter(({ text }) => sign.test(text))
    .toSorted((a, b) => shared(b) - shared(a) || distance(a) - distance(b));
  return best && { file: best.file, line: best.line };
}

/** The sign of the lines that name one of these. */
export function naming(...names: string[]): RegExp {
  return new RegExp(
    `(?<![\\w-])(?:${names.map((name) => basename(name).replaceAll(/\W/g, '.')).join('|') || '(?!)'})(?![\\w-])`,
  );
}
