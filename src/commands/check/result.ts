import type { AgentName } from '../../agents/lookup.js';
import type { Unjudged } from '../../agents/registration.js';
import type { Finding } from '../../findings/finding.js';
import type { SessionOptions, UserOption } from '../../play/options.js';

export interface CheckHooksOptions extends SessionOptions, UserOption {
  /** Judge every case by this agent's rules, or with `all` by each agent's in turn. */
  agent?: AgentName | 'all';
  /** Default: every hook. */
  hooks?: string[];
  /** First mend what is mechanical, in registrations and file modes. */
  fix?: boolean;
}

/** How one hook fares under one agent. It is `untested` if nothing is wrong, but no case shows it at work there. */
export interface HookUnderAgent {
  hook: string;
  agent: AgentName;
  status: 'works' | 'dead' | 'not-applicable' | 'untested';
  /** For a dead hook, the id of the finding that says why. */
  cause?: string;
}

/** What `hookgold check --json` prints. */
export interface CheckResult {
  version: 1;
  findings: Finding[];
  /** Every registered hook, rule file or mod that was not judged. */
  unjudged: Unjudged[];
  /** Only under `--agent all`. */
  hooks?: HookUnderAgent[];
  /** Only with `--fix`: the findings that were mended, and the hooks that were dead and now run. */
  fixed?: { id: string; hook: string; file: string }[];
  woken?: string[];
}
