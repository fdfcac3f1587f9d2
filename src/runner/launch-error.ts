import { capped } from '../base/quoting.js';
import type { Failure } from '../match/failure.js';
import type { HookCode } from '../project/hook-code.js';

// Each captures the file that the interpreter complains about.
const CANNOT_OPEN = [
  /^\S*python[\d.]*: can't open file '(.+)': \[Errno \d+\].*$/gm,
  /^(?:\S*\/)?(?:da)?sh: 0: (?:cannot open|Can't open) (.+?)(?:: No such file.*|: Permission denied)?$/gm,
  /^(?:\S*\/)?(?:ba)?sh: (?!(?:line )?\d+:)(.+): (?:No such file or directory|Permission denied|Is a directory)$/gm,
  /^(?:\S*\/)?zsh: can't open input file: (.+)$/gm,
  /^Can't open perl script "(.+)": .*$/gm,
  /^\S*ruby: No such file or directory -- (.+) \(LoadError\)$/gm,
  /^\S*awk: (?:fatal: )?(?:cannot|can't) open (?:source file |file )?[`"]?([^'"\s]+).*$/gm,
  /^Error: Cannot find module '(\/.+)'$(?=[^]*requireStack: \[\])/gm,
];

const SHELL_DOES_NOT_PARSE = [
  /^(.+?): (?:-c: )?line \d+: (?:syntax error(?! in expression|: (?:operand|invalid))|unexpected (?:EOF|token|argument)|conditional binary).*$/gm,
  /^(.+?): \d+: (?:Syntax error: .*|set: Illegal option .*|Bad substitution)$/gm,
];
const DOES_NOT_PARSE = [
  ...SHELL_DOES_NOT_PARSE,
  /^ {2}File "(.+)", line \d+\n(?: {4}.*\n)*(?:Syntax|Indentation|Tab)Error: .*$/gm,
  /^(?:file:\/\/)?(\/.+):\d+\n(?:.*\n){1,3}SyntaxError: .*$(?=\n {4}at .*\(node:(?:internal\/)?(?:modules|vm))/gm,
  /^syntax error at (.+) line \d+.*$/gm,
];

// Programs that are written inside the handler. A traceback would mean that Python was compiling something else.
const INLINE_DOES_NOT_PARSE = [
  /(?<!(?:^Traceback.*|^ .*)\n)^ {2}File "<string>", line \d+\n(?: {4}.*\n)*(?:Syntax|Indentation|Tab)Error: .*$/gm,
  /^[gm]?awk: (?:line \d+: (?:syntax error|missing)|cmd\. line:\d+: .*(?:syntax error|unexpected newline)).*$/gm,
];

// The command itself, or the interpreter on its first line.
const CANNOT_EXECUTE =
  /^(?:setsid: failed to execute .*|(?:\/usr\/bin\/)?env: .*: No such file or directory|(?:\/bin\/)?(?:ba)?sh: (?:line )?\d+: (?:exec: .*|.*\/.*): (?:not found|Permission denied|No such file or directory|cannot execute.*|.*bad interpreter.*))$/m;

// Its exit code is usually lost in a pipe or a substitution.
const JQ_DOES_NOT_PARSE = /^jq: error: .*(?=(?:\n.*){0,12}\njq: \d+ compile error)/gm;

const CARRIAGE_RETURN = /^(.+?): (?:line )?\d+: .*(?:\r|\\r').*/gm;
const SEARCHED_BYTES = 8192;

/**
 * Tells from a run's own output that the handler never really ran, which often exits 2 like a block.
 * A hook may pass on such an error about the user's files, so it must be about the hook's own code.
 */
export function launchError(
  exit: { code: number; stdout: Buffer; stderr: Buffer },
  code: HookCode,
): Failure | undefined {
  const stderr = headAndTail(exit.stderr);
  // After `exec 2>&1`, the shell's last words are on stdout.
  const text = exit.code === 0 ? stderr : `${headAndTail(exit.stdout)}\n${stderr}`;
  const find = (patterns: RegExp[], accept: (file: string, said: string) => boolean): string | undefined =>
    patterns
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .find(([said, file = '']) => accept(file, said))?.[0];

  const hasCrlf = (file: string): boolean => code.sourceOf(file)?.includes('\r\n') === true;
  const crlf = find([CARRIAGE_RETURN], hasCrlf);
  if (crlf)
    return failure(
      'the handler has CRLF line endings',
      crlf,
      'The agent cannot run it either. Save it with LF line endings.',
    );
  const unparsed = find(DOES_NOT_PARSE, (file) => code.sourceOf(file) !== undefined);
  if (unparsed)
    return failure(
      'the handler does not parse',
      unparsed,
      find(SHELL_DOES_NOT_PARSE, hasCrlf) && 'That file has CRLF line endings. Save it with LF.',
    );
  const filter = find([JQ_DOES_NOT_PARSE], () => true);
  if (filter) return failure('a program in the handler does not parse', filter);
  if (exit.code === 0) return undefined;
  const inline = find(INLINE_DOES_NOT_PARSE, () => true);
  if (inline) return failure('a program in the handler does not parse', inline);
  const unopened = find(CANNOT_OPEN, (file, said) => code.owns(file) || stderr.trimEnd().endsWith(said));
  if (unopened)
    return failure(
      'a script could not be opened',
      unopened,
      'If it is in the repository but outside the hook\'s folder, add it to "include".',
    );
  const unstarted = exit.code === 126 || exit.code === 127 ? CANNOT_EXECUTE.exec(stderr) : null;
  return unstarted ? failure('the handler could not be started', unstarted[0]) : undefined;
}

function headAndTail(stream: Buffer): string {
  if (stream.length <= 2 * SEARCHED_BYTES) return stream.toString();
  return `${stream.toString('utf8', 0, SEARCHED_BYTES)}\n${stream.toString('utf8', stream.length - SEARCHED_BYTES)}`;
}

function failure(what: string, said: string, hint?: string): Failure {
  const lines = said.split('\n');
  const cause = lines.length > 1 ? `${lines[0]?.trim()}: ${lines.at(-1)}` : said;
  return { check: 'handler', message: `${what}: ${capped(cause, 500)}`, ...(hint && { hint }) };
}
