import { readConfig } from '../corpus/config.js';
import { discover } from '../corpus/discover.js';
import { findHandlers } from '../corpus/handlers.js';
import { findRoot } from '../corpus/layout.js';
import { select } from '../corpus/select.js';
import { withSandbox } from '../sandbox/sandbox.js';
import { asUserError, UserError } from '../user-error.js';
import { resolveHandler, type Handler } from './handler.js';
import type { RunOptions } from './options.js';
import { defaultJobs, inPool } from './pool.js';
import { tally, type HookResult, type RunResult } from './result.js';
import { runCase } from './run-case.js';

/** A finished run, with what reporters need beside its result. */
export interface Suite {
  root: string;
  result: RunResult;
  /** The hooks that were run as a whole. */
  complete: string[];
  /** After a full run, the handlers that have no case. */
  untested: string[];
}

export interface Progress {
  done: number;
  total: number;
}

export async function runSuite(
  options: RunOptions,
  onProgress?: (progress: Progress) => void,
): Promise<Suite> {
  const { filters = [], signal } = options;
  const ts = new Date().toISOString();
  const root = findRoot(options.root);
  const config = readConfig(root);
  const selection = select(root, discover(root), filters);
  const handlers = findHandlers(root);
  const confined = options.sandbox ?? process.env.HOOKGOLD_NO_SANDBOX !== '1';
  const hooks = selection.map((hook) => ({ ...hook, handler: tryHandler(root, hook.name, handlers) }));
  const work = hooks.flatMap(({ handler, cases }) => cases.map((entry) => ({ handler, entry })));

  let done = 0;
  const cases = await withSandbox({ repo: root, confined, mounts: config.mounts, signal }, (sandbox) =>
    inPool(work, options.jobs ?? config.jobs ?? defaultJobs(), async ({ handler, entry }) => {
      const result = await runCase(root, sandbox, handler, entry);
      onProgress?.({ done: ++done, total: work.length });
      return result;
    }),
  );
  signal?.throwIfAborted();

  const total = tally(cases);
  const results = hooks.map(({ name, handler, cases: { length } }): HookResult => {
    const own = cases.splice(0, length);
    const handler_sha256 = handler instanceof UserError ? null : handler.sha256;
    return {
      version: 1,
      ts,
      hook: name,
      tier: 'smoke',
      ...tally(own),
      confined,
      handler_sha256,
      findings: [],
      cases: own,
    };
  });
  return {
    root,
    result: { version: 1, ...total, hooks: results, findings: [] },
    complete: selection.filter(({ whole }) => whole).map(({ name }) => name),
    untested:
      filters.length > 0
        ? []
        : [...handlers.keys()].filter((name) => !selection.some((hook) => hook.name === name)),
  };
}

function tryHandler(root: string, hook: string, handlers: Map<string, string[]>): Handler | UserError {
  try {
    return resolveHandler(root, hook, handlers);
  } catch (error) {
    return asUserError(error);
  }
}
