import { lookUp } from '../../base/fields.js';

// Texts that a regex or a glob would match, in any of the dialects that hooks use. Nothing is compiled or run.

const TOKEN =
  /\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\((?:\?(?:P?<\w+>|<?[=!]|[a-z]*:?))?|\{\d+,?\d*\}|[^]/g;
// These stand for any character, for any text, and for the edge of a word, until their neighbours are known.
const [ANY, GAP, EDGE] = ['\uE000', '\uE001', '\uE002'];
const ESCAPES: Record<string, string> = {
  s: ' ',
  S: 'x',
  w: 'x',
  W: ' ',
  d: '1',
  D: 'x',
  n: '\n',
  t: ' ',
  r: '',
  b: EDGE,
  B: '',
  A: '',
  Z: '',
  z: '',
  '<': '',
  '>': '',
};
const CLASSES: Record<string, string> = {
  space: ' ',
  blank: ' ',
  digit: '1',
  xdigit: '1',
  upper: 'X',
  punct: '.',
};
const MOST_CHOICES = 24;
const MOST_OF_A_WAY = 2;

/** Gives the index of the way in which to go on, where a regex leaves `count` of them open. The first is the plainest. */
type Choose = (count: number) => number;

/** One example for each of its alternatives. */
export function examplesOf(regex: string, choose: Choose = () => 0): string[] {
  const examples = Array.from({ length: MOST_CHOICES }, (_, choice) =>
    alternatives(regex.match(TOKEN) ?? [], choice, choose),
  );
  return [...new Set(examples.map((text) => text.replaceAll(GAP, '').replaceAll(EDGE, '')))];
}

/** Those, and then examples that each go another way at one place: with an optional part, a repeat, or another member of a class. */
export function allExamplesOf(regex: string): string[] {
  const counts: number[] = [];
  alternatives(regex.match(TOKEN) ?? [], 0, (count) => {
    counts.push(count);
    return 0;
  });
  const plain = examplesOf(regex);
  const others = counts.flatMap((count, place) =>
    Array.from({ length: count - 1 }, (_, way) => {
      let at = 0;
      const examples = examplesOf(regex, () => (at++ % counts.length === place ? way + 1 : 0));
      return examples.filter((text) => !plain.includes(text)).slice(0, MOST_OF_A_WAY);
    }).flat(),
  );
  return [...new Set([...plain, ...others])];
}

// Takes tokens up to the end of the group.
function alternatives(tokens: string[], choice: number, choose: Choose): string {
  const branches: string[][] = [[]];
  let isClass = false;
  for (let token = tokens.shift(); token !== undefined && token !== ')'; token = tokens.shift()) {
    const pieces = branches.at(-1) ?? [];
    if (token === '|') branches.push([]);
    else if (token.startsWith('(')) {
      const inner = alternatives(tokens, choice, choose);
      pieces.push(/[=!]$/.test(token) ? '' : inner);
    } else if (/^(?:[*+?]|\{\d.*)$/.test(token) && pieces.length > 0) {
      const last = pieces.pop() ?? '';
      const more = choose(/^\{\d+\}$/.test(token) ? 1 : 2);
      const least = more + (token === '+' ? 1 : Math.min(Number(/\d+/.exec(token)?.[0] ?? 0), 100));
      // A gap between two words needs something in it, and scanners take xxx for a placeholder.
      pieces.push(
        last === ANY
          ? more > 0
            ? ' more words '
            : token === '+'
              ? ANY
              : GAP
          : (last === 'x' && isClass && least > 2 ? 'k' : last).repeat(least),
      );
      if (tokens[0] === '?') tokens.shift();
    } else {
      const members = [pieceOf(token), ...membersOf(token)];
      pieces.push(members[choose(members.length)] ?? '');
    }
    isClass = /^(?:\[\^|\\[wSD])/.test(token) && !/k|a-z/.test(token);
  }
  const text = (branches[choice % branches.length] ?? []).join('');
  return text
    .replaceAll(/\uE002[\uE000\uE001]+|[\uE000\uE001]+\uE002/g, ' ')
    .replaceAll(ANY, 'x')
    .replaceAll(/(?<=\w)\uE001+(?=[\w|>.-])/g, ' ');
}

// What else a class takes: each single character, and the end of each range.
function membersOf(token: string): string[] {
  if (token === '\\s' || token.includes(':space:')) return token.startsWith('[^') ? [] : ['\t'];
  const members = /^\[[^^]/.test(token) ? token.slice(1, -1).match(/\[:\w+:\]|\\.|.-.|./g) : [];
  return (members ?? []).map((each) =>
    each.startsWith('[:') ? pieceOf(`[${each}]`) : each.startsWith('\\') ? pieceOf(each) : each.slice(-1),
  );
}

function pieceOf(token: string): string {
  if (token.startsWith('\\')) return lookUp(ESCAPES, token.slice(1)) ?? token.slice(1);
  if (token.length === 1) return token === '.' ? ANY : /[$^*]/.test(token) ? '' : token;
  if (token.startsWith('[^'))
    return /\\s|:space:| /.test(token) || !/\\w|a-z|:al/.test(token)
      ? /\\s|:space:| /.test(token)
        ? 'x'
        : ANY
      : ' ';
  const named = /^\[\[:(\w+):/.exec(token)?.[1];
  if (named !== undefined) return lookUp(CLASSES, named) ?? 'x';
  return token[1] === '\\' ? pieceOf(token.slice(1, 3)) : (token[1] ?? '');
}
