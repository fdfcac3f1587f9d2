// What a rule is shown.
import type { Agent } from '../agents/agent.js';
import type { ConfigFault } from '../agents/registration.js';
import type { Fields } from '../base/fields.js';
import type { Baseline } from '../play/change.js';
import type { Played, Replied } from '../play/result.js';
import type { Session } from '../play/session.js';
import type { JudgedRegistration } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import type { Project } from '../project/project.js';

/** A case that did not pass. */
export interface FailedCase {
  session: Session;
  played: Played;
}

export interface RegisteredHook extends JudgedRegistration {
  root: string;
  hook: Hook;
}

/** A registered command, started on a harmless event. */
export interface Trial extends RegisteredHook {
  session: Session;
  played: Played;
}

/** One call of a case. Its `plan` is the case up to this call, without expectations. */
export interface CaseCall extends Replied, Baseline {
  /** The case's name. */
  name: string;
  hook: Hook;
  event: string;
  input: Fields;
}

/** A call in which the hook does its job. */
export interface ActingCall extends CaseCall {
  /** The agent of `--agent`. */
  chosen: Agent | undefined;
  /** It is the hook's first on this event and tool. The costliest changes hardly depend on the single case. */
  isFirstOfKind: boolean;
  /** False once the hook is known not to start by its registration. */
  canStart: boolean;
  /** The ids of what the hook has been found to have so far. */
  found: string[];
}

export interface CheckedHook {
  project: Project;
  hook: Hook;
  canStart: boolean;
  /** The calls of all its cases that ran to their end. */
  finished: Replied[];
  /** The calls of its passing cases. */
  passed: CaseCall[];
  /** Those, and the calls that were found by exploring it. */
  known: CaseCall[];
}

/** A hook without cases, as a search for its behaviours saw it. */
export interface ExploredHook {
  /** How it failed by a fault of its own, if it did so on every input. */
  crash?: { on: string; message: string };
  /** Its code can block, and on no input did it do anything. */
  isDeadGuard: boolean;
}

export interface Subjects {
  /** In every run: each call that ran to its end, and each case that does not pass. */
  call: Replied;
  failedCase: FailedCase;
  /** The rest only in `check`. */
  project: {
    project: Project;
    chosen: Agent | undefined;
    /** What the real CLI says that it drops, in place of what the rules say. */
    reported?: ConfigFault[];
  };
  registration: RegisteredHook;
  trial: Trial;
  brokenCase: FailedCase;
  /** A call that blocks or asks, whether or not its case passes. */
  block: ActingCall;
  /** A call of a passing case that replies or writes. */
  act: ActingCall;
  /** A call of a passing case that the hook lets pass, where `--agent` names another agent than the case's. */
  ported: ActingCall;
  hook: CheckedHook;
  explored: ExploredHook;
}
