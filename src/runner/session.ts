import { defaultJobs, inPool } from '../base/pool.js';
import type { Project } from '../project/project.js';
import { withSandbox } from '../sandbox/sandbox.js';
import { isConfined, type SessionOptions } from './options.js';
import type { Session } from './play.js';

export interface Progress {
  done: number;
  total: number;
}

export type OnProgress = (progress: Progress) => void;

export interface PooledSession extends Session {
  /** Maps in parallel, as many at once as the run allows, and reports progress. */
  each: <Item, Result>(items: Item[], task: (item: Item) => Promise<Result>) => Promise<Result[]>;
}

/** Lends `use` a sandbox over the project. */
export async function withSession<T>(
  { root, origin, secrets, config }: Project,
  options: SessionOptions,
  onProgress: OnProgress | undefined,
  use: (session: PooledSession) => Promise<T>,
): Promise<T> {
  const { signal, jobs = config.jobs ?? defaultJobs() } = options;
  const progress = { done: 0, total: 0 };
  const each: PooledSession['each'] = (items, task) => {
    progress.total += items.length;
    return inPool(items, jobs, async (item) => {
      const result = await task(item);
      progress.done++;
      onProgress?.(progress);
      return result;
    });
  };
  const result = await withSandbox(
    { repo: root, origin, secrets, confined: isConfined(options), mounts: config.mounts, signal },
    (sandbox) => use({ root, sandbox, each }),
  );
  signal?.throwIfAborted();
  return result;
}
