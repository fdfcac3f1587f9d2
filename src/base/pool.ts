import { availableParallelism } from 'node:os';
import pMap from 'p-map';

/** More than the cores, so that none idles while this process starts the next sandbox. */
export function defaultJobs(): number {
  return availableParallelism() + 2;
}

/** Maps in parallel. After a rejection nothing new starts, and what is running ends before the rejection is passed on. */
export async function inPool<Item, Result>(
  items: Item[],
  jobs: number,
  task: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const running = new Set<Promise<Result>>();
  const tracked = async (item: Item): Promise<Result> => {
    const promise = task(item);
    running.add(promise);
    try {
      return await promise;
    } finally {
      running.delete(promise);
    }
  };
  try {
    return await pMap(items, tracked, { concurrency: jobs });
  } finally {
    await Promise.allSettled(running);
  }
}

/** Gives a function that runs each task in its turn, with at most `jobs` at once. */
export function limited(jobs: number): <Result>(task: () => Promise<Result>) => Promise<Result> {
  const waiting: (() => void)[] = [];
  let free = jobs;
  return async (task) => {
    if (--free < 0) await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      free++;
      waiting.shift()?.();
    }
  };
}

const BREATH_MS = 50;

/** Gives a function for a long synchronous loop to await at each turn, so that a signal is heard. */
export function breather(signal: AbortSignal | undefined): () => Promise<void> | undefined {
  let last = performance.now();
  const breathe = async (): Promise<void> => {
    await new Promise((resolve) => setImmediate(resolve));
    signal?.throwIfAborted();
    last = performance.now();
  };
  return () => (performance.now() - last > BREATH_MS ? breathe() : undefined);
}
