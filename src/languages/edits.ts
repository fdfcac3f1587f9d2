import { lookUp } from '../base/fields.js';
import type { Edit, Fault, FaultKind, Span } from './language.js';

// Changes to a script's text, for any language.

const OPPOSITES: Record<string, string> = {
  deny: 'allow',
  ask: 'allow',
  allow: 'deny',
  block: 'approve',
  approve: 'block',
};
const DECISION =
  /((?:permissionDecision|decision|behavior)\\?["']?\s*:\s*\\?["'])(deny|ask|allow|block|approve)\b/g;

/** The text with edits that do not overlap. Insertions at one place keep their order. */
export function edited(source: string, edits: Edit[]): string {
  let at = 0;
  const pieces = edits
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, text }) => {
      const kept = source.slice(at, start);
      at = end;
      return kept + text;
    });
  return pieces.join('') + source.slice(at);
}

export function insertion(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** The insertions that put a stretch between two texts. */
export function between(before: string, { start, end }: Span, after: string): Edit[] {
  return [insertion(start, before), insertion(end, after)];
}

/** Whether a function of this name is likely to give true or false. */
export function isPredicate(name: string): boolean {
  return /(?:^|\.)_?(?:(?:is|has|should|can|in)(?:[A-Z_]\w*|file|dir)|test|includes|has|some|every|any|all|(?:starts|ends)with|exists\w*|(?:fn|full)?match(?:case)?|search)$/.test(
    name.replace(/(?<=starts|ends)With$/, 'with'),
  );
}

export function lineAt(source: string, offset: number): number {
  let line = 1;
  for (let at = source.indexOf('\n'); at >= 0 && at < offset; at = source.indexOf('\n', at + 1)) line++;
  return line;
}

export function ofKind(kind: FaultKind, edits: (Edit & Pick<Fault, 'from'>)[]): Fault[] {
  return edits.map((edit) => ({ ...edit, kind }));
}

/** 2 becomes 1 as well as 0, since exit 1 is the usual way for a guard to stop blocking. */
export function otherExitCodes(code: string): string[] {
  return code === '0' ? ['2'] : code === '2' ? ['0', '1'] : ['0'];
}

/** An edit for each item of a list, which takes it out with its separator. */
export function droppedItems(items: Span[]): Edit[] {
  return (items.length > 1 ? items : []).map(({ start, end }, index) => ({
    start: items[index - 1]?.end ?? start,
    end: index === 0 ? (items[1]?.start ?? end) : end,
    text: '',
  }));
}

/** The opposite of a word such as `deny`, in a script that writes decisions. */
export function oppositeOf(word: string, source: string): string | undefined {
  const opposite = lookUp(OPPOSITES, word);
  return opposite && /[dD]ecision|behavior/.test(source) ? opposite : undefined;
}

/** An edit for each decision in JSON that is written out in this stretch. */
export function flippedInJson(source: string, { start, end }: Span): Edit[] {
  return [...source.slice(start, end).matchAll(DECISION)].map(({ 1: key = '', 2: value = '', index }) => {
    const at = start + index + key.length;
    return { start: at, end: at + value.length, text: OPPOSITES[value] ?? value };
  });
}

/** The same for a string literal, which may also be the decision itself. `inner` is what stands between its quotes. */
export function flippedInString(source: string, inner: Span): Edit[] {
  const text = oppositeOf(source.slice(inner.start, inner.end), source);
  return text === undefined ? flippedInJson(source, inner) : [{ ...inner, text }];
}
