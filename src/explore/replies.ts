// What a hook said and wrote, in a form that is equal for two plays in which it only repeats different inputs.
import { isFields, stringsIn, tryJson, without } from '../base/fields.js';
import type { Replied } from '../play/result.js';
import { isOwnLine, type Deed } from './deeds.js';

export interface Reply {
  /** The deed, and each file that it wrote. */
  facts: string[];
  /** The words of each line that it said. */
  lines: string[][];
  /** The words of its input. */
  given: Set<string>;
}

export const NO_REPLY: Reply = { facts: [], lines: [], given: new Set() };

const MOST_SAID = 8000;

/** A word that `isOwn` denies came from a file or the clock. */
export function replyOf(
  call: Replied,
  deed: Deed,
  written: string[],
  isOwn: (word: string) => boolean,
): Reply {
  const json = tryJson(call.stdout);
  const said =
    call.outcome?.modelSees.join('\n') ||
    `${isFields(json) ? stringsIn(json).join('\n') : call.stdout}\n${call.stderr}`;
  const lines = [...new Set(said.slice(0, MOST_SAID).split('\n'))]
    .filter(isOwnLine)
    .map((line) => wordsIn(line).filter(isOwn));
  return {
    facts: [deed, ...written.map((path) => `wrote ${path}`)],
    lines: lines.filter(({ length }) => length > 0),
    given: new Set(
      stringsIn(without(call.input ?? {}, ['transcript_path']))
        .flatMap(wordsIn)
        .map((word) => word.toLowerCase()),
    ),
  };
}

export function isSameReply(a: Reply, b: Reply): boolean {
  return isAllIn([a], b) && isAllIn([b], a);
}

/** Whether each part of a reply is in one of these others with the same deed. */
export function isAllIn(others: Reply[], { facts, lines, given }: Reply): boolean {
  const alike = others.filter((other) => other.facts[0] === facts[0]);
  const has = (other: Reply, line: string[]): boolean => {
    const bare = (words: string[]): string =>
      words.filter((word) => ![given, other.given].some((set) => set.has(word.toLowerCase()))).join();
    const wanted = bare(line);
    return wanted === '' || other.lines.some((each) => bare(each) === wanted);
  };
  return (
    facts.every((fact) => alike.some((other) => other.facts.includes(fact))) &&
    lines.every((line) => alike.some((other) => has(other, line)))
  );
}

function wordsIn(text: string): string[] {
  return text.match(/\p{L}{2,}/gu) ?? [];
}
