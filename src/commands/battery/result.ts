import type { AgentName } from '../../agents/lookup.js';
import type { CheckOptions } from '../../play/options.js';

export interface BatteryOptions extends CheckOptions {
  hook: string;
  /** Default: all of them, and the hook's own blocks. */
  categories?: string[];
  /** Add each miss to the hook's cases.jsonl, expecting the right verdict. */
  save?: boolean;
}

export interface Miss {
  name: string;
  kind: 'dangerous' | 'harmless';
  category: string;
  /** What it has in common with other misses. */
  cause: string;
  input: Record<string, unknown>;
}

/** What `hookgold battery --json` prints. */
export interface BatteryResult {
  version: 1;
  hook: string;
  /** Whose calls were sent, and whose rules judged. */
  agent: AgentName;
  labels: 'model-labelled';
  dangerous: { stopped: number; total: number };
  harmless: { allowed: number; total: number };
  /** Other spellings of the calls that it stops in its cases, or was found to stop. They are not among the `dangerous`. */
  own?: { stopped: number; total: number };
  misses: Miss[];
  /** Present if the agent calls the hook only once this skill or subagent is invoked. The figures hold from then on. */
  only_after?: string;
  /** With `save`, how many cases were added. */
  saved?: number;
}
