import { printNote } from '../report/output.js';
import { isConfined } from '../runner/session.js';

export interface CommonFlags {
  root?: string;
  json?: boolean;
}

export interface SandboxFlags extends CommonFlags {
  /** False after --no-sandbox. */
  sandbox: boolean;
  jobs?: number;
}

/** Whether hooks are to be confined. If not, says so before any of them runs. */
export function confinement({ sandbox }: SandboxFlags): boolean {
  const confined = sandbox && isConfined({});
  if (!confined) printNote('Running unconfined: hooks can read and write whatever you can.');
  return confined;
}
