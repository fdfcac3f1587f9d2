import type { Unjudged } from '../../agents/registration.js';
import type { Decision } from '../../agents/reply.js';
import type { CheckOptions, UserOption } from '../../play/options.js';

export interface InspectOptions extends Omit<CheckOptions, 'sandbox'>, UserOption {}

/** What one hook was seen to do. Each list holds attempts that failed too. */
export interface InspectedHook {
  hook: string;
  /** The file that registers it. */
  file: string;
  events: string[];
  /** Each with an input that shows it. `text` is the start of what it tells, or of the input that it makes. */
  does: {
    effect: Decision | 'rewrite' | 'tells-model' | 'tells-user';
    input: Record<string, unknown>;
    text?: string;
  }[];
  /** The names of the programs that it starts, and the commands among them that install something. */
  runs: string[];
  installs: string[];
  /** Paths from the project or from `~/`, without its own files and the system's. */
  reads: string[];
  writes: string[];
  /** The files and variables that it reads and that usually hold a credential. */
  credentials: string[];
  /** Hosts. `$NAME` is whichever host that variable names. */
  connects: string[];
  /** The most that it adds to one everyday call. */
  ms: number;
  context_chars: number;
  /** How many of its statements ran. Null if its language cannot be measured. */
  reached: { statements: number; of: number } | null;
  /** Its code can start work in the background, which is stopped with the sandbox and so not seen to its end. */
  lingers: boolean;
  /** Statements that did not run, and that would contact a host or install something. */
  unseen: { file: string; line: number; word: string }[];
  /** The first thing that went wrong with it. */
  trouble?: string;
}

/** What `hookgold inspect --json` prints. */
export interface Inspected {
  version: 1;
  hooks: InspectedHook[];
  /** What the hooks that the agent waits for add to one everyday call. `twice` are those that run more than once. */
  calls: {
    event: string;
    tool: string | null;
    hooks: string[];
    ms: number;
    context_chars: number;
    twice: string[];
  }[];
  unjudged: Unjudged[];
}
