import type { Cache } from '../sandbox/spec.js';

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
  /** What its code holds where it may load files whose names are not spelt out. */
  loadsUnnamed?: RegExp;
  /** Its package managers, each with what a hook's command or script holds where it starts that. */
  managers?: { started: RegExp; cache(): Cache }[];
  /** Global. What those print on stderr only because each sandbox is their first start. */
  noise?: RegExp;
  /** Absent if it can be neither measured nor mutated. A parser is loaded only when it is needed. */
  syntax?(): Promise<Syntax>;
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
  /** The last script that its command names, from the root. It may be empty. */
  script: string;
}

export type StartErrorCause =
  | 'crlf'
  | 'syntax'
  /** In a program that is written inside the script, such as a jq filter. */
  | 'embedded-syntax'
  | 'unopened-script'
  | 'unopened-data'
  | 'no-packages'
  | 'no-server'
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
  /** The command that fetches what is missing, given the hook's scripts. */
  remedy?: (said: string, script: string) => string;
}

export type Missing =
  | { kind: 'name' | 'bash-syntax'; name: string }
  /** The shell took the mark at the start of `file` for part of a command. */
  | { kind: 'byte-order-mark'; name: string; file: string };

/** A stretch of a script's text, by offsets. */
export interface Span {
  start: number;
  end: number;
}

/** Replaces a stretch of text. */
export interface Edit extends Span {
  text: string;
}

export type FaultKind = 'exit' | 'condition' | 'operator' | 'delete' | 'stream' | 'decision' | 'drop';

/** A small fault, for a mutant. */
export interface Fault extends Edit {
  kind: FaultKind;
  /** Where the code starts that must run for it to matter, if that is before the fault. */
  from?: number;
}

/** What coverage and mutation need of a language. */
export interface Syntax {
  /** Undefined if the script does not parse. */
  read(source: string, file: string): Tree | undefined;
  /** Whether each mutant parses. */
  parse(mutants: { source: string; target: string }[], file: string): Promise<boolean[]>;
}

export interface Tree {
  /** What can run or not. Of a statement that holds others, this is the whole. */
  statements: Span[];
  /** The insertions by which each statement, when it runs, makes a file: the prefix and then its index. */
  probes(prefix: string): Edit[];
  faults(): Fault[];
  /** Each smallest part of a test, such as both sides of an `&&`. One comes before those inside it. The test of a loop has none. */
  conditions(): Condition[];
  /** The body of each function that has a name. */
  functions(): (Span & { name: string })[];
}

/** A part of a test that holds or not. */
export interface Condition extends Span {
  /** The insertions by which it makes a file: the mark, and then 1 where it holds and 0 where it does not. */
  probes(mark: string): Edit[];
  /** The insertions by which it always holds, or never. It still runs. */
  fixed(holds: boolean): Edit[];
}
