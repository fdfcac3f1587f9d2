import { quoted } from '../base/quoting.js';
import type { Failure } from './failure.js';
import type { Pattern } from './pattern.js';
import { matchText } from './text.js';

type Path = (string | number)[];
type Matcher = (actual: unknown) => Promise<Failure[]>;

const check = 'stdout_json';

/** Stdout is JSON that contains `expected`: objects by subset, arrays element by element, strings as patterns. */
export async function compileJsonSubset(
  expected: unknown,
  compile: (source: string, path: Path) => Promise<Pattern>,
): Promise<(stdout: Buffer) => Promise<Failure[]>> {
  const matcherFor = async (wanted: unknown, path: Path): Promise<Matcher> => {
    const place = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('') || '.';
    const mismatch = (what: string, actual: unknown): Failure[] => [
      { check, message: `${place}: expected ${what}, was ${show(actual)}` },
    ];
    if (typeof wanted === 'string') {
      const pattern = await compile(wanted, path);
      return async (actual) => {
        if (typeof actual !== 'string') return mismatch(`a string (${quoted(wanted)})`, actual);
        const failures = await matchText(check, pattern, Buffer.from(actual));
        return failures.map((failure) => ({ ...failure, message: `${place}: ${failure.message}` }));
      };
    }
    if (typeof wanted !== 'object' || wanted === null)
      return async (actual) => (actual === wanted ? [] : mismatch(show(wanted), actual));

    const isList = Array.isArray(wanted);
    const parts: [string, Matcher][] = [];
    for (const [key, value] of Object.entries(wanted))
      parts.push([key, await matcherFor(value, [...path, isList ? Number(key) : key])]);
    return async (actual) => {
      const fits = isList ? Array.isArray(actual) && actual.length === wanted.length : !Array.isArray(actual);
      if (!fits || typeof actual !== 'object' || actual === null)
        return mismatch(isList ? `an array of ${wanted.length}` : 'an object', actual);
      const values = new Map(Object.entries(actual));
      const failures: Failure[] = [];
      for (const [key, matcher] of parts) failures.push(...(await matcher(values.get(key))));
      return failures;
    };
  };

  const matcher = await matcherFor(expected, []);
  return async (stdout) => {
    const text = new TextDecoder().decode(stdout);
    let actual: unknown;
    try {
      actual = JSON.parse(text);
    } catch {
      return [{ check, message: `expected one JSON value, was ${quoted(text.trim())}` }];
    }
    return matcher(actual);
  };
}

function show(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value === 'string') return quoted(value);
  return typeof value === 'object' && value !== null ? 'an object' : JSON.stringify(value);
}
