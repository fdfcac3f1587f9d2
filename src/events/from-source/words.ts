import { EVENTS } from '../../agents/events.js';
import { isAgentVariable } from '../../agents/lookup.js';
import { COMMON_TOOLS } from '../../agents/tools.js';
import { firstOfEach } from '../../base/lists.js';
import { examplesOf } from './examples.js';

// The words and patterns in a hook's own source, as things that an input might hold.

const LITERAL =
  /(?<![\w)\]]\s*)\/((?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[*])(?:\\.|\[(?:\\.|[^\]\n])*\]|[^/\n\\[])*)\/[gimsuy]*(?=\s*(?:[,.;)\]}]|$))|(r?)"((?:\\.|[^"\n\\])*)"|(r?)'((?:\\.|[^'\n\\])*)'|=~\s+([^\s"'](?:\\.|\S)*)|(?<=[=!]= )((?:\\.|[\w./*-])+)(?= \]\]| &&| \|\|)/g;
// The patterns of one arm of a shell's `case`.
const ARM = /(?<=^\s*|\bin\s+|;;\s*)\(?((?:"[^"$]*"|'[^']*'|\\.|\s*\|\s*|[^\s|()"'$\\<>;&])+)\s*\)/g;
// A table that gives each program its subcommands.
const TABLE_ROW = /\b([a-z][\w-]*)["']? *: *(?:new Set\()?[[({]((?: *["'][\w-]+["'] *,?)+) *[\])}]/g;
// In a data file, these keys hold what a rule is called and what it says.
const LABEL =
  /(?<![\w-])["']?(?:name|id|label|title|why|reason|message|description|action|severity|level)["']? *[:=] *(?:"(?:\\.|[^"\\])*"|'[^']*'|[^,}]*)/g;
// In a shell, a word needs no quotes: in a list, after `for`, in a test, and as what grep looks for.
const BARE =
  /(?:\w=\(|\bfor \w+ in )([\w./* -]+)(?=[;)]|$)|" (?:!?=) ([\w./-]+) \]|\bgrep(?: +-\w+)* +([\w.][\w./-]*)/g;
// What a hook says about the protocol, and not about the input.
const PLUMBING =
  /^(?:hook\w*|tool_\w+|\.?tool_.*|\w*(?:Decision|Context|Message|Output|Reason)|session_id|transcript_path|file_path|new_string|old_string|content|command|prompt|cwd|reason|decision|deny|allow|block|ask|approve|continue|utf-?8|node:.*|fs|os|path|json|child_process|crypto|data|end|string|object|function|number|true|false|null|undefined|__main__|use strict|empty|MultiEdit)$/;
const IS_REGEX = /\\[\w.(]|[|^[]|\.[*+]|\$$/;
const BEFORE_TESTED =
  /(?:[=!]=|[^\w]=(?= )|\b(?:case|in|grep(?: +-[\w-]*)*)|\b(?:includes|(?:starts|ends)[Ww]ith|has|indexOf|search|match|fnmatch|find|contains|test)\(\(?)[ *]*$/;
const AFTER_TESTED = /^ *(?:[=!]=|(?:not )?in\b|\*)/;
const MESSAGE = /^\s*(?:echo|printf|print|console\.\w+|(?:sys|process)\.std\w+\.write|throw|raise)\b(?!.*\|)/;
const SENTENCE = /^\W*[A-Z][A-Za-z]+ (?:.* )?[a-z]+ [a-z(]|^[A-Z]\w*[a-z]\w* [A-Z]+ [a-z]|[a-z][.:!] *$/;
// One text that is written as several, each on a line of its own.
const CONTINUED =
  /^(?: *r?(['"])(?:\\.|(?!\1)[^\\\n])*\1(?: \+)? *(?:(?:#|\/\/).*)?\r?\n){1,30} *r?(['"]).*\2(?=[,)])/gm;
const STARTS_A_PROGRAM =
  /subprocess\.|\b(?:spawn|execFile)(?:Sync)?\(|(?:^|\(|[^=]=) *\[ *["'](?:git|gh|p?npm)["'],/;
const LARGE = /(?:>=?|-g[te]|\b\w*(?:MAX|LIMIT)\w* *=) *(\d{2,4}|10000)\b/;
const MOST = 800;

export interface Word {
  text: string;
  line: number;
  /** The regex, glob, entry of a list or compared text of which it is an example. */
  pattern?: string;
}

type Found = Omit<Word, 'line'>;

/** In the order of the source. In a file that `isList`, each entry is a word, with or without quotes. */
export function wordsOf(source: string, { isList = false, isShell = true } = {}): Word[] {
  const lines = source
    .replaceAll(/\/\*\*[^]*?\*\/|"""[^]*?"""/g, (remark) => remark.replaceAll(/[^\n]/g, ''))
    .replaceAll(CONTINUED, (text) => (isShell || isList ? text : joined(text)))
    .split(/\r?\n/)
    .map((line) => (line.length >= 600 || /^\s*(?:#|\/\/)/.test(line) || MESSAGE.test(line) ? '' : line));
  const words = lines.flatMap((line, index) =>
    (isList ? inList(line) : inCode(line, { isShell })).flatMap((word) => {
      const text = word.text.trim();
      // A hook that looks for `kubectl ` acts only where something follows.
      const isOpen =
        /^[a-z][\w -]* $/.test(word.text) && word.pattern !== undefined && !IS_REGEX.test(word.pattern);
      return [text, ...(isOpen ? [`${text} x`] : [])].map((each) => ({
        ...word,
        text: each,
        line: index + 1,
      }));
    }),
  );
  return firstOfEach(
    words.filter(({ text }) => isLong(text) || isInput(text)),
    ({ text, line }) => `${line} ${text}`,
  ).slice(0, MOST);
}

// The lines keep their numbers.
function joined(lines: string): string {
  const pieces = [...lines.matchAll(/^ *r?(['"])((?:\\.|(?!\1).)*)\1/gm)];
  const quote = pieces[0]?.[1] ?? '';
  return `${/^ *r?/.exec(lines)?.[0]}${quote}${pieces.map((piece) => piece[2]).join('')}${quote}${lines.replaceAll(/[^\n]/g, '')}`;
}

/** Whether it is the word that passes a limit on the length of a text. */
export function isLong(text: string): boolean {
  return text.startsWith('x\nx\n');
}

function isInput(word: string): boolean {
  return (
    word.length > 1 &&
    word.length <= 140 &&
    /[A-Za-z]|[^\s\w]{2}/.test(word) &&
    !/[^\n\x20-\x7E]/.test(word) &&
    word.split(' ').length <= 8 &&
    !PLUMBING.test(word) &&
    !isAgentVariable(word) &&
    !EVENTS.includes(word) &&
    !COMMON_TOOLS.includes(word)
  );
}

function inList(line: string): Found[] {
  const entry = line
    .replaceAll(LABEL, '')
    .replace(/^\s*(?:- +)?(?:["']?[\w-]+["']? *(?::(?: +|$|(?=["[]))|= *))?/, '');
  if (/^[["'{]/.test(entry) && /["']/.test(entry))
    return inCode(entry.replaceAll(/"[\w-]+" *:/g, ''), { isData: true });
  return tested(ofText(entry.trim(), true), entry.trim());
}

function inCode(line: string, { isData = false, isShell = false }): Found[] {
  const arms = [...(isShell ? line.matchAll(ARM) : [])].flatMap(([, patterns = '']) =>
    patterns.split(/\s*\|\s*/),
  );
  const matches = [
    ...(isShell ? line.replaceAll(ARM, (arm) => ' '.repeat(arm.length)) : line).matchAll(LITERAL),
  ];
  const hasRegex = matches.some(
    ([, regex, , double, , single]) => regex ?? IS_REGEX.test(double ?? single ?? ''),
  );
  const rest = line.replaceAll(LITERAL, '\0');
  // Beside a regex, a plain text is most often its name or its message.
  const isListed =
    isData ||
    (!hasRegex &&
      !STARTS_A_PROGRAM.test(line) &&
      /^(?:[\s\d\0,()[\]{};\\]|[Tt]rue|[Ff]alse)*$|[[({] *\0[ ,]+\0|(?:= *|\bin )[[({] *\0/.test(rest));
  const literals = matches.flatMap(({ 0: whole, index, ...groups }): Found[] => {
    const { 1: regex, 2: rawDouble, 3: double, 4: rawSingle, 5: single, 6: operand, 7: glob } = groups;
    // A shell has no pairs, so one text may hold a pattern and then its message.
    const text = (double ?? single)?.replace(/(?<=.)(?:@@|\|\|\||:::| :: ).*/, '');
    if (glob !== undefined) return isShell ? ofGlob(glob) : [];
    if (text === undefined) return ofRegex(regex ?? operand ?? '');
    // A program or a substitution in quotes has words of its own.
    if (
      /\$\(.* |\w[ (].*(["']).+\1/.test(text) &&
      !/\[[^\]]*["']|\\\$/.test(text.replaceAll(/\[["']\w+["']]/g, ''))
    )
      return inCode(text, { isShell });
    if (/\$[({\w]|\{[a-z_]+\}|%s/i.test(text) && !/\\\$/.test(text)) return [];
    if (rawDouble || rawSingle) return ofRegex(text);
    const words = ofText(text, false);
    const isCompared =
      BEFORE_TESTED.test(line.slice(0, index)) || AFTER_TESTED.test(line.slice(index + whole.length));
    // The key of a table may be an ending or a command, and one that is a plain name is most often that of a field.
    const isKey = /\W/.test(text) && line.slice(index + whole.length).startsWith(':');
    return isCompared || isKey || (isListed && !SENTENCE.test(text)) ? tested(words, text) : words;
  });
  const bare = [...(isShell ? line.matchAll(BARE) : [])].flatMap(([, list, operand, sought]) =>
    (list?.split(' ') ?? [operand ?? sought ?? '']).flatMap(ofGlob),
  );
  const [limit, number] = LARGE.exec(line) ?? [];
  const long = Number(number) >= 20 ? [{ text: 'x\n'.repeat(Number(number) + 2), pattern: limit }] : [];
  const rows = [...(isShell || isData ? [] : line.matchAll(TABLE_ROW))].flatMap(([, key, entries = '']) =>
    (entries.match(/[\w-]+/g) ?? []).map((entry) => ({
      text: `${key} ${entry}`,
      pattern: `${key} ${entry}`,
    })),
  );
  return [...arms.flatMap(ofGlob), ...rows, ...literals, ...bare, ...long];
}

function tested(words: Found[], pattern: string): Found[] {
  return words.map((word) => ({ pattern, ...word }));
}

function ofGlob(glob: string): Found[] {
  if (/^[A-Z]+_[A-Z_]+$/.test(glob)) return [];
  return [
    {
      text: glob
        .replaceAll(/["']/g, '')
        .replace(/\.\*$/, '.local')
        .replaceAll(/\[(.)[^\]]*]/g, '$1')
        .replaceAll(/(?<=\w)\*(?=[\w-])/g, ' ')
        .replaceAll(/[*\\]/g, ''),
      pattern: glob,
    },
  ];
}

function ofText(text: string, isRaw: boolean): Found[] {
  const unescaped = isRaw ? text : text.replaceAll('\\\\', '\\');
  // As a regex, `.env.*` would take any first character.
  if (/^(?:\*+\/)?\.[\w-]+\.\*$/.test(unescaped))
    return ofGlob(unescaped.replace(/^\*+\//, '')).map((word) => ({ ...word, pattern: text }));
  if (IS_REGEX.test(unescaped)) return ofRegex(unescaped);
  const example = unescaped
    .replaceAll(/\*\*\//g, '')
    .replaceAll(/(?<=\/)\*(?=\.)/g, 'file')
    .replaceAll('*', '');
  return [{ text: example, ...(example !== unescaped && { pattern: text }) }];
}

function ofRegex(pattern: string): Found[] {
  const examples = examplesOf(pattern);
  // A blank at the end would be lost, and may be needed.
  return examples.map((text) => ({
    text: text.endsWith(' ') && !examples.includes(text.trimEnd()) ? `${text}x` : text,
    pattern,
  }));
}

/** The texts, those first of whose own words the most, and the rarest, are among a hook's. */
export function likeliest(texts: string[], words: string[]): string[] {
  const tokensOf = (text: string): string[] =>
    text
      .toLowerCase()
      .match(/[\w.-]{2,}/g)
      ?.flatMap((token) => [token, ...token.split(/(?=\.)/)]) ?? [];
  const known = new Set(words.flatMap(tokensOf));
  const fit = (text: string): number => {
    const tokens = [...new Set(tokensOf(text))];
    return (
      tokens.filter((token) => known.has(token)).length / (tokens.length + 1) +
      Number(words.some((word) => word.length > 3 && /\W/.test(word) && text.includes(word)))
    );
  };
  return texts
    .map((text) => ({ text, rank: fit(text) }))
    .toSorted((a, b) => b.rank - a.rank)
    .map(({ text }) => text);
}
