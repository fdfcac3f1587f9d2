// Where YAML reads text otherwise than the person who wrote it meant.
import type { Node, Scalar } from 'yaml';
import { yaml } from '../base/yaml.js';

export const QUOTE_IT = "Put the whole text in single quotes, and write a ' inside it as ''.";

const JOINS = 'YAML joins this line with the next, which is indented further than its key or dash';
const LIST_AS_TEXT = 'after "|" or ">", YAML takes this list for one text';

const FREE_TEXT = /^(?:bash|prompt|content|command|new_string|old_string)$/;
const TEXT = /^(?:name|state|file|tool|env|file_path|description)$/;
const PATTERN = /_pattern$|^model_sees$/;
const KEYWORD = /^(?:yes|no|on|off)$/i;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;
const START_OF_TEST = /^[-!$]| !?= /;

/** What mends a trap. Quotes would only hide a list that is written wrongly. */
export function hintFor(trap: string): string {
  return trap === JOINS || trap === LIST_AS_TEXT
    ? 'Start each command of a list with "- " at one depth. For one text of several lines, write "|" after its key.'
    : QUOTE_IT;
}

/** Says how YAML would misread a node of this text. `keys` lead to it from its entry, without the places in lists. */
export function trapIn(text: string, node: Node, keys: string[]): string | undefined {
  const { isMap, isScalar, isSeq } = yaml();
  const [top = '', key = ''] = [keys[0], keys.at(-1)];
  const isCommand = keys.length === 1 ? FREE_TEXT.test(key) : top === 'input' && key === 'command';
  const isText =
    isCommand || (keys.length === 1 ? PATTERN.test(key) || (TEXT.test(key) && key !== 'env') : top === 'env');
  if (node.tag !== undefined) return 'YAML takes a word that starts with "!" for a tag, and drops it';
  if (node.anchor !== undefined && !/^[\w.-]+$/.test(node.anchor))
    return 'YAML takes a word that starts with "&" for an anchor, and drops it';
  if (isMap(node) && isText)
    return node.flow
      ? 'YAML takes text in braces for keys and values'
      : 'YAML takes the ": " in this text for the end of a key';
  if (isSeq(node) && node.flow && key === 'bash' && node.items.length === 1) {
    const [item] = node.items;
    if (isSeq(item) || (isScalar(item) && item.type === 'PLAIN' && START_OF_TEST.test(item.source ?? '')))
      return 'YAML takes a command in square brackets for a list';
  }
  const isOption = (item: unknown): boolean =>
    isScalar(item) && item.type === 'PLAIN' && item.source?.startsWith('-') === true;
  if (isSeq(node) && node.flow && key === 'bash' && node.items.some(isOption))
    return 'in square brackets, YAML takes a comma for the end of a command';
  if (!isScalar(node)) return undefined;
  if (key === 'bash' && node.type?.startsWith('BLOCK') && String(node.value).startsWith('- '))
    return LIST_AS_TEXT;
  if (node.type === 'PLAIN') return trapInPlain(text, node, key, isText);
  return node.type === 'QUOTE_DOUBLE' &&
    String(node.value).startsWith('~') &&
    String(node.value).includes('\b')
    ? 'in double quotes, YAML takes \\b for a backspace'
    : undefined;
}

function trapInPlain(
  text: string,
  { value, range }: Scalar,
  key: string,
  isText: boolean,
): string | undefined {
  const [start = 0, end = 0] = range ?? [];
  const written = text.slice(start, end);
  if (written === '')
    return `there is no value here${/^ *#/.test(text.slice(end, end + 80)) ? ', since a "#" starts a comment' : ''}`;
  if (written === '~') return 'YAML takes a bare ~ for no value at all';
  if (KEYWORD.test(written)) return `some readers of YAML take a bare ${written} for true or false`;
  if (typeof value !== 'string') {
    if (isText && !(value === null && PATTERN.test(key)))
      return `YAML takes a bare ${written} for ${value === null ? 'no value at all' : `a ${typeof value}`}`;
    return typeof value === 'number' && !JSON_NUMBER.test(written)
      ? `YAML takes ${written} for the number ${value}`
      : undefined;
  }
  if (key === 'description') return undefined;
  if (key === 'prompt' ? /\n\s*- /.test(written) : written.includes('\n')) return JOINS;
  // After a command, nothing tells a comment on the case from a part of the command.
  const comment = FREE_TEXT.test(key) ? /[ \t]+#/y : /[ \t]+#[^\s#]/y;
  comment.lastIndex = end;
  return comment.test(text) && !/^(?:decision|state|tool|event)$/.test(key)
    ? 'YAML takes the " #" in this text for the start of a comment, and drops the rest'
    : undefined;
}
