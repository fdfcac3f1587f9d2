/** Replaces the text from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

// An escape, a bracket expression, or one character.
const TOKEN = /\\[^]|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|[^]/g;

/** An edit for each alternative of an extended regex that starts at `offset`, which takes it out with its bar. */
export function droppedAlternatives(regex: string, offset: number, groupsOnly: boolean): Edit[] {
  // With a space on both sides, or doubled, a bar is a pipe or an "or" of another language.
  if (/ \| |\|\|/.test(regex)) return [];
  const edits: Edit[] = [];
  const close = (bounds: number[]): void => {
    for (let index = 1; bounds.length > 2 && index < bounds.length; index++) {
      const [left = 0, right = 0] = [bounds[index - 1], bounds[index]];
      const shift = index === 1 ? 1 : 0;
      edits.push({ start: offset + left + shift, end: offset + right + shift, text: '' });
    }
  };
  // For each open group: where it opens, and each bar so far.
  const top = [-1];
  const open = [top];
  for (const { 0: token, index } of regex.matchAll(TOKEN)) {
    if (token === '(') open.push([index]);
    else if (token === '|') open.at(-1)?.push(index);
    else if (token === ')' && open.length > 1) close([...(open.pop() ?? []), index]);
  }
  if (!groupsOnly) close([...top, regex.length]);
  return edits;
}
