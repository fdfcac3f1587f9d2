import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { realPath } from '../base/paths.js';
import { edited, lineAt } from '../languages/edits.js';
import type { Language, Syntax, Tree } from '../languages/language.js';
import { languageOf, languageOfName, mayLoadUnnamed } from '../languages/lookup.js';
import { shell } from '../languages/shell/language.js';
import { isDependency } from '../project/command-paths.js';
import { canRead, filesOf, languageOfFile, repositoryFiles, SOURCE_LIMIT } from '../project/hook-files.js';
import type { Hook } from '../project/hook.js';
import { commandsOf } from '../project/users.js';
import { PROBES } from '../sandbox/spec.js';

// The files of a hook that hold code, parsed.

export interface CodeFile {
  /** From the root, without symlinks. */
  path: string;
  /** The path by which the hook knows it. */
  via: string;
  source: string;
  /** Absent if it can be neither measured nor mutated; `reason` then says why. */
  parsed?: {
    syntax: Syntax;
    tree: Tree;
    /** With probes, whose names start with its `id`. */ probed: string;
  };
  reason?: string;
  /** The line of each statement. Without a syntax tree, each line that is neither blank nor a comment stands for one. */
  lines: number[];
  id: number;
}

export interface Code {
  /** What the hook certainly loads or starts, or would if a case went there. */
  certain: CodeFile[];
  /** Those, and all that it might run. */
  possible: CodeFile[];
}

const MOST_POSSIBLE = 200;

/** Reads each file once, however many hooks use it. */
export class CodeReader {
  private readonly files = new Map<string, Promise<CodeFile>>();
  private readonly hooks = new Map<Hook, Promise<Code>>();

  constructor(private readonly root: string) {}

  of(hook: Hook): Promise<Code> {
    const code = this.hooks.get(hook) ?? this.find(hook);
    this.hooks.set(hook, code);
    return code;
  }

  private async find(hook: Hook): Promise<Code> {
    const { root } = this;
    const { all, loaded } = filesOf(root, hook);
    const read = async (paths: string[]): Promise<CodeFile[]> => [
      ...new Set(await Promise.all(paths.flatMap((path) => this.read(hook, path) ?? []))),
    ];
    const named = await read(all);
    const mayLoadOthers =
      mayLoadUnnamed(commandsOf(hook).join('\n')) ||
      named.some(({ path, source }) => (languageOf(path, source) ?? shell).loadsUnnamed?.test(source));
    const shared = (path: string): number =>
      path.split('/').findIndex((part, index) => part !== hook.script?.split('/')[index]);
    const others = (mayLoadOthers ? repositoryFiles(root) : [])
      .filter((path) => languageOfName(path)?.syntax !== undefined)
      .toSorted((a, b) => shared(b) - shared(a) || (a < b ? -1 : 1))
      .slice(0, MOST_POSSIBLE);
    // A script in a language that cannot be measured gives no sign of having run, so its mention counts.
    return {
      certain: [...new Set([...(await read(loaded)), ...named.filter(({ parsed }) => !parsed)])],
      possible: await read([...all, ...others]),
    };
  }

  private read(hook: Hook, via: string): Promise<CodeFile> | undefined {
    const real = realPath(join(this.root, via));
    if (real === undefined || !canRead(this.root, hook, via) || isDependency(`/${via}`)) return undefined;
    const path = relative(this.root, real);
    const known = this.files.get(path);
    if (known) return known;
    const bytes = statSync(real).size > SOURCE_LIMIT ? undefined : readFileSync(real);
    const language = languageOfFile(this.root, hook, via, bytes?.toString() ?? '');
    if (!language && via !== hook.script) return undefined;
    // A byte order mark changes what a shell script does, and nothing in the other languages.
    const source = language === shell ? (bytes?.toString() ?? '') : new TextDecoder().decode(bytes);
    const lines = source
      .split('\n')
      .flatMap((text, index) => (/^\s*(?:#|\/\/|$)/.test(text) ? [] : index + 1));
    const file = parsedFile({ path, via, source, lines, id: this.files.size }, language, bytes);
    this.files.set(path, file);
    return file;
  }
}

async function parsedFile(
  file: CodeFile,
  language: Language | undefined,
  bytes: Buffer | undefined,
): Promise<CodeFile> {
  const syntax = await language?.syntax?.();
  if (!syntax) return { ...file, reason: 'it is not shell, Python, JavaScript or TypeScript' };
  if (!bytes || !isUtf8(bytes)) return { ...file, reason: bytes ? 'it is not UTF-8' : 'it is too big' };
  const tree = syntax.read(file.source, file.path);
  if (!tree) return { ...file, reason: 'it could not be parsed' };
  const lines = tree.statements.map(({ start }) => lineAt(file.source, start));
  return {
    ...file,
    lines,
    parsed: { syntax, tree, probed: edited(file.source, tree.probes(`${PROBES}/${file.id}.`)) },
  };
}
