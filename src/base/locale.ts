import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

let chosen: string | undefined;

/** C.UTF-8, or the nearest locale that this machine has. Under one that it lacks, bash warns on stderr at every start. */
export function utf8Locale(): string {
  return (chosen ??= existsSync('/usr/lib/locale/C.utf8/LC_CTYPE') ? 'C.UTF-8' : nearest());
}

function nearest(): string {
  const { stdout } = spawnSync('locale', ['-a'], {
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    timeout: 5000,
  });
  // musl has no such command, and takes any name.
  if (!stdout) return 'C.UTF-8';
  const names = stdout.split('\n').filter((name) => /\.utf-?8$/i.test(name));
  return (
    ['C.', 'en_US.', 'en_', ''].map((start) => names.find((name) => name.startsWith(start))).find(Boolean) ??
    'C'
  );
}
