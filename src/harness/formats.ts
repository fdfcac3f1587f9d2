// What users write for whole-agent tests. The JSON Schemas and the validators are generated from these types.
import type { AgentName } from '../agents/lookup.js';
import type { Turn } from '../agents/script.js';

/** How an agent is set up. */
export interface Setup {
  /** Path to contents, in a fresh working directory. */
  files?: Record<string, string>;
  /** The contents of .claude/settings.json. Under Codex, only `hooks`. */
  settings?: Record<string, unknown>;
  /** A plugin or repository whose hooks, CLAUDE.md and skills are copied in. */
  plugin?: string;
  /** A plugin that is installed with --plugin-dir. */
  pluginDir?: string;
}

export interface HarnessSpec extends Setup {
  /** What the scripted model replies, in order. */
  model: Turn[];
  /**
   * Default: "go".
   * @minLength 1
   */
  prompt?: string;
  /** Pre-approved permission rules. Default: Read, Edit, Write and Bash. */
  allowedTools?: string[];
  /** Which built-in tools exist. Default: all. */
  tools?: string[];
  /** The path of an output style, which must reach the model. */
  outputStyle?: string;
  /** "auto" (default) confines a spec with a plugin, "strict" any spec, and false none. */
  sandbox?: 'auto' | 'strict' | false;
  /**
   * Default: 60000.
   * @minimum 1
   * @maximum 3600000
   */
  timeoutMs?: number;
  /** True: `stdout` is the whole event stream, not only the final result. */
  transcript?: boolean;
  /** Default: claude-code. */
  agent?: AgentName;
  /** The agent's binary. Default: the one that its variable names, such as HOOKGOLD_CLAUDE, else the one on PATH. */
  agentPath?: string;
}

/** What must hold after a scenario. Strings are patterns, as in expected.json. */
export interface ScenarioExpectation {
  /**
   * The CLI's exit code. Default: 0.
   * @asType integer
   */
  exit_code?: number;
  /**
   * How many of the scripted turns are used. Default: all.
   * @asType integer
   */
  turns?: number;
  /** The final text. */
  output?: string;
  /** Text that reaches the model. */
  model_sees?: string;
  /** Path or glob to true, false or a pattern over the content. */
  files?: Record<string, boolean | string>;
  /** Every tool call, in order, each by subset of {name, input, resultText, isError}. */
  tool_calls?: Record<string, unknown>[];
  /**
   * Each is a subset of some hook's {event, exitCode, decision, stdout, stderr}.
   * @minItems 1
   */
  hooks?: Record<string, unknown>[];
}

/** scenario.json. Its paths start at the repository's root. */
export interface Scenario extends Omit<HarnessSpec, 'agentPath' | 'sandbox'> {
  $schema?: string;
  description?: string;
  /** A scenario is always confined: no file can turn that off. */
  sandbox?: 'auto' | 'strict';
  /** @minProperties 1 */
  expect: ScenarioExpectation;
}

export interface Formats {
  harness: HarnessSpec;
  scenario: Scenario;
}
