// A hook's code and lists, as what an input might hold and as what an input has yet to reach.
import { join } from 'node:path';
import { cached, firstOfEach } from '../base/lists.js';
import { isFile } from '../base/paths.js';
import { isTrouble } from '../cases/record/accidents.js';
import type { Code, CodeFile } from '../coverage/code.js';
import { wordsOf, type Word } from '../events/from-source/words.js';
import type { Span } from '../languages/language.js';
import { languageOfName } from '../languages/lookup.js';
import type { Trace } from '../play/trace.js';
import { filesOf, sourceOf } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import { commandsOf, isProse, namesIn, textOfHook } from '../project/users.js';

export interface Place {
  file: string;
  line: number;
  text: string;
}

export interface OwnWord extends Word {
  /** Empty for a registration's command. */
  file: string;
  /** What it is tried together with: its list, or else its line. */
  group: string;
  /** It stands in a data file. */
  isListed: boolean;
}

export interface Line {
  text: string;
  words: OwnWord[];
  /** What a play must have reached for the line to have run, in the terms of `Seen`. Empty where that cannot be told. */
  owners: string[];
  /** Those of them that start on it. */
  starting?: string[];
  /** The variable that its statement sets. */
  defines?: string;
}

const VERDICT =
  /^(?:\w+\.)?exit[ (]+2\b|^return 2\b|^(?:return )?(?:deny|block|ask)\w*(?:\(| ["'$])|^\w+ (?:deny|block|ask) ["']|["'](?:deny|block|ask)\\?["']/;
const TEST = /^(?:if|elif|for|while|case|switch|try)\b|[=!]= ?["']/;
const OF_A_BROKEN_MACHINE =
  /command -v|\b(?:which|except|catch)\b|not (?:installed|found)|is required|(?:to|not) parse/;
const FUNCTION = /^(?:function |def |[\w-]+ *\(\) *\{)/;
const NOT_A_LIST = /(?:^|\/)(?:package|settings)[\w.-]*$|lock\b|\.gitignore$|\.env\b/;
const DEFINITION =
  /^\s*(?:(?:export|const|let|var|local|readonly|declare)\s+(?:-\w+\s+)?)*([A-Za-z_]\w*)\s*(?::[^=\n]+)?\+?=(?![=~>])/;
const HANDS_ON = /\bexports\b|^\s*(?:export \{|import |from )|\brequire\(/;

export function hasRun({ owners, starting = owners }: Line, reached: string[]): boolean {
  return starting.some((each) => reached.includes(each));
}

/** The words that these lines compare something with. */
export function testedOn(lines: Line[]): OwnWord[] {
  return lines.flatMap(({ words }) => words.filter(({ pattern }) => pattern !== undefined));
}

export class Source {
  private readonly texts = new Map<number, { text: string; isNamed: (name: string) => boolean }>();
  private readonly files = new Map<string, Line[]>();

  /** A dispatcher names no guard in its source, so the files that `ran` are read too. So are those that it was `given`. */
  constructor(
    private readonly root: string,
    private readonly hook: Hook,
    private readonly code: Code,
    private readonly ran: Set<string>,
    private readonly given: () => string[],
  ) {}

  get text(): string {
    return this.read().text;
  }

  /** Whether its code spells a name, also as a part of `a.b`. */
  names(name: string): boolean {
    return this.read().isNamed(name);
  }

  /** Whether its code holds this run of letters. */
  holds(letters: string): boolean {
    return this.read().text.includes(letters);
  }

  /** Its code comes first, and then the files that it reads. */
  lines(): Line[] {
    return [...this.paths(), ''].flatMap((file) => cached(this.files, file, () => this.linesOf(file)));
  }

  /**
   * The lines that a play brought into use, by what it `reached` and what of that is `fresh`. A list counts where it
   * is used, and not where it is defined. Lines of which no run can be told count for the `first` play.
   */
  inUse(reached: string[], fresh: string[], isFirst: boolean): Line[] {
    const [ran, isNew] = [new Set(reached), new Set(fresh)];
    const lines = this.lines().filter(({ owners }) =>
      owners.length === 0 ? isFirst : owners.some((each) => ran.has(each)),
    );
    const used = new Set(
      lines.filter(
        ({ owners, defines }) =>
          defines === undefined && (owners.length === 0 || owners.some((each) => isNew.has(each))),
      ),
    );
    const definitions = new Map<string, Line[]>();
    for (const line of lines) if (line.defines) cached(definitions, line.defines, () => []).push(line);
    // The set grows as one definition names another.
    for (const { text } of used)
      for (const name of HANDS_ON.test(text) ? [] : (text.match(/\w+/g) ?? []))
        for (const line of definitions.get(name) ?? []) used.add(line);
    return lines.filter((line) => used.has(line));
  }

  /** The words on these lines that are tested against a field, or against a variable that is made from it. */
  aboutField(name: string, lines: Line[]): OwnWord[] {
    const carriers = new Set([name]);
    const carries = ({ text }: { text: string }): boolean =>
      text.match(/\w+/g)?.some((word) => carriers.has(word)) ?? false;
    for (const line of this.lines())
      for (const text of line.text.split(/; +/))
        if (carries({ text })) carriers.add(DEFINITION.exec(text)?.[1] ?? line.defines ?? name);
    const groups = new Set(
      lines.filter(carries).flatMap(({ text, owners }) => [...(text.match(/\w+/g) ?? []), ...owners]),
    );
    const isAbout = (line: Line): boolean =>
      carries(line) || [line.defines ?? '', ...line.owners].some((each) => groups.has(each));
    return testedOn(lines.filter(isAbout));
  }

  /** The owners of the lists that a play found. Where it cannot be watched, those of all. */
  listsIn(trace: Trace | undefined, isWatched: boolean): string[] {
    const found = new Set(trace?.found.map((path) => path.replace(/^\/(?:project|repo)\//, '')));
    return this.paths()
      .filter((file) => !this.isCode(file))
      .filter((file) => !isWatched || found.has(file))
      .map((file) => `read ${file}`);
  }

  /** Whether a play tells how far it got, in all the code that has run. */
  get isMeasured(): boolean {
    return this.measured().length > 0 && this.code.certain.every(({ parsed }) => parsed);
  }

  isWhollyIn(statements: Set<string>): boolean {
    const files = this.measured();
    return (
      files.length > 0 &&
      files.every(({ id, lines }) => lines.every((_, index) => statements.has(`${id} ${index}`)))
    );
  }

  /** Verdicts that never ran, with the places of these patterns. */
  unreached(reached: Set<string>, idle: OwnWord[]): Place[] {
    const verdicts = this.measured().flatMap(({ id, path, via, source, lines, parsed }) => {
      const statements = (parsed?.tree.statements ?? []).map((span, index) => ({
        ...span,
        line: lines[index] ?? 0,
        text: source.slice(span.start, Math.min(span.end, span.start + 300)).split(/\r?\n/)[0] ?? '',
        ran: reached.has(`${id} ${index}`),
        lead: source
          .slice(Math.max(0, span.start - 300), span.end)
          .split('\n')
          .slice(-3)
          .join('\n'),
      }));
      // A library may hold functions that only other hooks call.
      const isOfHook = ({ start, end }: Span): boolean =>
        via === this.hook.script ||
        statements.some(
          (each) => each.ran && each.start < start && end <= each.end && !FUNCTION.test(each.text),
        );
      return (
        statements
          .filter(
            (each) =>
              !each.ran &&
              VERDICT.test(each.text) &&
              !TEST.test(each.text) &&
              !OF_A_BROKEN_MACHINE.test(each.lead) &&
              !FUNCTION.test(each.text) &&
              isOfHook(each),
          )
          // Its condition says more than `exit 2` does.
          .map(({ start, end, line }) => {
            const [around] = statements
              .filter((each) => each.start < start && end <= each.end && TEST.test(each.text))
              .toSorted((a, b) => b.start - a.start);
            const own = source.split('\n')[line - 1]?.trim() ?? '';
            return { file: path, line, text: around && !/&&|\|\||\bif\b|\) /.test(own) ? around.text : own };
          })
      );
    });
    const places = [
      ...verdicts,
      ...idle.map(({ file, line, pattern = '' }) => ({ file, line, text: pattern })),
    ];
    return firstOfEach(places, ({ file, line }) => `${file}:${line}`).toSorted(
      (a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line,
    );
  }

  private read(): { text: string; isNamed: (name: string) => boolean } {
    return cached(this.texts, this.ran.size, () => {
      const text = textOfHook(this.root, this.hook, this.ran);
      return { text, isNamed: namesIn(text, { modules: true }) };
    });
  }

  // Code that it names, but that would have shown it if it had run, is left out.
  private paths(): string[] {
    const idle = this.code.possible.flatMap(({ via, parsed }) =>
      parsed && !this.ran.has(via) && via !== this.hook.script ? via : [],
    );
    return [...new Set([...filesOf(this.root, this.hook).all, ...this.ran, ...this.given()])]
      .filter((file) => !idle.includes(file))
      .filter((file) => this.isCode(file) || (!isProse(file) && !NOT_A_LIST.test(file)))
      .toSorted((a, b) => Number(this.isCode(b)) - Number(this.isCode(a)));
  }

  private isCode(file: string): boolean {
    return languageOfName(file) !== undefined || this.code.possible.some(({ via }) => via === file);
  }

  private measured(): CodeFile[] {
    return this.code.possible.filter(
      (file) => file.parsed && (this.ran.has(file.via) || file.via === this.hook.script),
    );
  }

  private linesOf(file: string): Line[] {
    const { root, hook } = this;
    if (file !== '' && !isFile(join(root, file))) return [];
    const code = this.code.possible.find(({ via }) => via === file);
    const source =
      file === '' ? [hook.command, ...commandsOf(hook)].join('\n') : (code?.source ?? sourceOf(root, file));
    const isList = file !== '' && !this.isCode(file);
    const lines = source
      .split('\n')
      .map((text): Line => ({ text, words: [], owners: isList ? [`read ${file}`] : [] }));
    if (code?.parsed) giveOwners(lines, code);
    for (const word of wordsOf(source, { isList, isShell: !/\.(?:py|[cm]?[jt]s)$/.test(file) })) {
      // A hook that repeats the name of an error would seem to have met it.
      const line = isTrouble(word.text) ? undefined : lines[word.line - 1];
      line?.words.push({
        ...word,
        file,
        isListed: isList,
        group: `${file} ${isList ? '' : (line.defines ?? line.owners[0] ?? word.line)}`,
      });
    }
    return lines;
  }
}

// A line belongs to the statements that start on it, or else to the innermost one around it.
function giveOwners(lines: Line[], { id, source, parsed, lines: starts }: CodeFile): void {
  const spans = (parsed?.tree.statements ?? []).map(({ start, end }, index) => {
    const text = source.slice(start, end);
    return { key: `${id} ${index}`, first: (starts[index] ?? 1) - 1, count: text.split('\n').length, text };
  });
  for (const { key, first, count, text } of spans.toSorted((a, b) => b.text.length - a.text.length))
    for (const line of lines.slice(first, first + count))
      Object.assign(line, { owners: [key], defines: DEFINITION.exec(text.slice(0, 200))?.[1] });
  for (const [index, line] of lines.entries()) {
    const starting = spans.filter(({ first }) => first === index);
    // A line that only closes a block, or opens a function, has no statement.
    if (starting.length === 0 && line.owners.length === 0) line.owners = ['none'];
    if (starting.length === 0) continue;
    // In `*.sh) lint ;;`, the pattern is tried by the statement around it.
    const isArm = starting.every(({ text }) => !line.text.trimStart().startsWith(text.split('\n')[0] ?? ''));
    const around = spans
      .filter(({ first, count }) => isArm && first < index && index < first + count)
      .toSorted((a, b) => a.count - b.count)
      .slice(0, 1);
    Object.assign(line, {
      owners: [...around, ...starting].map(({ key }) => key),
      starting: starting.map(({ key }) => key),
      defines: DEFINITION.exec(line.text)?.[1],
    });
  }
}
