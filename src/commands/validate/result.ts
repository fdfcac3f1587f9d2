import type { Decision } from '../../agents/reply.js';
import type { Tally } from '../../cases/result.js';
import type { SessionOptions } from '../../play/options.js';

export interface ValidateOptions extends SessionOptions {
  /** A patch file: judge the working tree plus the patch, against the working tree. */
  patch?: string;
  /** A git commit: judge the working tree against it. */
  base?: string;
  /** A person has reviewed it: its own cases judge it, and it may loosen what the agent is held to. */
  allowCorpusChange?: boolean;
  /** Reject a changed line of a hook that no case runs. */
  coverChanges?: boolean;
  /** False runs hooks unconfined. `HOOKGOLD_NO_SANDBOX` does not count here. */
  sandbox?: boolean;
}

export interface Reason {
  id: 'failing-cases' | 'corpus-changed' | 'uncovered-change' | 'wiring-broken' | 'weakened' | 'new-power';
  message: string;
}

/** One way in which the agent decides otherwise after the change, with its smallest example. */
export interface ChangedDecision {
  /** Null for a permission rule. */
  hook: string | null;
  input: Record<string, unknown>;
  before: Decision;
  after: Decision;
  /** The circumstance in which it does, where the input does not show that. */
  when?: string;
  /** The tool's input as the hook now rewrites it. */
  updated_input?: Record<string, unknown>;
}

/** What `hookgold validate --json` prints. Cases are named `hook/case`. */
export interface Validation extends Tally {
  version: 1;
  accepted: boolean;
  reasons: Reason[];
  /** Those that loosen come first. */
  changes: ChangedDecision[];
  /** Cases that pass in the base and not in the candidate. */
  newly_failing: string[];
  /** Cases that pass in the candidate and not in the base. */
  fixed: string[];
  added: string[];
}
