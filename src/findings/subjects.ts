// What a rule is shown. Those that can play a hook again are made by the runner and by `check`.
import type { Agent } from '../agents/agent.js';
import type { ConfigFault, Registration } from '../agents/registration.js';
import type { Outcome } from '../agents/reply.js';
import type { Fields } from '../base/fields.js';
import type { Expected, Settings } from '../corpus/formats.js';
import type { Case } from '../corpus/load-case.js';
import type { Explanation } from '../languages/explain.js';
import type { Crash, StartError } from '../languages/health.js';
import type { Ended, Missing } from '../languages/language.js';
import type { JudgedRegistration } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import type { Launch } from '../project/launch.js';
import type { Project } from '../project/project.js';
import type { Variation } from '../project/variation.js';

/** One call that ran to its end. */
export interface FinishedCall extends Ended {
  agent: Agent;
  event: string | undefined;
  ownEvent?: string;
  input: Fields | undefined;
  expected: Expected | undefined;
  /** Undefined without a known and measured event. */
  outcome: Outcome | undefined;
  /** For an async hook, what would have come of its reply if the agent had waited. */
  awaited?: Outcome;
  lingering: boolean;
  async: boolean;
  onSockets: boolean;
  /** What it could not find, apart from the commands that the case hides. */
  missing: Missing[];
  crash?: Crash;
  undefinedName?: string;
  /** Present if it was watched. */
  writes?: Writes;
}

export interface Writes {
  /** The files that it made, changed or deleted, apart from its runtime's caches. */
  paths: string[];
  calledStub: boolean;
}

/** What came of playing a hook once more. */
export interface Attempt {
  status: 'pass' | 'fail' | 'timeout' | 'error';
  /** The calls that ran to their end. */
  calls: FinishedCall[];
  /** The last call, unless it or an earlier one did not finish. */
  last?: FinishedCall;
  /** The last call blocks or asks. */
  holds: boolean;
  /** What happened, for a message. */
  why: string;
  /** Present if its last call was ended, at its time limit or another. */
  cutShort?: { registration?: Registration; timeoutMs: number };
  /** Present if the hook could not be started. */
  unstarted?: Explanation & Partial<StartError>;
}

/** A case that did not pass. */
export interface FailedCase {
  root: string;
  hook: Hook;
  attempt: Attempt;
  again: (variation: Variation) => Promise<Attempt>;
}

export interface RegisteredHook extends JudgedRegistration {
  root: string;
  hook: Hook;
}

/** A registered command, started on a harmless event. */
export interface Trial extends RegisteredHook {
  input: Fields;
  attempt: Attempt;
  /** Plays it again, on the same event or on others. */
  again: (variation: Variation, inputs?: Fields[]) => Promise<Attempt>;
}

/** One call of a case, with all that it takes to play it again. */
export interface CaseCall {
  root: string;
  hook: Hook;
  /** The case's name. */
  name: string;
  /** The case up to this call, without its expectations. */
  subject: Case;
  settings: Settings;
  agent: Agent;
  event: string;
  input: Fields;
  launch: Launch;
  outcome: Outcome | undefined;
  expected: Expected | undefined;
  /** Plays the steps before it, and then `inputs` in its place. Rules that ask for the same replay share one. */
  replay: (inputs: Fields[], variation?: Variation) => Promise<Attempt>;
}

/** A call on which the hook blocks or asks. */
export interface BlockingCall extends CaseCall {
  /** The agent of `--agent`. */
  chosen: Agent | undefined;
  /** It is the hook's first on this event and tool. The costliest trials hardly depend on the single case. */
  isFirstOfKind: boolean;
  /** False once the hook is known not to start by its registration. */
  canStart: boolean;
  /** The ids of what the hook has been found to have so far. */
  found: string[];
}

/** A call of a passing case in which the hook decides, informs the model or is expected to write. */
export type ActingCall = CaseCall & Pick<BlockingCall, 'isFirstOfKind' | 'canStart' | 'found'>;

/** A call of a passing case that the hook lets pass, where `--agent` names another agent than the case's. */
export type PortedCall = CaseCall & { chosen: Agent };

export interface CheckedHook {
  project: Project;
  hook: Hook;
  canStart: boolean;
  /** The last and earlier calls of all its cases. */
  finished: FinishedCall[];
  /** The calls of its passing cases. */
  passed: CaseCall[];
}

export interface Subjects {
  /** In every run: each call, and each case that does not pass. */
  call: FinishedCall;
  failedCase: FailedCase;
  /** The rest only in `check`. */
  project: {
    project: Project;
    chosen: Agent | undefined;
    /** What the real CLI says that it drops, in place of what the rules say. */ reported?: ConfigFault[];
  };
  registration: RegisteredHook;
  trial: Trial;
  brokenCase: FailedCase;
  block: BlockingCall;
  act: ActingCall;
  ported: PortedCall;
  hook: CheckedHook;
}
