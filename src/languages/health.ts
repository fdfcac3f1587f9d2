// Did the hook really run? An interpreter that cannot open or parse a script often exits 2, like a block.
import type { Ended, HookCode, Missing, StartErrorCause, StartErrorSign } from './language.js';
import { LANGUAGES } from './lookup.js';

export interface StartError {
  cause: StartErrorCause;
  /** The complaint, in one line. */
  said: string;
  /** The file that it is about, if any, and whether that has CRLF line endings. */
  file?: string;
  hasCrlf: boolean;
  /** The command that mends it. */
  remedy?: string;
}

/** Packages that the sandbox cannot fetch are there on the user's machine, so that error says nothing about the hook. */
export function isOfSandbox(error: Partial<StartError> | undefined): boolean {
  return error?.cause === 'no-packages';
}

export type Crash =
  | { kind: 'exception'; said: string }
  /** Exit 126 or above, as after a signal or a missing command. `said` may be empty. */
  | { kind: 'died'; said: string };

export type Health =
  | { kind: 'never-ran'; error: StartError }
  | {
      kind: 'ran';
      /** The commands, sourced files and modules that its own code could not find. */ missing: Missing[];
      crash?: Crash;
      /** The complaint about a name that is never defined, if it ended on one. */
      undefinedName?: string;
    };

const SEARCHED_CHARACTERS = 8192;
const SIGNS = LANGUAGES.flatMap(({ startErrors }) => startErrors);

/** Reads a call's own output. A hook may pass on an error about the user's files, so only one about its own code counts. */
export function healthOf({ code, stdout, stderr }: Ended, hookCode: HookCode): Health {
  if (code === 0 && stderr === '') return { kind: 'ran', missing: [] };
  const ended = { code, stdout: headAndTail(stdout), stderr: headAndTail(stderr) };
  const error = startErrorOf(ended, hookCode);
  if (error) return { kind: 'never-ran', error };
  return {
    kind: 'ran',
    missing: LANGUAGES.flatMap((language) => language.missing?.(ended, hookCode) ?? []),
    crash: crashOf(ended, hookCode),
    undefinedName:
      code === 1
        ? LANGUAGES.map(({ undefinedName }) => undefinedName?.exec(ended.stderr)?.[0]).find(Boolean)
        : undefined,
  };
}

function startErrorOf(
  { code, stdout, stderr }: Ended,
  { owns, isOwnData, mentions, sourceOf, script }: HookCode,
): StartError | undefined {
  // After `exec 2>&1`, the shell's last words are on stdout.
  const text = code === 0 ? stderr : `${stdout}\n${stderr}`;
  const hasCrlf = (file: string): boolean => sourceOf(file)?.includes('\r\n') === true;
  const isLast = (said: string): boolean => stderr.trimEnd().endsWith(said);
  const cannotExecute = (_: string, said: string): boolean =>
    (code === 126 || code === 127) && stderr.includes(said);
  // When each counts, the most telling first.
  const counts: Record<
    Exclude<StartErrorCause, 'no-server'>,
    (file: string, said: string, sign: StartErrorSign) => boolean
  > = {
    crlf: hasCrlf,
    syntax: (file) => sourceOf(file) !== undefined,
    'embedded-syntax': (_, __, { hidesExitCode }) => code !== 0 || hidesExitCode === true,
    'unopened-script': (file, said) => code !== 0 && (owns(file) || isLast(said)),
    'unopened-data': (file, said) => code !== 0 && isOwnData(file) && isLast(said),
    'no-packages': (_, __, { whenStarted = /^/ }) => code !== 0 && mentions(whenStarted),
    'not-executable': cannotExecute,
    'not-started': cannotExecute,
  };
  for (const [cause, accepts] of Object.entries(counts)) {
    for (const sign of SIGNS.filter((each) => each.cause === cause)) {
      const found = [...text.matchAll(sign.pattern)].find(([said, file = '']) => accepts(file, said, sign));
      if (!found) continue;
      const lines = found[0].split('\n').map((line) => line.trim());
      const said = lines.length > 1 ? `${lines[0]}: ${lines.at(-1)}` : found[0];
      return {
        cause: sign.cause,
        said,
        file: found[1],
        hasCrlf: hasCrlf(found[1] ?? ''),
        remedy: sign.remedy?.(said, script),
      };
    }
  }
  return undefined;
}

function crashOf({ code, stderr }: Ended, hookCode: HookCode): Crash | undefined {
  const text = stderr.trimEnd();
  const exception =
    code === 1 ? LANGUAGES.map((language) => language.exception?.(text, hookCode)).find(Boolean) : undefined;
  if (exception) return { kind: 'exception', said: exception };
  return code < 126 ? undefined : { kind: 'died', said: text.slice(text.lastIndexOf('\n') + 1) };
}

function headAndTail(text: string): string {
  return text.length <= 3 * SEARCHED_CHARACTERS
    ? text
    : `${text.slice(0, 2 * SEARCHED_CHARACTERS)}\n${text.slice(-SEARCHED_CHARACTERS)}`;
}
