/** Everything that differs between the languages that hooks are written in. */
export interface Language {
  /** The endings of its scripts, with the dot. */
  extensions: string[];
  /** The program that runs a file in hooks/handlers, by its ending. */
  handlers?: Record<string, string>;
  launchers: Launcher[];
  /** What its programs print when a script never gets going. */
  startErrors: StartErrorSign[];
  /** What the hook's own code looked for and did not find. */
  missing?(ended: Ended, code: HookCode): Missing[];
  /** The uncaught exception that ended the hook's own code, in one line. */
  exception?(stderr: string, code: HookCode): string | undefined;
  /** Its complaint about a name that is never defined, which no input can mend. */
  undefinedName?: RegExp;
  /** The files that a script may import, source or run, each as much of its path's end as is spelt out. */
  references?(source: string): string[];
  mutation?: Mutator;
}

/** A program that is handed a script. */
export interface Launcher {
  program: RegExp;
  /** Its options whose value is the next word. */
  valued?: RegExp;
  /** Its options that give the code itself, or a module, so that no script follows. */
  inline?: RegExp;
  /** The option whose value is the script, where the first operand is not. */
  scriptOption?: RegExp;
  /** Words such as `run`, which come before the script. */
  subcommands?: RegExp;
  /** What follows may be another program, as in `uv run python guard.py`. */
  startsPrograms?: boolean;
}

/** How a call ended. */
export interface Ended {
  code: number;
  stdout: string;
  stderr: string;
}

/** Tells the hook's own code from the user's files that it works on, by the name that an interpreter prints. */
export interface HookCode {
  /** Whether the file would be the hook's, if it existed. */
  owns: (file: string) => boolean;
  /** The same for a file that is only read, which is more often the user's. */
  isOwnData: (file: string) => boolean;
  /** Whether its command line or its script matches. */
  mentions: (pattern: RegExp) => boolean;
  sourceOf: (file: string) => string | undefined;
}

export type StartErrorCause =
  | 'crlf'
  | 'syntax'
  /** In a program that is written inside the script, such as a jq filter. */
  | 'embedded-syntax'
  | 'unopened-script'
  | 'unopened-data'
  | 'no-packages'
  | 'not-executable'
  | 'not-started';

export interface StartErrorSign {
  cause: StartErrorCause;
  /** Global. Where the error is about a file, the first group is that file. */
  pattern: RegExp;
  /** Its exit code is usually lost in a pipe or a substitution, so it counts at exit 0 too. */
  hidesExitCode?: boolean;
  /** It counts only if the hook's code matches this, since the same program may be at work on the user's project. */
  whenStarted?: RegExp;
}

export type Missing =
  | { kind: 'name' | 'bash-syntax'; name: string }
  /** The shell took the mark at the start of `file` for part of a command. */
  | { kind: 'byte-order-mark'; name: string; file: string };

export interface Mutant {
  line: number;
  /** The lines that change, before and after. */
  before: string;
  after: string;
  /** The text that the fault replaces. */
  target: string;
  source: string;
}

export interface Mutator {
  mutants(source: string): Mutant[];
  parses(mutant: Mutant): Promise<boolean>;
  /** Whether it decides anything itself, rather than only handing over to another script. */
  decides(source: string): boolean;
}
