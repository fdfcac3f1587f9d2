import { ZERO_ID } from '../../agents/events.js';
import { capped } from '../../base/quoting.js';
import type { Explanation } from '../../languages/explain.js';
import { crashIn, hintFor } from '../../play/crash.js';
import { type Played, repliesIn } from '../../play/result.js';

// What a hook prints that is due to the day, the machine or the sandbox, and that no case should expect.

const TROUBLE =
  /\b(?:ENOENT|EROFS|EACCES|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED)\b|No such file or directory|Read-only file system|Could not resolve host|failure in name resolution|Network is unreachable|not a git repository|command not found|\bsh: \d+: |: not found$|ENOTCACHED|not found in the cache|network (?:was|is) disabled|Failed to fetch|No module named|Cannot find (?:module|package)|\\n {4}at .*:\d+:\d+|^ {4}at .*:\d+:\d+\)?$|^ {2}File "\/(?:project|repo)\/.*", line \d+/m;

export function isTrouble(text: string): boolean {
  return TROUBLE.test(text.slice(0, 65_536));
}

/** Where the first date, time, duration, version, commit id, line number or sign of trouble stands in a line; -1 if there is none. */
export function passingAt(text: string): number {
  const now = new Date();
  const names = (['weekday', 'month'] as const).map((part) =>
    now.toLocaleString('en-US', { [part]: 'long', timeZone: 'UTC' }),
  );
  const today = names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|');
  const epoch = `${Math.floor(now.getTime() / 1e8)}\\d{5,}`;
  const passing = new RegExp(
    `${now.getUTCFullYear()}|\\b(?:${today}|${epoch}|\\d\\d?:\\d\\d|\\d\\d?/\\d\\d?/\\d\\d|(?=[a-f]*\\d)(?=\\d*[a-f])(?:[\\da-f]{7}|[\\da-f]{40})|line \\d+(?=: )|[\\d.]+ ?ms|\\d+\\.\\d+ ?s|(?<![\\d.])v?\\d+\\.\\d+\\.\\d+(?!\\.\\d))\\b`,
  );
  return TROUBLE.test(text) ? 0 : text.search(passing);
}

/** A file's path as a glob that still matches tomorrow. */
export function withoutTimes(path: string): string {
  return path
    .split(ZERO_ID)
    .map((part) => part.replaceAll(/\d{4,}(?:[-_T:.]?\d+)*Z?|(?<=\/)\d\d(?=[/.])/g, '*'))
    .join(ZERO_ID);
}

/** Why a play shows no behaviour worth recording. */
export function accidentIn(played: Played): Explanation | undefined {
  const [failure] = played.failures;
  if (played.status === 'timeout' && failure)
    return {
      ...failure,
      hint: 'Give its registration a longer "timeout", or set "timeout_ms" in hook.json.',
    };
  const troubled = repliesIn(played).find(
    ({ code, stdout, stderr }) => isTrouble(stdout) || (code !== 0 && isTrouble(stderr)),
  );
  const said = troubled && `${troubled.stderr}\n${troubled.stdout}`.split('\n').find(isTrouble);
  return (
    crashIn(played) ??
    failure ??
    (said
      ? { message: `it lacks something in the sandbox: ${capped(said.trim(), 300)}`, hint: hintFor(said) }
      : undefined)
  );
}
