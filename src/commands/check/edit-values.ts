// Finds where a registration's values are written, in JSON, TOML or front matter, and changes only those.
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import type { Registration } from '../../agents/registration.js';
import type { Edit } from '../../languages/language.js';

type Value = string | number;

const KEYS = { command: 'command|bash', matcher: 'matcher', timeoutMs: 'timeout|timeoutSec', args: 'args' };

/** The edits that turn one registration into the other. A value that cannot be found gets none. */
export function editsFor(text: string, written: Registration, now: Registration): Edit[] {
  const [before = 0, after = 0] = [written.timeoutMs, now.timeoutMs];
  const changes: [keys: string, old: Value | undefined, value: Value | undefined][] = [
    [KEYS.command, written.command, now.command],
    [KEYS.matcher, written.matcher, now.matcher],
    // Only one of the two units is found.
    [KEYS.timeoutMs, before / 1000, after / 1000],
    [KEYS.timeoutMs, before, after],
    ...(written.args ?? []).map((word, index): [string, Value, Value | undefined] => [
      KEYS.args,
      word,
      now.args?.[index],
    ]),
  ];
  const find = written.source.file.endsWith('.json') ? inJson : inLines;
  return changes.flatMap(([keys, old, value]) =>
    old === undefined || value === undefined || Object.is(old, value)
      ? []
      : (find(text, written, keys, old, value) ?? []),
  );
}

// The value is in the hook's entry, or in its group.
function inJson(
  text: string,
  { path }: Registration,
  keys: string,
  old: Value,
  value: Value,
): Edit | undefined {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '));
  const nodes = [path, path.slice(0, -2)].flatMap((holder) =>
    keys.split('|').flatMap((key): Node[] => {
      const node = tree && findNodeAtLocation(tree, [...holder, key]);
      return node ? (node.children ?? [node]) : [];
    }),
  );
  const node = nodes.find((each) => each.value === old);
  return node && { start: node.offset, end: node.offset + node.length, text: JSON.stringify(value) };
}

// TOML and YAML write a value in one of a few ways, and both read JSON's. The one nearest to the hook's line is taken.
function inLines(
  text: string,
  { locate }: Registration,
  keys: string,
  old: Value,
  value: Value,
): Edit | undefined {
  const forms =
    typeof old === 'number'
      ? [`${old}`, `${old}`.replace(/(?=\d{3}$)/, '_')]
      : [JSON.stringify(old), `'${old.replaceAll("'", "''")}'`, old];
  const line = locate().line ?? 1;
  const found = [...text.matchAll(new RegExp(`\\b(?:${keys})["']?[ \\t]*[:=][ \\t]*`, 'g'))].flatMap(
    ({ 0: key, index }) => {
      const start = index + key.length;
      const form = forms.find(
        (each) =>
          text.startsWith(each, start) && /^[ \t]*(?:[,}#\r\n]|$)/.test(text.slice(start + each.length)),
      );
      const away = text.slice(0, start).split('\n').length - line;
      return form === undefined ? [] : { start, form, away };
    },
  );
  // A matcher stands above its hooks, and a hook's own keys at or below its line.
  const side = ({ away }: { away: number }): number => Number(keys === KEYS.matcher ? away > 0 : away < 0);
  const [nearest] = found.toSorted((a, b) => side(a) - side(b) || Math.abs(a.away) - Math.abs(b.away));
  if (!nearest) return undefined;
  const isSingle = typeof value === 'string' && !nearest.form.startsWith('"') && !/['\n]/.test(value);
  const isPlain = nearest.form === old && /^[A-Za-z][\w|:-]*\w$/.test(`${value}`);
  const spelt = isPlain ? `${value}` : isSingle ? `'${value}'` : JSON.stringify(value);
  return { start: nearest.start, end: nearest.start + nearest.form.length, text: spelt };
}
