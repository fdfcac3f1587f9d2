import type { Registration } from '../agents/registration.js';
import type { Location } from '../base/user-error.js';
import type { Play } from '../play/plan.js';
import type { Finding } from './finding.js';
import type { CaseCall, Subjects } from './subjects.js';

/** A varied play that shows a finding. */
export interface Example {
  variation: string;
  plan: Play;
  /** What stands for it in the message. */
  text?: string;
  /** The call that it was made from. */
  call?: CaseCall;
}

export type Shown = Required<Example>;

/** A change that ends a problem, whatever the hook is for. */
export interface Mend {
  /** New values for the registration. */
  values?: Partial<Pick<Registration, 'command' | 'args' | 'matcher' | 'timeoutMs'>>;
  /** A script, from the root, that needs its execute bit. */
  executable?: string;
}

/** What a rule has to say. */
export interface Problem {
  message: string;
  /** Default: the rule's. */
  fix?: string;
  level?: Finding['level'];
  /** Where its subject does not tell: the file that it is about, or the call that shows it. */
  file?: string;
  /** The line to look at. */
  at?: Location;
  /** Default: the rule's. */
  sign?: RegExp | RegExp[];
  mend?: Mend;
  call?: Pick<CaseCall, 'name' | 'settings'>;
  /** The shortest of their texts end the message. A problem whose list is empty is none. */
  examples?: Example[];
}

export type Problems = Problem | undefined | (Problem | undefined)[];

/** One kind of finding. docs/findings.md has a heading, the level and an example for each. */
export interface Rule {
  id: string;
  level: Finding['level'];
  cause: string;
  fix: string;
  /** A hook that has it cannot start, so nothing more is tried through its registration. */
  preventsStart?: true;
  /** What it costs: `dead` is a hook that does not do its job at all, `conditional` one that works as things are, and `none` is about its cases. */
  harm?: 'dead' | 'conditional' | 'none';
  /** Present if it is about a hook's code: what the line at fault looks like, the likeliest first. Otherwise it is about the registration, or the case. */
  sign?: RegExp | RegExp[];
  isOfCase?: true;
  on: { [Kind in keyof Subjects]?: (subject: Subjects[Kind]) => Problems | Promise<Problems> };
}
