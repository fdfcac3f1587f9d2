import type { AgentName } from '../../agents/lookup.js';
import type { Unjudged } from '../../agents/registration.js';
import type { Decision } from '../../agents/reply.js';
import type { InputChoice } from '../../corpus/formats.js';
import type { CheckOptions, UserOption } from '../../play/options.js';

export interface ExplainOptions extends CheckOptions, InputChoice, UserOption {
  /** The name of a folder in .harness-evals/states, which the hooks see in place of the repository. */
  state?: string;
}

export interface ExplainedHook {
  /** Its name; for one that is no command, its type. */
  hook: string;
  /** The file that registers it. */
  file: string;
  fires: boolean;
  /** Why it does not fire, or why its reply comes to this decision. */
  reason?: string;
  decision?: Decision;
  model_sees?: string;
  /** The tool's input as it rewrites it. */
  updated_input?: Record<string, unknown>;
  duration_ms?: number;
  /** These three are present if it was called. The code is null if it did not end. */
  exit_code?: number | null;
  stdout?: string;
  stderr?: string;
}

/** What `hookgold explain --json` prints. */
export interface Explained {
  version: 1;
  agent: AgentName;
  event: string;
  /** What the agent does in the end. */
  decision: Decision;
  hooks: ExplainedHook[];
  /** The permission rules that match. */
  rules: { kind: 'deny' | 'ask' | 'allow'; rule: string; file: string }[];
  /** What else may have a say, and was not asked. */
  unjudged: Unjudged[];
}
