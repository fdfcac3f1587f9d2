import {
  findNodeAtLocation,
  getNodePath,
  getNodeValue,
  parse,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { decode, readBytes } from './text-file.js';
import { UserError, type Location } from './user-error.js';

export type JsonPath = (string | number)[];

/** A parsed document that can still say where each of its values stands. */
export interface JsonDocument {
  value: unknown;
  locate: (path: JsonPath) => Location;
  /** The values that a later key of the same name replaces. Absent if no key is repeated. */
  replaced?: { path: JsonPath; value: unknown; location: Location }[];
}

const DEPTH_LIMIT = 200;
const STRING_OR_COMMENT = /"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;

// Spaces keep every line and column where it was.
function blanked(text: string): string {
  return text.startsWith('"') ? text : text.replaceAll(/./g, ' ');
}

export function readJson(
  root: string,
  file: string,
  options?: { repeatedKeys: boolean; comments?: boolean },
): JsonDocument {
  const text = decode(readBytes(root, file), file);
  return parseJson(
    options?.comments ? text.replaceAll(STRING_OR_COMMENT, blanked) : text,
    { file, line: 1 },
    options,
  );
}

/** What a file means, past its comments and its stray or missing commas. */
export function readJsonLeniently(root: string, file: string): JsonDocument | undefined {
  const text = decode(readBytes(root, file), file);
  const value: unknown =
    scanStructure(text).tooDeep === undefined ? parse(text, [], { allowTrailingComma: true }) : undefined;
  return value === undefined ? undefined : { value, locate: locatorOf(text, { file, line: 1 }) };
}

type Start = Required<Omit<Location, 'column'>>;

function placeIn(text: string, start: Start, offset: number): Location {
  const lines = text.slice(0, offset).split('\n');
  return { file: start.file, line: start.line + lines.length - 1, column: (lines.at(-1)?.length ?? 0) + 1 };
}

function locatorOf(text: string, start: Start): JsonDocument['locate'] {
  return (path) => {
    const tree = parseTree(text);
    const node = tree && findNodeAtLocation(tree, path);
    return placeIn(text, start, (node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0);
  };
}

/** Parses strict JSON that starts at `start`. Every error names the line and column. */
export function parseJson(text: string, start: Start, options = { repeatedKeys: false }): JsonDocument {
  const at = (offset: number): Location => placeIn(text, start, offset);
  const { tooDeep, repeated } = scanStructure(text);
  if (tooDeep !== undefined)
    throw new UserError(`JSON is nested over ${DEPTH_LIMIT} levels deep`, { location: at(tooDeep) });
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const { offset, cause } = firstSyntaxError(text);
    throw new UserError(`invalid JSON: ${cause}`, { location: at(offset) });
  }
  // JSON.parse keeps the last of two equal keys, which would drop an expectation without a word.
  if (repeated && !options.repeatedKeys)
    throw new UserError(`the key ${repeated.key} is given twice`, { location: at(repeated.offset) });
  return {
    value,
    ...(repeated && {
      replaced: replacedIn(parseTree(text)).map((node) => ({
        path: getNodePath(node),
        value: getNodeValue(node),
        location: at(node.parent?.offset ?? 0),
      })),
    }),
    locate: locatorOf(text, start),
  };
}

function replacedIn(node: Node | undefined): Node[] {
  const children = node?.children ?? [];
  if (node?.type !== 'object') return children.flatMap(replacedIn);
  const last = new Map(children.map((property) => [property.children?.[0]?.value, property]));
  return children.flatMap((property) => {
    const [key, value] = property.children ?? [];
    return last.get(key?.value) === property ? replacedIn(value) : (value ?? []);
  });
}

function scanStructure(text: string): { tooDeep?: number; repeated?: { key: string; offset: number } } {
  const open: Set<string>[] = [];
  let repeated: { key: string; offset: number } | undefined;
  let [stringStart, stringEnd] = [0, 0];
  for (let offset = 0; offset < text.length; offset++) {
    const character = text[offset];
    if (character === '"') {
      stringStart = offset++;
      while (offset < text.length && text[offset] !== '"') offset += text[offset] === '\\' ? 2 : 1;
      stringEnd = offset + 1;
    } else if (character === ':') {
      const key = text.slice(stringStart, stringEnd);
      if (open.at(-1)?.has(key)) repeated ??= { key, offset: stringStart };
      open.at(-1)?.add(key);
    } else if (character === '{' || character === '[') {
      if (open.push(new Set()) > DEPTH_LIMIT) return { tooDeep: offset };
    } else if (character === '}' || character === ']') {
      open.pop();
    }
  }
  return { repeated };
}

function firstSyntaxError(text: string): { offset: number; cause: string } {
  if (text.trim() === '') return { offset: 0, cause: 'the file is empty' };
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [first] = errors;
  if (!first) return { offset: 0, cause: 'unexpected character' };
  const before = text.slice(0, first.offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(text[first.offset] ?? ''))
    return { offset: before.length - 1, cause: 'trailing comma' };
  const name = printParseErrorCode(first.error);
  const causes: Partial<Record<typeof name, string>> = {
    InvalidCommentToken: 'comments are not allowed',
    InvalidEscapeCharacter: 'invalid escape in a string; a backslash is written \\\\',
    InvalidSymbol: `unexpected ${JSON.stringify(text.slice(first.offset, first.offset + Math.min(first.length, 20)))}`,
  };
  return { offset: first.offset, cause: causes[name] ?? name.replaceAll(/\B[A-Z]/g, ' $&').toLowerCase() };
}
