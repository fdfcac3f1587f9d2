// Cuts a real event down to what its verdict needs. What a hook never read is then not stored, whatever it looks like.
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, isFields, merged, type Fields } from '../../base/fields.js';
import { shrink } from '../../base/shrink.js';
import { PLACES } from '../../sandbox/spec.js';

type Holds<Value> = (value: Value) => Promise<boolean>;

interface Leaf {
  path: (string | number)[];
  value: unknown;
}

// Calls of the hook for each field's words, and for tidying what is left of it.
const TRIES = { words: 200, tidying: 24 };
const WORD = new RegExp(`${PLACES.project}\\b|${PLACES.home}\\b|[\\p{L}\\p{M}\\p{N}]+`, 'gu');

/** `plain` is a made-up event of the same kind, which fills in what is dropped. Undefined if the hook needs too much of the event. */
export async function leastOf(
  input: Fields,
  plain: Fields,
  holds: Holds<Fields>,
): Promise<Fields | undefined> {
  const eventOf = (leaves: Leaf[]): Fields => merged(plain, fieldsOf(assembled(leaves)));
  const own = leavesOf(input, plain, []);
  if (!(await holds(eventOf(own)))) return undefined;
  const needed = await shrink(own, (leaves) => holds(eventOf(leaves)), TRIES.words);
  if (!needed.isLeast) return undefined;
  for (const leaf of needed.items) {
    if (typeof leaf.value !== 'string') continue;
    const withText = (value: string): Fields =>
      eventOf(needed.items.map((other) => (other === leaf ? { ...leaf, value } : other)));
    leaf.value = await leastText(leaf.value, (text) => holds(withText(text)));
    if (leaf.value === undefined) return undefined;
  }
  return eventOf(needed.items);
}

// The values that differ from the plain event's.
function leavesOf(value: unknown, plain: unknown, path: Leaf['path']): Leaf[] {
  if (isDeepStrictEqual(value, plain)) return [];
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(fieldsOf(value));
  if (entries.length === 0) return [{ path, value }];
  return entries.flatMap(([key, item]) =>
    leavesOf(item, isFields(plain) ? plain[key] : undefined, [...path, key]),
  );
}

function assembled(leaves: Leaf[]): unknown {
  const [first] = leaves;
  if (first?.path.length === 0) return first.value;
  const entries = [...new Set(leaves.map(({ path }) => path[0]))].map((key) => [
    key,
    assembled(leaves.flatMap(({ path: [head, ...path], value }) => (head === key ? { path, value } : []))),
  ]);
  return typeof first?.path[0] === 'number' ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

async function leastText(text: string, holds: Holds<string>): Promise<string | undefined> {
  // Words are blanked before any is dropped, so that a rule about a length or a shape still applies.
  const words = [...text.matchAll(WORD)].filter(([word]) => !word.startsWith('/')).map(({ index }) => index);
  const keeping = (kept: number[]): string => {
    const isKept = new Set(kept);
    return text.replaceAll(WORD, (word, at: number) =>
      word.startsWith('/') || isKept.has(at) ? word : blank(word),
    );
  };
  const needed = await shrink(words, (kept) => holds(keeping(kept)), TRIES.words);
  if (!needed.isLeast) return undefined;

  let least = keeping(needed.items);
  for (const separator of ['\n', ' ']) {
    const isWhole = (parts: string[]): boolean =>
      parts.length > 0 &&
      ['"', "'"].every((mark) => parts.join('').split(mark).length % 2 === least.split(mark).length % 2);
    const parts = await shrink(
      least.split(separator),
      async (some) => isWhole(some) && holds(some.join(separator)),
      TRIES.tidying,
    );
    least = parts.items.join(separator);
  }
  const short = least.replaceAll(WORD, (word) => (word === blank(word) ? 'x' : word));
  return short !== least && (await holds(short)) ? short : least;
}

function blank(word: string): string {
  return word.replaceAll(/./gu, (each) => (/\p{N}/u.test(each) ? '0' : /\p{Lu}/u.test(each) ? 'X' : 'x'));
}
