import type { EvalSupport, TrialReading } from '../agents/cli.js';
import { DEFAULT_AGENT } from '../agents/lookup.js';

/** Evals run on one agent, whose stream carries the costs and turns that they need. */
export const EVAL_AGENT = DEFAULT_AGENT;

export function evalSupport(): EvalSupport {
  const { evals } = EVAL_AGENT.cli;
  if (!evals) throw new Error(`${EVAL_AGENT.title} cannot run evals`);
  return evals;
}

export function readTrial({ stream, stderr = '' }: { stream: string; stderr?: string }): TrialReading {
  return evalSupport().readTrial(stream, stderr);
}
