import { textOf } from '../base/fields.js';

/** What the agent does with a reply. docs/cases.md defines each. */
export type Decision = 'block' | 'ask' | 'allow' | 'defer' | 'halt' | 'none';

export interface Reply {
  /** Null if the hook was killed by a signal or by its timeout. */
  code: number | null;
  stdout: string;
  stderr: string;
  timedOut?: boolean;
  /** The hook is registered with `onFailure: "block"`. */
  blocksOnFailure?: boolean;
  /** The hook is registered with `async: true`. */
  inBackground?: boolean;
  /** The name of the event under which it is registered, where that chooses a dialect. */
  ownEvent?: string;
  /** The keys of its registration. */
  options?: Record<string, unknown>;
  /** The tool whose call it is about, by its common name. */
  tool?: string;
}

export interface Outcome {
  decision: Decision;
  /** The agent's reason for the decision, for a person to read. */
  why: string;
  /** The pieces of the hook's text that reach the model. */
  modelSees: string[];
  /** Why the agent throws away JSON that was meant as a reply. */
  discarded?: string;
  /** A block that could have told the model why, and does not. */
  unexplained?: boolean;
  /** The lengths of a context of which the model gets only a part. */
  cut?: { from: number; to: number };
  /** It cancels the verdicts of the hooks that ran before it, or of all others. */
  overrules?: 'earlier' | 'all';
  /** The tool's input as the hook replaced it. */
  updatedInput?: Record<string, unknown>;
}

/** Whether the decision keeps the action from going ahead by itself. */
export function stops(decision: Decision | undefined): boolean {
  return decision === 'block' || decision === 'ask';
}

/** Those of the values that are text. */
export function told(...texts: unknown[]): string[] {
  return texts.map(textOf).filter((text) => text !== '');
}

/** The outcome, with each of its texts as `shorten` leaves it. */
export function shortened(outcome: Outcome, shorten: (text: string) => string): Outcome {
  const long = outcome.modelSees.find((text) => shorten(text) !== text);
  if (long === undefined) return outcome;
  const cut = { from: long.length, to: shorten(long).length };
  return {
    ...outcome,
    modelSees: told(...outcome.modelSees.map(shorten)),
    ...(!stops(outcome.decision) && { cut }),
  };
}

/** So many characters from each end. */
export function headAndTail(text: string, head: number, tail = head): string {
  return `${text.slice(0, head)}\n${text.slice(text.length - tail)}`;
}

export function noVerdict(why: string, discarded?: string): Outcome {
  return {
    decision: 'none',
    why: discarded ? `the JSON is ignored: ${discarded}` : why,
    modelSees: [],
    ...(discarded && { discarded }),
  };
}

/** What the agent makes of a reply that it did not wait for. */
export function unawaited(modelSees: string[], discarded?: string): Outcome {
  const why = 'it is registered with "async": true, so the agent does not wait for it';
  return { decision: 'none', why, modelSees, ...(discarded && { discarded }) };
}

/** A shell, and so hookgold, reports a death by signal as 128 plus its number. */
export function wasKilled({ code }: Reply): boolean {
  return code === null || (code > 128 && code < 160);
}
