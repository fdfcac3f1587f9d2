import { capped, quoted } from '../base/quoting.js';
import type { Failure } from './failure.js';
import { foreignSyntaxHint, withoutTrailingNewlines, type Pattern } from './pattern.js';

const CONTEXT_CHARACTERS = 1000;

/** Fails unless the text matches the pattern. */
export async function matchText(check: string, pattern: Pattern, text: Buffer): Promise<Failure[]> {
  if (await pattern.test(text)) return [];
  const actual = withoutTrailingNewlines(text).toString();
  const message = `expected to ${describe(pattern)}, was ${quoted(actual)}`;
  if (pattern.kind === 'exact')
    return [{ check, message, ...fromFirstDifference(pattern.source, actual), exact: true }];
  const hint = foreignSyntaxHint(pattern);
  return [{ check, message, expected: `~${pattern.source}`, actual: capped(actual), ...(hint && { hint }) }];
}

/** Fails if the text matches the pattern. */
export async function rejectText(check: string, pattern: Pattern, text: Buffer): Promise<Failure[]> {
  if (!(await pattern.test(text))) return [];
  const actual = withoutTrailingNewlines(text).toString();
  const expected = `${pattern.kind === 'regex' ? '~' : ''}${pattern.source}`;
  return [
    {
      check,
      message: `expected not to ${describe(pattern)}, was ${quoted(actual)}`,
      expected,
      actual: capped(actual),
    },
  ];
}

function describe({ kind, source }: Pattern): string {
  return kind === 'regex' ? `match /${source}/` : `be ${quoted(source)}`;
}

// Long texts are stored cut, and the cut must keep the place where they differ.
function fromFirstDifference(expected: string, actual: string): { expected: string; actual: string } {
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  const skipped = same - CONTEXT_CHARACTERS;
  const cut = (text: string): string =>
    capped(skipped > CONTEXT_CHARACTERS ? `…${text.slice(skipped).replace(/^\p{Surrogate}/u, '')}` : text);
  return { expected: cut(expected), actual: cut(actual) };
}
