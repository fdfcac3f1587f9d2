import { isAscii, isUtf8 } from 'node:buffer';
import { createContext, Script } from 'node:vm';
import { translate, type Translation } from './ere-subset.js';
import { grep } from './grep.js';

export type LineMatcher = (text: Buffer) => Promise<boolean>;

const NEWLINE = Buffer.from('\n');
const BACKTRACKING_LIMIT_MS = 100;
const HARMLESS_STEPS = 100_000;
const compiled = new Map<string, Promise<LineMatcher>>();

/** Compiles a POSIX extended regex that answers as `LC_ALL=C.UTF-8 grep -E` does. Rejects an invalid one. */
export function compileRegex(source: string): Promise<LineMatcher> {
  const matcher = compiled.get(source) ?? compile(source);
  compiled.set(source, matcher);
  return matcher;
}

async function compile(source: string): Promise<LineMatcher> {
  const translation = translate(source);
  if (!translation) await grep(source, NEWLINE);
  return async (text) => {
    const lines = text.at(-1) === NEWLINE[0] ? text : Buffer.concat([text, NEWLINE]);
    return (translation && matchInProcess(translation, lines)) ?? grep(source, lines);
  };
}

let timed: { script: Script; context: { task?: () => boolean } } | undefined;

// Undefined where only grep can tell, or where JavaScript's backtracking takes too long.
function matchInProcess({ regex, asciiOnly, degree }: Translation, lines: Buffer): boolean | undefined {
  if (lines.includes(0) || !(asciiOnly ? isAscii(lines) : isUtf8(lines))) return undefined;
  const texts = lines.toString('utf8', 0, lines.length - 1).split('\n');
  const task = (): boolean => texts.some((line) => regex.test(line));
  // A time limit costs a thread, which is more than most matches do.
  if ((lines.length + 1) ** degree < HARMLESS_STEPS) return task();
  timed ??= { script: new Script('task()'), context: createContext() };
  timed.context.task = task;
  try {
    return timed.script.runInContext(timed.context, { timeout: BACKTRACKING_LIMIT_MS }) === true;
  } catch {
    return undefined;
  }
}
