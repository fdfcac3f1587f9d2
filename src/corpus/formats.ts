// The files that users write. The JSON Schemas and the validators are generated from these types.

/**
 * expected.json: what a hook must do with the case's input. Each pattern may be a list, of which all must hold.
 * @anyOf [{"required": ["exit_code"]}, {"required": ["decision"], "properties": {"decision": {"type": "string"}}}]
 */
export interface ExpectedFile {
  $schema?: string;
  /** Free text. */
  description?: string;
  /**
   * The hook's exit code. Where a decision is stated it may be left out, and any exit will do but a crash.
   * @asType integer
   * @minimum 0
   * @maximum 255
   */
  exit_code?: number;
  /** The whole of stdout, or `~` and a POSIX extended regex that one of its lines matches. */
  stdout_pattern?: string | string[] | null;
  /** The whole of stderr, or `~` and a POSIX extended regex that one of its lines matches. */
  stderr_pattern?: string | string[] | null;
  /** A path in the working directory that exists and is not empty afterwards. */
  expect_file?: string | null;
  /** A pattern that stdout must not match. */
  stdout_not_pattern?: string | string[] | null;
  /** A pattern that stderr must not match. */
  stderr_not_pattern?: string | string[] | null;
  /** Stdout is JSON that contains this value: objects by subset, arrays element by element, strings as patterns. */
  stdout_json?: unknown;
  /** What the agent does with the reply. `deny` is another name for `block`. */
  decision?: 'block' | 'deny' | 'ask' | 'allow' | 'defer' | 'halt' | 'none' | null;
  /** A pattern over the hook's text that reaches the model. */
  model_sees?: string | string[] | null;
  /** Path or glob to true (exists), false (does not) or a pattern over the content. `~/` is the case's HOME. */
  files?: Record<string, boolean | string | string[]>;
  /** Globs. Any other file that is created, changed or deleted in the working directory or HOME fails the case. */
  writes_only?: string[];
}

/** An expectation as hookgold records it: with its exit code, and with one pattern for each text. */
export interface Expected {
  $schema?: string;
  description?: string;
  exit_code: number;
  stdout_pattern?: string | null;
  stderr_pattern?: string | null;
  expect_file?: string | null;
  stdout_not_pattern?: string | null;
  stderr_not_pattern?: string | null;
  stdout_json?: unknown;
  decision?: 'block' | 'deny' | 'ask' | 'allow' | 'defer' | 'halt' | 'none' | null;
  model_sees?: string | null;
  files?: Record<string, boolean | string>;
  writes_only?: string[];
}

/** @listed findings */
type FindingId = string;

/** The nearest of config.json, hook.json and case.json wins, and `env` merges. */
export interface Settings {
  $schema?: string;
  /** More environment variables. */
  env?: Record<string, string>;
  /**
   * How long one call may take. Default: 10000.
   * @asType integer
   * @minimum 1
   * @maximum 3600000
   */
  timeout_ms?: number;
  /**
   * Whose rules give decisions, stdio and findings. Default: the agent that registers the hook, else claude-code.
   * @listed agents
   */
  agent?: string;
  /** The event of inputs that have no hook_event_name. */
  event?: string;
  /** The plugin's folder in the repository. */
  plugin_root?: string;
  /** Repository paths to copy into the working directory, writable. */
  include?: string[];
  /** Commands that are not on PATH. */
  hide?: string[];
  /** An ISO time to freeze the clock at. */
  clock?: string;
  /** Default: the agent's own. */
  stdio?: 'socket' | 'pipe';
  /** Findings that are intended here, each as `id` or as `id:variation`. */
  ignore_findings?: FindingId[];
}

/** case.json: settings for one case. */
export interface CaseSettings extends Settings {
  /** The name of a folder in .harness-evals/states, whose files, stubs, setup script and conversation the case starts from. */
  state?: string;
}

/** hook.json: how to start a hook, and settings for all its cases. */
export interface HookSettings extends Settings {
  /**
   * The command line, for `/bin/sh -c`.
   * @minLength 1
   */
  command?: string;
  /** The hook is the http registration with this URL. */
  url?: string;
  /**
   * The command that starts its server in the case's sandbox. It gets the port as $PORT.
   * @minLength 1
   */
  serve?: string;
  /** The cases go through every hook and permission rule, and expect the agent's final decision. */
  all_hooks?: boolean;
}

/** One line of cases.jsonl. */
export interface CaseLine extends CaseSettings {
  /** @minLength 1 */
  name: string;
  input: Record<string, unknown>;
  expected: ExpectedFile;
}

/** How a person describes an input. */
export interface InputChoice {
  /** A command for the Bash tool. It is only ever data. */
  bash?: string;
  event?: string;
  tool?: string;
  /** What the user says. */
  prompt?: string;
  /** The path that a tool is given, and the text that it writes. */
  file?: string;
  content?: string;
  /** A file that holds the whole input, such as a captured event. `-` is stdin. */
  from?: string;
}

export type InputFlags = Omit<InputChoice, 'from'>;

/**
 * One case of cases.yaml.
 * @anyOf [{"required": ["exit_code"]}, {"required": ["decision"], "properties": {"decision": {"type": "string"}}}]
 */
export interface Row extends ExpectedFile, CaseSettings, InputFlags {
  /**
   * Default: a name that is made from the input.
   * @minLength 1
   */
  name?: string;
  /** The whole event, in place of `bash`, `prompt`, `file`, `content` and `tool`. */
  input?: Record<string, unknown>;
}

/** .harness-evals/config.json: settings for the whole repository. */
export interface Config extends Settings {
  /** Host paths that the hooks need, which the user must grant in HOOKGOLD_MOUNTS. `~/` is your HOME, and a relative path starts at the repository's root. */
  mounts?: string[];
  /**
   * How many cases run at once.
   * @asType integer
   * @minimum 1
   * @maximum 1024
   */
  jobs?: number;
}

/** One step of a conversation. */
export type Exchange =
  | { user: string }
  | { assistant: string }
  | { tool: string; input?: Record<string, unknown>; result?: string };

/** conversation.json: what came before the event. It is written as the agent's transcript. */
export type Conversation = Exchange[];

export interface Formats {
  conversation: Conversation;
  expected: ExpectedFile;
  config: Config;
  hook: HookSettings;
  case: CaseSettings;
  row: Row;
  line: CaseLine;
}
