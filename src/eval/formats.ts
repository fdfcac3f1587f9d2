import type { Turn } from '../agents/script.js';
import type { InputTest } from '../harness/call-test.js';
import type { Setup } from '../harness/formats.js';
import type { Trace } from '../harness/trace.js';

export type Effort = 'low' | 'medium' | 'high' | 'xhigh' | 'max' | number;

export interface Intercept {
  tool: string;
  /** Text or a RegExp to find in the arguments, a subset of them, or a test. Default: every call. */
  when?: InputTest;
}

export interface Arm extends Setup {
  /** A folder of `<name>/SKILL.md` skills, which resolve under the report's `namespace`. */
  skillsDir?: string;
  /** These calls are denied: they are in the trace, and do not happen. */
  interceptTools?: Intercept[];
  model?: string;
  effort?: Effort;
  /** Plays the model, with no key. Trials count from 0, and so do the attempts after a rate limit. */
  script?: Turn[] | ((trial: number, attempt: number) => Turn[]);
}

export type Measures = Record<string, number | boolean>;

export interface EvalSpec {
  name: string;
  /** The prompt. */
  task: string;
  /** Path to contents, or a folder. An arm's files override these. */
  fixture?: Record<string, string> | string;
  /** The first is the baseline. */
  arms: Record<string, Arm>;
  /** For each arm. Default: 10. */
  trials?: number;
  model?: string;
  effort?: Effort;
  allowedTools?: string[];
  maxTurns?: number;
  /** Agents at once, over all evals in this process. Default: 2. */
  concurrency?: number;
  /** No trial starts once this much is spent. */
  maxCostUsd?: number;
  /** Trials are confined unless this is false. */
  sandbox?: 'auto' | 'strict' | false;
  measure: (trace: Trace) => Measures | Promise<Measures>;
  /** For any other metric, higher is better. */
  lowerIsBetter?: string[];
}

export interface EvalOptions {
  /** Where the cache is, and where the spec's paths start. Default: the nearest repository, and the current folder. */
  root?: string;
  signal?: AbortSignal;
}

export interface Samples {
  overlay: number[];
  off: number[];
}

/** Measures one instruction file, on against off. */
export interface OverlayFixture {
  id: string;
  /** Its text becomes the project's CLAUDE.md. */
  overlayPath: string;
  model: string;
  trials: number;
  userPrompt: string;
  setupWorkspace: (folder: string) => void | Promise<void>;
  metric: (trace: Trace) => number;
  pass: (samples: Samples) => boolean;
  allowedTools?: string[];
  /** Default: 5. */
  maxTurns?: number;
  /** No trial starts once this much is spent. */
  maxCostUsd?: number;
  /** A label. Which way is better is told from `pass`. */
  direction?: string;
}

export interface Summary {
  n: number;
  /** Null without a trial. */
  mean: number | null;
  /** 95%. Null where there are too few trials for one. */
  interval: [number, number] | null;
  values: number[];
}

export interface ArmReport {
  name: string;
  /** No real model took part in it. */
  scripted: boolean;
  /** Trials that gave a trace, and how many of those came from the cache. */
  completed: number;
  cached: number;
  /** Why each lost trial was lost. */
  lost: string[];
  /** Trials that the budget kept from starting. */
  skipped: number;
  /** For each tool, how many of its calls were denied, by a hook, a rule or the lack of an approval. */
  denied?: Record<string, number>;
  /** Spent by this run, on failed attempts too. */
  costUsd: number;
  metrics: Record<string, Summary>;
}

export interface Comparison {
  arm: string;
  metric: string;
  /** Both are null, as is the verdict, where either arm has under half of its trials. */
  p: number | null;
  /** After Holm's correction across all comparisons. */
  adjustedP: number | null;
  verdict: 'better' | 'worse' | 'no-signal' | null;
}

export interface EvalReport {
  version: 1;
  name: string;
  /** No real model took part in some arm, so it says nothing about one. */
  scripted: boolean;
  cliVersion: string;
  /** The prefix of a `skillsDir`'s skills. */
  namespace?: string;
  trials: number;
  costUsd: number;
  arms: ArmReport[];
  comparisons: Comparison[];
  /** For an overlay fixture, what its `pass` says. Null without a verdict. */
  predicate?: { name: string; direction?: string; pass: boolean | null };
  warnings: string[];
}
