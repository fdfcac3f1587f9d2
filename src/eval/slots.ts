// One limit on running agents for the whole process: the strictest among the evals that have one running.
const running: number[] = [];
let waiting: (() => void)[] = [];

export async function withSlot<T>(limit: number, task: () => Promise<T>): Promise<T> {
  while (running.length >= Math.min(limit, ...running))
    await new Promise<void>((resolve) => waiting.push(resolve));
  running.push(limit);
  try {
    return await task();
  } finally {
    running.splice(running.indexOf(limit), 1);
    for (const wake of waiting) wake();
    waiting = [];
  }
}
