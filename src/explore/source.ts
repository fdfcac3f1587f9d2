// A hook's code and lists, as what an input might hold and as what an input has yet to reach.
import { join } from 'node:path';
import { cached, firstOfEach } from '../base/lists.js';
import { isFile } from '../base/paths.js';
import type { Code, CodeFile } from '../coverage/code.js';
import { wordsOf, type Word } from '../events/from-source/words.js';
import { languageOfName } from '../languages/lookup.js';
import { filesOf, sourceOf } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import { commandsOf, isProse, textOfHook } from '../project/users.js';

export interface Place {
  file: string;
  line: number;
  text: string;
}

const VERDICT =
  /^(?:\w+\.)?exit[ (]+2\b|^return 2\b|^(?:return )?(?:deny|block|ask)\w*(?:\(| ["'$])|["'](?:deny|block|ask)\\?["']/;
const NO_RULES = /package|settings|lock|\.gitignore$/;

export class Source {
  private cached = { files: -1, text: '' };
  private readonly wordLists = new Map<string, (Word & { file: string })[]>();

  /** A dispatcher names no guard in its source, so the files that `ran` are read too. */
  constructor(
    private readonly root: string,
    private readonly hook: Hook,
    private readonly code: Code,
    private readonly ran: Set<string>,
  ) {}

  get text(): string {
    if (this.cached.files !== this.ran.size)
      this.cached = { files: this.ran.size, text: textOfHook(this.root, this.hook, this.ran) };
    return this.cached.text;
  }

  /** The words of its code come first, and then those of the files that it reads. */
  words(include: string[]): (Word & { file: string })[] {
    return cached(this.wordLists, `${this.ran.size} ${include.length}`, () => this.readWords(include));
  }

  private readWords(include: string[]): (Word & { file: string })[] {
    const { root, hook } = this;
    const files = [...new Set([...filesOf(root, hook).all, ...this.ran, ...include])].filter(
      (file) =>
        isFile(join(root, file)) && !isProse(file) && !NO_RULES.test(languageOfName(file) ? '' : file),
    );
    const isCode = (file: string): boolean => languageOfName(file) !== undefined || file === hook.script;
    const inFiles = files
      .toSorted((a, b) => Number(isCode(b)) - Number(isCode(a)))
      .flatMap((file) =>
        wordsOf(sourceOf(root, file), { isList: !isCode(file) }).map((word) => ({ ...word, file })),
      );
    const inCommands = wordsOf([hook.command, ...commandsOf(hook)].join('\n')).map((word) => ({
      ...word,
      file: '',
    }));
    return firstOfEach([...inFiles, ...inCommands], ({ text }) => text);
  }

  /** The first line of each of these statements. */
  linesOf(statements: string[]): string[] {
    return statements.flatMap((key) => {
      const [id, index = 0] = key.split(' ').map(Number);
      const file = this.code.possible.find((each) => each.id === id);
      return file ? this.lineOf(file, index) : [];
    });
  }

  isWhollyIn(statements: Set<string>): boolean {
    return this.measured().every(({ id, lines }) =>
      lines.every((_, index) => statements.has(`${id} ${index}`)),
    );
  }

  /** Verdicts that never ran, and patterns without effect that stand in a list beside some that had one. */
  unreached(reached: Set<string>, witnessed: Set<string>, include: string[]): Place[] {
    const verdicts = this.measured().flatMap((file) =>
      file.lines.flatMap((line, index) => {
        const text = this.lineOf(file, index).trim();
        return reached.has(`${file.id} ${index}`) ||
          !VERDICT.test(text) ||
          /^(?:if|elif|for|while)\b/.test(text)
          ? []
          : { file: file.path, line, text };
      }),
    );
    const patterns = this.words(include).filter(({ pattern }) => pattern !== undefined);
    const hits = patterns.filter(({ text }) => witnessed.has(text));
    const idle = patterns.filter(
      ({ file, line, pattern }) =>
        !hits.some((hit) => hit.pattern === pattern) &&
        hits.some((hit) => hit.file === file && Math.abs(hit.line - line) <= 2),
    );
    const places = [
      ...verdicts,
      ...idle.map(({ file, line, pattern = '' }) => ({ file, line, text: pattern })),
    ];
    return firstOfEach(places, ({ file, line }) => `${file}:${line}`).toSorted(
      (a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line,
    );
  }

  private measured(): CodeFile[] {
    return this.code.possible.filter(
      (file) => file.parsed && (this.ran.has(file.via) || file.via === this.hook.script),
    );
  }

  private lineOf({ source, parsed }: CodeFile, index: number): string {
    const { start = 0 } = parsed?.tree.statements[index] ?? {};
    return source.slice(start, start + 300).split('\n')[0] ?? '';
  }
}
