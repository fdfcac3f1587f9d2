import type { Progress } from '../play/session.js';

const QUIET_MS = 1000;
const LOG_INTERVAL_MS = 5000;

/** Shows on stderr how far a long task is: one line that updates in a terminal, an occasional line in a log. */
export async function withProgress<T>(
  noun: string,
  task: (onProgress: (progress: Progress) => void) => Promise<T>,
): Promise<T> {
  const live = process.stderr.isTTY && process.env.TERM !== 'dumb' && !process.env.NO_COLOR;
  const started = performance.now();
  let latest: Progress | undefined;
  let shown = false;
  const timer = setInterval(
    () => {
      const elapsed = performance.now() - started;
      if (elapsed < QUIET_MS) return;
      const left =
        latest && latest.done > 0
          ? `, about ${Math.ceil(((latest.total / latest.done - 1) * elapsed) / 1000)} s left`
          : '';
      const line = `running: ${latest ? `${latest.done}/${latest.total} ${noun}, ` : ''}${Math.floor(elapsed / 1000)} s${left}`;
      process.stderr.write(live ? `\r${line}\u001B[K` : `${line}\n`);
      shown = true;
    },
    live ? 200 : LOG_INTERVAL_MS,
  );
  try {
    return await task((progress) => (latest = progress));
  } finally {
    clearInterval(timer);
    if (live && shown) process.stderr.write('\r\u001B[K');
  }
}
