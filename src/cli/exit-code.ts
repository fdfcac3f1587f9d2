/** Every exit code of hookgold. */
export const ExitCode = {
  green: 0,
  /** A case did not pass, a change was rejected, or a fault was found. */
  red: 1,
  /** Usage, bad config, no cases, a filter that matches nothing, no sandbox. */
  couldNotRun: 2,
  SIGHUP: 129,
  SIGINT: 130,
  SIGTERM: 143,
} as const;

export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];
