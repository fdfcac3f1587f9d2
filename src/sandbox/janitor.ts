import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { asUserError, UserError } from '../base/user-error.js';

/** Owns a run's scratch folder and process groups, and ends both even if this process is killed. */
export interface Janitor {
  scratch: string;
  watch(group: number): void;
  forget(group: number): void;
}

// Each line lists the live groups. The pipe closes when this process ends, however it ends.
// rm and chmod cope with what fs.rm does not: unreadable folders, and trees deeper than PATH_MAX.
const SCRIPT = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf "$1" || { sleep 0.1; chmod -R u+rwX "$1"; rm -rf "$1"; }
`;

/** Lends `use` a janitor, and waits for it to clean up. */
export async function withJanitor<T>(use: (janitor: Janitor) => Promise<T>): Promise<T> {
  const janitor = startJanitor();
  try {
    return await use(janitor);
  } finally {
    await janitor.close();
  }
}

function startJanitor(): Janitor & { close(): Promise<void> } {
  const scratch = makeScratch();
  const groups = new Set<number>();
  const subprocess = spawn('/bin/sh', ['-c', SCRIPT, 'hookgold-janitor', scratch], {
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
  });
  const ended = new Promise((resolve) => subprocess.once('exit', resolve).once('error', resolve));
  subprocess.stdin.on('error', () => {});
  let timer: NodeJS.Timeout | undefined;
  const publish = (): void => {
    clearTimeout(timer);
    timer = undefined;
    subprocess.stdin.write(`${[...groups].join(' ')}\n`);
  };
  return {
    scratch,
    watch(group) {
      groups.add(group);
      publish();
    },
    forget(group) {
      groups.delete(group);
      // The next case's line usually comes first, and saves waking the janitor.
      timer ??= setTimeout(publish, 50);
    },
    async close() {
      publish();
      subprocess.stdin.end();
      await ended;
    },
  };
}

function makeScratch(): string {
  try {
    return realpathSync(mkdtempSync(join(tmpdir(), 'hookgold-')));
  } catch (error) {
    throw new UserError(`cannot make a scratch folder: ${asUserError(error).message}`, {
      hint: 'Point TMPDIR at a folder that you can write to.',
    });
  }
}
