import { join } from 'node:path';
import type { Failure } from '../match/failure.js';
import { PLACES } from '../sandbox/world.js';

// Each captures the file that the interpreter complains about.
const CANNOT_OPEN = [
  /^\S*python[\d.]*: can't open file '(.+)': \[Errno \d+\].*$/m,
  /^(?:\S*\/)?(?:da)?sh: 0: (?:cannot open|Can't open) (.+?)(?:: No such file.*|: Permission denied)?$/m,
  /^(?:\S*\/)?(?:bash|zsh): (?:can't open input file: (.+)|(?!line \d+:)(.+): (?:No such file or directory|Permission denied|Is a directory))$/m,
  /^Can't open perl script "(.+)": .*$/m,
  /^\S*ruby: No such file or directory -- (.+) \(LoadError\)$/m,
  /^\S*awk: (?:fatal: )?(?:cannot|can't) open (?:source file |file )?[`"]?([^'"\s]+).*$/m,
  /^Error: Cannot find module '(\/.+)'$(?=[^]*requireStack: \[\])/m,
];

const DOES_NOT_PARSE = [
  /^(.+?): (?:-c: )?line \d+: (?:syntax error(?! in expression|: (?:operand|invalid))|unexpected (?:EOF|token|argument)|conditional binary).*$/m,
  /^(.+?): \d+: Syntax error: .*$/m,
  /^ {2}File "(.+)", line \d+\n(?: {4}.*\n)*(?:Syntax|Indentation|Tab)Error: .*$/m,
  /^(?:file:\/\/)?(\/.+):\d+\n(?:.*\n){1,3}SyntaxError: .*$(?=\n {4}at .*\(node:(?:internal\/)?(?:modules|vm))/m,
  /^syntax error at (.+) line \d+.*$/m,
];

// The command itself, or the interpreter on its first line.
const CANNOT_EXECUTE =
  /^(?:setsid: failed to execute .*|(?:\/usr\/bin\/)?env: .*: No such file or directory|(?:\/bin\/)?(?:ba)?sh: (?:line )?\d+: (?:exec: .*|.*\/.*): (?:not found|Permission denied|No such file or directory|cannot execute.*|.*bad interpreter.*))$/m;

const CARRIAGE_RETURN = /^(.+?): (?:line )?\d+: .*(?:\r.+|\\r')/m;
const SEARCHED_CHARACTERS = 16_384;

/**
 * Tells from a run's own stderr that the handler never really ran, which often exits 2 like a block.
 * A hook may relay such an error about the user's files, so it must be about the hook's code: the repository,
 * the `shown` folders, or an inline command.
 */
export function launchError(code: number, stderr: Buffer, shown: string[]): Failure | undefined {
  if (stderr.length === 0) return undefined;
  const text = stderr.toString('utf8', Math.max(0, stderr.length - SEARCHED_CHARACTERS));
  const isHookCode = (file: string): boolean =>
    /^(?:\/bin\/)?(?:ba)?sh$/.test(file) ||
    [PLACES.repo, ...shown.map((path) => join(PLACES.project, path))].some((folder) =>
      `${join(file.startsWith('/') ? '' : PLACES.project, file)}/`.startsWith(`${folder}/`),
    );
  const find = (patterns: RegExp[], accept: (file: string, said: string) => boolean): string | undefined =>
    patterns
      .map((pattern) => pattern.exec(text))
      .find((match) => match && accept(match[1] ?? match[2] ?? '', match[0]))?.[0];

  const crlf = find([CARRIAGE_RETURN], isHookCode);
  if (crlf)
    return failure(
      'the handler has CRLF line endings',
      crlf,
      'The agent cannot run it either. Save it with LF line endings.',
    );
  const unparsed = find(DOES_NOT_PARSE, isHookCode);
  if (unparsed) return failure('the handler does not parse', unparsed);
  if (code === 0) return undefined;
  const unopened = find(CANNOT_OPEN, (file, said) => isHookCode(file) || text.trim() === said);
  if (unopened) return failure('a script could not be opened', unopened);
  const unstarted = code === 126 || code === 127 ? CANNOT_EXECUTE.exec(text) : null;
  return unstarted?.index === 0 ? failure('the handler could not be started', unstarted[0]) : undefined;
}

function failure(what: string, said: string, hint?: string): Failure {
  const lines = said.split('\n');
  const cause = lines.length > 1 ? `${lines[0]?.trim()}: ${lines.at(-1)}` : said;
  return { check: 'handler', message: `${what}: ${cause}`, ...(hint && { hint }) };
}
