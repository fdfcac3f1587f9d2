import type { SessionOptions } from '../../play/options.js';

export interface MutateOptions extends SessionOptions {
  /** Default: every hook that has cases. */
  hooks?: string[];
  /** Try only the mutant of this name. */
  only?: string;
  /** Try only this part of the mutants. `index` counts from 1. */
  shard?: { index: number; count: number };
  /** False runs mutants unconfined. `HOOKGOLD_NO_SANDBOX` does not count here. */
  sandbox?: boolean;
}

export interface MutantResult {
  /** It stays the same as long as the mutated lines do. */
  name: string;
  /** The hook's script, or one of its libraries. */
  file: string;
  line: number;
  before: string;
  after: string;
  outcome: 'caught' | 'missed' | 'timeout' | 'invalid';
}

export interface HookMutation {
  hook: string;
  /** Its script, from the root. */
  file: string | null;
  /** caught / (caught + missed); null if that is 0 of 0. */
  score: number | null;
  mutants: MutantResult[];
  /** Why it has no mutants. */
  not_mutated?: string;
  /** Scripts of its own that cannot be mutated, so the score says nothing of them. */
  helpers?: string[];
}

/** What `hookgold mutate --json` prints. */
export interface Mutation {
  version: 1;
  score: number | null;
  hooks: HookMutation[];
}
