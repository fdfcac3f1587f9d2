// A script for the mock harness. Its JSON Schema and its validator are generated from these types.

/** One thing that the agent does: `text`, `thinking`, `resume`, `error`, or `command` with its `result` and `approval`. */
export interface MockStep {
  text?: string;
  thinking?: string;
  /** A shell command, with what it printed. */
  command?: string;
  result?: string;
  /** The command waits for approval: granted or denied at once, asked on stdin, or never answered. */
  approval?: 'grant' | 'deny' | 'prompt' | 'timeout';
  /** The id of a session to resume. The steps after it are its stored snapshot. */
  resume?: string;
  /** Ends the run with this error. */
  error?: string;
}

export interface MockScript {
  $schema?: string;
  steps: MockStep[];
}

export interface Formats {
  mock: MockScript;
}
