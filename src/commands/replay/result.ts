import type { Decision } from '../../agents/reply.js';
import type { CheckOptions, UserOption } from '../../play/options.js';

export interface ReplayOptions extends CheckOptions, UserOption {
  /** Transcripts, or JSON Lines of hook inputs. Default: this repository's sessions in the agents' folders in HOME. */
  files?: string[];
  hook?: string;
  /** An ISO date or time. */
  since?: string;
  /** A git commit whose hooks are run too. */
  base?: string;
  /** Add cases that show each distinct behaviour. */
  save?: boolean;
  /** False runs hooks unconfined. `HOOKGOLD_NO_SANDBOX` does not count here. */
  sandbox?: boolean;
}

/** What `hookgold replay --json` prints. Secrets in its inputs are masked. */
export interface Replayed {
  version: 1;
  /** The files that were read. */
  files: string[];
  /** The distinct events that a hook is registered for. */
  events: number;
  /** Lines that are in no known format, or cut off. */
  unknown_lines: number;
  hooks: {
    hook: string;
    events: number;
    blocked: number;
    asked: number;
    /** The calls that crashed, timed out, or gave a reply that the agent discards. */
    errors: number;
    p95_ms: number;
    /** Present if it kept timing out, here or in the base, and so was not sent the other events. */
    gave_up?: true;
  }[];
  acted: { hook: string; decision: Decision; input: Record<string, unknown> }[];
  /** What the agent itself recorded of hooks that failed in those sessions, the commonest first. */
  failures: {
    /** Its name, or its command if nothing registers that now. */
    hook: string;
    events: string[];
    count: number;
    /** The time of the last, and its error. */
    last: string | null;
    error: string;
  }[];
  /** Only with `base`. */
  changed?: {
    hook: string;
    before: Decision;
    after: Decision;
    input: Record<string, unknown>;
    /** Present if the hook now fails on this event, and the base's did not. */
    failure?: 'timeout' | 'error';
  }[];
  /** With `save`, how many cases were added. */
  saved?: number;
}
