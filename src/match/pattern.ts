import { UserError } from '../base/user-error.js';
import { compileRegex } from './regex.js';

/** A compiled `~regex`, or exact text. */
export interface Pattern {
  kind: 'regex' | 'exact';
  /** The regex without its `~`, or the text without its trailing newlines. */
  source: string;
  test(text: Buffer | string): Promise<boolean>;
}

/** Rejects with a user error if the pattern is an invalid regex. */
export async function compilePattern(pattern: string): Promise<Pattern> {
  if (pattern.startsWith('~')) {
    const source = pattern.slice(1);
    const matches = await compileRegex(source);
    return { kind: 'regex', source, test: (text) => matches(Buffer.from(text)) };
  }
  const wanted = withoutTrailingNewlines(Buffer.from(pattern));
  return {
    kind: 'exact',
    source: wanted.toString(),
    test: async (text) => withoutTrailingNewlines(Buffer.from(text)).equals(wanted),
  };
}

export function withoutTrailingNewlines(text: Buffer): Buffer {
  return text.subarray(0, text.findLastIndex((byte) => byte !== 0x0a) + 1);
}

const FOREIGN_SYNTAX: [RegExp, string][] = [
  [/^\\[dD]$/, 'write [0-9] or [^0-9]'],
  [/^\\[nr]$/, 'it matches one line at a time'],
  [/^\\[txu]$/, 'write the character itself, as a JSON escape'],
  [/^\\[pP]$/, 'write a class such as [[:alpha:]]'],
  [/^\\[AzZ]$/, 'write ^ or $'],
  [/^\(\?[a-z]/, 'spell out both cases, as in [Oo][Kk]'],
  [/^\(\?:/, 'write a plain group'],
  [/^\(\?/, 'there is no look-around'],
  [/^\[.*\\[dwsn]/, 'a backslash is literal in brackets: write a class such as [[:space:]]'],
];

/** Names the first piece of Perl or JavaScript syntax in a regex, which grep reads as something else. */
export function foreignSyntaxHint({ kind, source }: Pattern): string | undefined {
  if (kind !== 'regex') return undefined;
  for (const [token] of source.matchAll(/\\.|\(\?(?:[a-z]+\)|<?[:=!])|\[[^\]]+\]/gs)) {
    const advice = FOREIGN_SYNTAX.find(([syntax]) => syntax.test(token))?.[1];
    if (advice) return `grep -E lacks ${token}; ${advice}.`;
  }
  return undefined;
}

// A regex that grep misreads matches nothing, which here would pass for good.
export async function compileForbidden(source: string): Promise<Pattern> {
  const pattern = await compilePattern(source);
  const hint = foreignSyntaxHint(pattern);
  if (hint) throw new UserError(`this regex would never match what it seems to: ${hint}`);
  return pattern;
}
