/** A JavaScript regex that gives grep's answer for one line of valid UTF-8 without NUL. */
export interface Translation {
  regex: RegExp;
  /** Classes and word boundaries follow the C library's Unicode tables, so they are known only for ASCII text. */
  asciiOnly: boolean;
  /** Matching takes at most about the text's length to this power in steps. */
  degree: number;
}

const CLASSES = new Map([
  ['alpha', 'A-Za-z'],
  ['digit', '0-9'],
  ['alnum', '0-9A-Za-z'],
  ['upper', 'A-Z'],
  ['lower', 'a-z'],
  ['xdigit', '0-9A-Fa-f'],
  ['space', ' \\t-\\r'],
  ['blank', ' \\t'],
]);

const TOKEN = /\[\^?\]?(?:\[:[a-z]+:\]|[^\]])*\]|\{\d{1,2}(?:,\d{0,2})?\}|\\?./gsu;
const BRACKET_ITEM = /\[:([a-z]+):\]|([^-])-([^-])|./gsu;
const PLAIN_RANGE = /^(?:[a-z]-[a-z]|[A-Z]-[A-Z]|\d-\d)$/;
const LONGEST_PATTERN = 1000;

/**
 * Translates the part of POSIX extended regexes on which grep and JavaScript are known to agree.
 * Anything else, invalid patterns included, gives undefined and is left to grep itself.
 */
export function translate(pattern: string): Translation | undefined {
  if (pattern.length > LONGEST_PATTERN || /[\n\0\p{Surrogate}]/u.test(pattern)) return undefined;
  let source = '';
  let previous = '';
  for (const [token] of pattern.matchAll(TOKEN)) {
    const piece = translateToken(token, previous);
    if (piece === undefined) return undefined;
    source += piece;
    previous = token;
  }
  // grep's own matchers disagree about a repeated group that holds an anchor.
  if (/\)[*+?{]/.test(source) && /\([^]*(?:[$^]|\\b)[^]*\)/.test(source.replaceAll('[^', '[')))
    return undefined;
  try {
    return {
      regex: new RegExp(source, 'su'),
      asciiOnly: /\[:|\\[wWsSb]/.test(pattern),
      degree: degreeOf(source),
    };
  } catch {
    return undefined;
  }
}

function degreeOf(source: string): number {
  const count = (pattern: RegExp): number =>
    source.replaceAll(/\\u\{\w+\}/g, 'x').match(pattern)?.length ?? 0;
  return count(/\)[*+{]/g) > 0 || count(/\(/g) > 2 ? Infinity : 1 + count(/[*+?{]/g);
}

function translateToken(token: string, previous: string): string | undefined {
  if (isRepeat(token)) {
    // A repeat of a repeat, of an anchor or of nothing means different things in the two dialects.
    const repeatable = !isRepeat(previous) && !['', '(', '|', '^', '$', '\\b'].includes(previous);
    return repeatable ? token : undefined;
  }
  if (['.', '(', ')', '|', '^', '$', '\\w', '\\W', '\\s', '\\S', '\\b'].includes(token)) return token;
  if (['[', '{', '\\'].includes(token)) return undefined;
  if (token.startsWith('[')) return translateBracket(token.slice(1, -1));
  if (token.startsWith('\\'))
    return /[.*+?^${}()|[\]\\/"-]/.test(token.slice(1)) ? literal(token.slice(1)) : undefined;
  return literal(token);
}

function isRepeat(token: string): boolean {
  return /^(?:[*+?]|\{\d.*\})$/.test(token);
}

function translateBracket(inside: string): string | undefined {
  const negated = inside.startsWith('^');
  const body = negated ? inside.slice(1) : inside;
  if (body === '' || body.startsWith(':')) return undefined;
  let source = '';
  for (const { 0: item, 1: className, 2: from, 3: to, index } of body.matchAll(BRACKET_ITEM)) {
    let piece: string | undefined;
    if (className !== undefined) piece = CLASSES.get(className);
    else if (from !== undefined && to !== undefined) piece = PLAIN_RANGE.test(item) ? item : undefined;
    else if (item === '-') piece = index > 0 && index === body.length - 1 ? literal(item) : undefined;
    else if (item !== '[') piece = literal(item);
    if (piece === undefined) return undefined;
    source += piece;
  }
  return `[${negated ? '^' : ''}${source}]`;
}

function literal(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}
