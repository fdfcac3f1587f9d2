import type { Edit } from './language.js';

// The start of a special group, an escape, a bracket expression, or one character.
const TOKEN = /\(\?(?:[a-z]*:|<?[=!]|P?<\w+>)|\\[^]|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|[^]/g;

/** An edit for each alternative of a regex that starts at `offset`, which takes it out with its bar. A `basic` one writes `\|`. */
export function droppedAlternatives(
  regex: string,
  offset: number,
  { groupsOnly = false, basic = false } = {},
): Edit[] {
  const escape = basic ? '\\' : '';
  const width = escape.length + 1;
  const edits: Edit[] = [];
  const close = (bounds: number[]): void => {
    for (let index = 1; bounds.length > 2 && index < bounds.length; index++) {
      const [left = 0, right = 0] = [bounds[index - 1], bounds[index]];
      const shift = index === 1 ? width : 0;
      edits.push({ start: offset + left + shift, end: offset + right + shift, text: '' });
    }
  };
  // For each open group: where it opens, and each bar so far.
  const top = [(/^\(\?[a-z]+\)/.exec(regex)?.[0].length ?? 0) - width];
  const open = [top];
  for (const { 0: token, index } of regex.matchAll(TOKEN)) {
    if (token.startsWith(`${escape}(`)) open.push([index + token.length - width]);
    else if (token === `${escape}|`) open.at(-1)?.push(index);
    else if (token === `${escape})` && open.length > 1) close([...(open.pop() ?? []), index]);
  }
  if (!groupsOnly) close([...top, regex.length]);
  return edits;
}
