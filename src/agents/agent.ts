export type AgentName = 'claude-code' | 'codex';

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
  /** The tool's input as the hook replaced it. */
  updatedInput?: Record<string, unknown>;
}

/** Where a hook comes from, as far as its variables depend on it. */
export interface CallOrigin {
  event: string | undefined;
  sessionId: string;
  projectDir: string;
  home: string;
  /** Absent for a project's hook. */
  plugin?: { root: string; name?: string };
}

export interface Variables {
  env: Record<string, string>;
  /** Folders that the agent makes before it starts the hook. */
  folders: string[];
}

/** Everything that differs between agents. */
export interface Agent {
  name: AgentName;
  title: string;
  /** The release on which these rules were measured. */
  version: string;
  /** What runs a registered command. */
  shell: string;
  stdio: 'socket' | 'pipe';
  /** What follows the JSON on stdin. */
  inputEnding: string;
  /** The events that it is known to have. */
  events: readonly string[];
  /** The tool names that a matcher can meet, apart from MCP tools. */
  tools: readonly string[];
  /** Whether a hook can block on this event. */
  canBlock(event: string): boolean;
  /** Undefined for an event whose replies were not measured. */
  judge(event: string, reply: Reply): Outcome | undefined;
  variables(origin: CallOrigin): Variables;
  /** A matcher as a test of names; undefined if the agent cannot read it. */
  matcher(text: string): ((name: string) => boolean) | undefined;
}

/** Whether the decision keeps the action from going ahead by itself. */
export function stops(decision: Decision | undefined): boolean {
  return decision === 'block' || decision === 'ask';
}
