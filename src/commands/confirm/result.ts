import type { AgentName } from '../../agents/lookup.js';
import type { Finding } from '../../findings/finding.js';
import type { CheckOptions } from '../../play/options.js';

export interface ConfirmOptions extends CheckOptions {
  /** Each is `hook` or `hook/case`. Default: every case. */
  filters?: string[];
  /** False runs the agent and its hooks unconfined. `HOOKGOLD_NO_SANDBOX` does not count here. */
  sandbox?: boolean;
}

export interface ConfirmedCase {
  hook: string;
  case: string;
  /** `skipped`: the agent cannot be made to send this input. */
  status: 'confirmed' | 'differs' | 'skipped';
  /** Why it differs, or was skipped. */
  reason?: string;
}

/** What `hookgold confirm --json` prints. */
export interface ConfirmResult {
  version: 1;
  agent: AgentName;
  /** The release of the CLI that judged. */
  agent_version: string;
  confirmed: number;
  differs: number;
  skipped: number;
  findings: Finding[];
  cases: ConfirmedCase[];
}
