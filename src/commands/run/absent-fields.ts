// The fields that a hook's code reads from its input, and that the input lacks.
import { COMMON_TOOLS, toolFields } from '../../agents/tools.js';
import { fieldsOf, isFields, type Fields } from '../../base/fields.js';
import { respelt } from '../../base/spelling.js';

export interface AbsentField {
  /** Its keys, joined by dots. */
  path: string;
  line: number;
  /** What the input has in its place. */
  instead: string[];
}

// One step into an object, in jq, Python or JavaScript. A method is none.
const STEP = String.raw`\??\.get\(\s*["'](\w+)["'](?:[^()]|\([^()]*\))*\)|(?:\?\.)?\[["'](\w+)["']\]|\??\.([A-Za-z_]\w*)(?![\w(])`;
const CHAIN = new RegExp(String.raw`(\w*)((?:(?:${STEP})(?: (?:or|\|\||\?\?) \{\}\))?)+)`, 'g');
const WHOLE_INPUT = /(?<=\}\s*=\s*)(\w+)()(?:;|$|\.parse\(.*\);?$)/g;
const OF_ANY_TOOL = new Set(
  COMMON_TOOLS.flatMap((tool) => [
    ...Object.keys(toolFields(tool)?.always ?? {}),
    ...(toolFields(tool)?.sometimes ?? []),
  ]),
);

/** A field that only another tool has, or that the same line reads beside a real one, is no mistake. */
export function absentFieldsIn(code: string, input: Fields): AbsentField[] {
  const reads = readsIn(code);
  const isRead = (key: string): boolean =>
    reads.some(({ keys }) => keys.includes(key)) ||
    new RegExp(`[.'"]${key.replaceAll(/\W/g, '.')}\\b(?! )`).test(code);
  const parents = Object.keys(input).filter((key) => isFields(input[key]));
  return reads.flatMap(({ keys, line }): AbsentField[] => {
    const at = keys.findIndex((key) => parents.includes(key));
    const [parent, key = ''] = at < 0 ? [undefined, keys.at(-1)] : keys.slice(at);
    if (parent === undefined) {
      const near = keys.map((each) => respelt(each, Object.keys(input))).find(Boolean);
      const inner = parents
        .filter((each) => key in fieldsOf(input[each]) && !isRead(each))
        .map((each) => `${each}.${key}`);
      const longer = Object.keys(input).filter((each) => isAlike(key, each) && !isRead(each));
      const instead = near && !isRead(near) ? [near] : [...inner, ...longer];
      return instead.length > 0 && !(key in input) ? [{ path: keys.join('.'), line, instead }] : [];
    }
    const real = Object.keys(fieldsOf(input[parent]));
    const others = reads.filter((other) => real.includes(other.keys[other.keys.indexOf(parent) + 1] ?? ''));
    const isExcused = others.some((other) => other.line === line || OF_ANY_TOOL.has(key));
    return key === '' || key === 'length' || real.includes(key) || isExcused
      ? []
      : [{ path: `${parent}.${key}`, line, instead: real.map((each) => `${parent}.${each}`) }];
  });
}

// As user_prompt is like prompt, and last_message like last_assistant_message.
function isAlike(key: string, real: string): boolean {
  const [own, theirs] = [key.split('_'), real.split('_')];
  return own.length > 1 && own.at(-1) === theirs.at(-1) && (theirs.length === 1 || own[0] === theirs[0]);
}

// A variable that holds a part of the input stands for the keys that led to it.
function readsIn(code: string): { keys: string[]; line: number }[] {
  const held = new Map<string, string[]>();
  return code.split('\n').flatMap((text, index) =>
    [...text.slice(0, 1000).matchAll(CHAIN), ...text.slice(0, 1000).matchAll(WHOLE_INPUT)].flatMap(
      ({ 1: name = '', 2: steps = '', index: at }) => {
        const own = [...steps.matchAll(new RegExp(STEP, 'g'))].map(([, a, b, c]) => a ?? b ?? c ?? '');
        const keys = [...(held.get(name) ?? (name.startsWith('tool_') ? [name] : [])), ...own];
        const [, variable, unpacked] =
          /(?:(\w+)|\{([^{}]*)\})\s*=(?![=~>])[^=;|]*$/.exec(text.slice(0, at)) ?? [];
        if (variable) held.set(variable, keys);
        const inner = unpacked?.match(/(?<=^\s*|,\s*)\w+/g)?.map((key) => [...keys, key]) ?? [keys];
        return inner.map((each) => ({ keys: each, line: index + 1 }));
      },
    ),
  );
}
