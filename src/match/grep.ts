import { utf8Locale } from '../base/locale.js';
import { UserError } from '../base/user-error.js';

const TIME_LIMIT_MS = 5000;
// Nested repeats such as (a{30000}){30000} make grep allocate without bound.
const SCRIPT = 'ulimit -d 1048576 2>/dev/null; exec grep -qE -e "$1"';

/** Asks the real `grep -E` whether any line of the text matches. */
export async function grep(pattern: string, text: Buffer): Promise<boolean> {
  if (pattern.includes('\0')) throw new UserError('a regex cannot hold a NUL character');
  // Most runs never get here, and loading it is a fifth of a short one.
  const { execa } = await import('execa');
  const result = await execa('/bin/sh', ['-c', SCRIPT, 'sh', pattern], {
    input: text,
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: utf8Locale() },
    extendEnv: false,
    timeout: TIME_LIMIT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  if (result.exitCode === 0 || result.exitCode === 1) return result.exitCode === 0;
  if (result.timedOut) {
    throw new UserError(`grep -E took over ${TIME_LIMIT_MS / 1000} s on /${pattern}/`, {
      hint: 'Simplify the regex: back-references and large repeat counts are slow.',
    });
  }
  const cause =
    result.stderr
      ?.split('\n')
      .at(-1)
      ?.replace(/^grep: /, '') ||
    result.code ||
    result.signal;
  throw new UserError(`invalid regex /${pattern}/: ${cause}`);
}
