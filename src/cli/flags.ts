import { UserError } from '../base/user-error.js';
import { isConfined } from '../play/options.js';
import { printNote } from '../report/output.js';
import { CannotConfine, BY_VARIABLE } from '../sandbox/diagnosis.js';

export interface CommonFlags {
  root?: string;
  json?: boolean;
}

export interface SandboxFlags extends CommonFlags {
  /** False after --no-sandbox. */
  sandbox: boolean;
  jobs?: number;
}

let heedsVariable = false;

/** An error as this command shows it. */
export function withWayOut(error: UserError): Pick<UserError, 'message' | 'hint'> {
  const { message, hint } = error;
  return heedsVariable && error instanceof CannotConfine
    ? { message, hint: `${hint} ${BY_VARIABLE}` }
    : error;
}

/** Whether hooks are to be confined, by the flag and the variable. */
export function confinement({ sandbox }: SandboxFlags): boolean {
  heedsVariable = true;
  return warnUnless(sandbox && isConfined({}));
}

/** Says so, before any hook runs, if they are not confined. */
export function warnUnless(confined: boolean): boolean {
  if (!confined) printNote('Running unconfined: hooks can read and write whatever you can.');
  return confined;
}

/** The flags that running one case again needs too. */
export function rerunFlags({
  root,
  sandbox,
  agent,
  staged,
  repeat,
}: SandboxFlags & { agent?: string; staged?: boolean; repeat?: number }): string[] {
  const valued = Object.entries({ root, agent, repeat }).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, `${value}`],
  );
  return [...valued, ...(staged ? ['--staged'] : []), ...(sandbox ? [] : ['--no-sandbox'])];
}
