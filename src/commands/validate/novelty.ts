// Tells code that a change brings in, or takes away, from code that it only moves or lays out anew.
import { escapeRegex } from '../../base/regex.js';
import type { CodeFile } from '../../coverage/code.js';
import { lineAt } from '../../languages/edits.js';
import type { Span } from '../../languages/language.js';
import { otherThan, withoutComments, type Revision, type Side } from './revision.js';

/** With `lead`, so many characters before the stretch count as a part of it. */
export type IsNew = (file: CodeFile, span: Span, lead?: number) => boolean;

/** Code without its comments, layout and quoting. */
export function plainCode(text: string): string {
  return withoutComments(text).replaceAll(/[\s"'`;,\\{}()]|\b(?:then|do|const|let|var|local)\b/g, '');
}

/** Gives a test of whether only this side has a stretch of its code. */
export function newOn(revision: Revision, side: Side): IsNew {
  const other = plainCode(revision[otherThan(side)].text);
  // `> 50` is the start of `> 500`.
  const isInOther = (plain: string): boolean =>
    /\d$/.test(plain)
      ? new RegExp(`${escapeRegex(plain.slice(-1000))}(?!\\d)`).test(other)
      : other.includes(plain);
  const edits = revision.edits.filter((each) => each.side === side);
  // A limit may be edited where it is defined, far from its test.
  const limits = edits.flatMap(({ text }) =>
    isInOther(plainCode(text)) ? [] : (/(\w+)["']? *[=:] *\d[\d_* ]*\W*$/.exec(text)?.[1] ?? []),
  );
  return ({ via, source }, { start, end }, lead = 0) => {
    const text = source.slice(start, end);
    if (lead === 0 && text.match(/\w+/g)?.some((name) => limits.includes(name))) return true;
    const [first, last] = [lineAt(source, start) - Math.sign(lead), lineAt(source, end)];
    if (!edits.some(({ file, line }) => file === via && first <= line && line <= last)) return false;
    const before = lead > 0 ? plainCode(source.slice(0, start)).slice(-lead) : '';
    return !isInOther(before + plainCode(text));
  };
}
