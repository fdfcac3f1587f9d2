import type { Agent } from '../agents/agent.js';
import { agentNamed, type AgentName } from '../agents/lookup.js';
import type { Settings } from '../corpus/formats.js';

/** What every function that runs hooks takes. */
export interface SessionOptions {
  /** The repository. Default: the nearest folder, at or above the current one, that holds `.harness-evals`. */
  root?: string;
  /** How many cases run at once. */
  jobs?: number;
  /** False runs hooks unconfined. Default: true, unless `HOOKGOLD_NO_SANDBOX=1`. */
  sandbox?: boolean;
  /** Stops the work: its hooks are killed, no result is written, and the promise rejects. */
  signal?: AbortSignal;
}

export interface CheckOptions extends SessionOptions {
  /** Judge every case by this agent's rules, whatever its settings say. */
  agent?: AgentName;
}

export interface UserOption {
  /** Also take in the user's own settings and installed plugins. It then needs no repository. */
  user?: boolean;
}

export interface RunOptions extends CheckOptions {
  /** Each is `hook` or `hook/case`. Default: every case. */
  filters?: string[];
  /** Run each case this many times, and fail it if its result varies. */
  repeat?: number;
  /** Run only this part of the hooks. `index` counts from 1. */
  shard?: { index: number; count: number };
  /** Test what is staged in git, and add the faults of `check` that HEAD lacks to `findings`. No file is written. */
  staged?: boolean;
  /** First rewrite the expectations that no longer match. No result file is written. */
  update?: boolean;
  /** Also measure which lines the cases run, and write `lcov.info` beside the results. */
  coverage?: boolean;
  /** Implies `coverage`. The command exits 1 below this ratio. */
  minCoverage?: number;
}

export function isConfined({ sandbox }: SessionOptions): boolean {
  return sandbox ?? process.env.HOOKGOLD_NO_SANDBOX !== '1';
}

/** The agent of `--agent`, if one is chosen. */
export function chosenAgent({ agent }: CheckOptions): Agent | undefined {
  return agent === undefined ? undefined : agentNamed(agent);
}

/** The same, as settings that outrank a case's own. */
export function agentSetting(options: CheckOptions): Settings {
  const agent = chosenAgent(options);
  return agent ? { agent: agent.name } : {};
}
