export interface RootOptions {
  /** The repository. Default: the nearest folder, at or above the current one, that holds `.harness-evals`. */
  root?: string;
}

export interface RunOptions extends RootOptions {
  /** Each is `hook` or `hook/case`. Default: every case. */
  filters?: string[];
  /** How many cases run at once. */
  jobs?: number;
  /** False runs hooks unconfined. Default: true, unless `HOOKGOLD_NO_SANDBOX=1`. */
  sandbox?: boolean;
  /** Stops the run: its hooks are killed, no result is written, and the promise rejects. */
  signal?: AbortSignal;
}
