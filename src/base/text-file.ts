import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from './user-error.js';

const SIZE_LIMIT_MIB = 16;

/** Reads a file, named from the root, that is small enough to be a case's. */
export function readBytes(root: string, file: string): Buffer {
  const stats = statSync(join(root, file), { throwIfNoEntry: false });
  if (!stats) throw new UserError('does not exist', { location: { file } });
  if (!stats.isFile()) throw new UserError('is not a file', { location: { file } });
  if (stats.size > SIZE_LIMIT_MIB * 1024 * 1024) {
    throw new UserError(`is over the limit of ${SIZE_LIMIT_MIB} MiB`, { location: { file } });
  }
  return readFileSync(join(root, file));
}

/** Reads all that is piped in. */
export function readStdin(): Buffer {
  // A read of our own would have no limit.
  const { stdout, error } = spawnSync('cat', {
    stdio: ['inherit', 'pipe', 'ignore'],
    maxBuffer: SIZE_LIMIT_MIB * 2 ** 20,
  });
  if (error)
    throw new UserError(`is over the limit of ${SIZE_LIMIT_MIB} MiB`, { location: { file: 'stdin' } });
  return stdout;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** UTF-8 text, without its byte order mark. `firstLine` is where the bytes start in the file. */
export function decode(bytes: Buffer, file: string, firstLine = 1): string {
  try {
    return utf8.decode(bytes);
  } catch {
    const line =
      firstLine +
      bytes
        .toString()
        .split('\n')
        .findIndex((text) => text.includes('\uFFFD'));
    throw new UserError('is not UTF-8 text', { location: { file, line }, hint: 'Save the file as UTF-8.' });
  }
}
