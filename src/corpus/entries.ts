import type { UserError } from '../base/user-error.js';

/** A case that has been found and not yet read. */
export interface CaseEntry {
  name: string;
  /** Its folder or its cases.jsonl, from the root. */
  path: string;
  line?: { number: number; bytes: Buffer; /** An earlier case has its name. */ isRepeat: boolean };
  broken?: UserError;
}

export interface HookEntry {
  name: string;
  cases: CaseEntry[];
}
