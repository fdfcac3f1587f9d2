// The files that users write. The JSON Schemas and the validators are generated from these types.

/** expected.json: what a hook must do with the case's input. */
export interface Expected {
  $schema?: string;
  /** Free text. */
  description?: string;
  /**
   * The hook's exit code.
   * @asType integer
   * @minimum 0
   * @maximum 255
   */
  exit_code: number;
  /** The whole of stdout, or `~` and a POSIX extended regex that one of its lines matches. */
  stdout_pattern?: string | null;
  /** The whole of stderr, or `~` and a POSIX extended regex that one of its lines matches. */
  stderr_pattern?: string | null;
  /** A path in the working directory that exists and is not empty afterwards. */
  expect_file?: string | null;
}

/** .harness-evals/config.json: settings for the whole repository. */
export interface Config {
  $schema?: string;
  /** More host paths to show read-only. `~/` is your HOME, and a relative path starts at the repository's root. */
  mounts?: string[];
  /**
   * How many cases run at once.
   * @asType integer
   * @minimum 1
   */
  jobs?: number;
}

export interface Formats {
  expected: Expected;
  config: Config;
}
