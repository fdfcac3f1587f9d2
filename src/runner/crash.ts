// Tells a hook that died from one that gave a verdict.
import { capped } from '../base/quoting.js';
import { missingDependency } from '../findings/missing-dependency.js';
import type { FinishedCall } from '../findings/run-rules.js';
import type { PlayedCall } from './play-call.js';

export interface Crash {
  message: string;
  hint?: string;
}

const SEARCHED_CHARACTERS = 16_384;
const PYTHON_TRACEBACK = /^Traceback \(most recent call last\):\n {2}File "(.+)", line /gm;

// What a hook may take for granted, and a new case's sandbox lacks.
const HINTS: [RegExp, string][] = [
  [
    /Read-only file system|EROFS/,
    'To let it write beside its script, add its folder to "include" in hook.json.',
  ],
  [
    /\/home\/user\/.*\.jsonl/,
    "It reads the transcript. Write the case by hand, with that file under the case's home/.",
  ],
  [
    /not a git repository/,
    "A case's project is empty. Write the case by hand, with a setup.sh that runs git init.",
  ],
];

/** Why a call that ended is no behaviour worth recording or timing. */
export function crashIn(calls: PlayedCall[]): Crash | undefined {
  return calls.map(({ finished }) => finished && crashOf(finished)).find(Boolean);
}

function crashOf(finished: FinishedCall): Crash | undefined {
  const missing = missingDependency(finished);
  if (missing) return { message: missing.message, hint: missing.fix };
  const { code } = finished;
  const stderr = finished.stderr.slice(-SEARCHED_CHARACTERS).trimEnd();
  const hint = HINTS.find(([pattern]) => pattern.test(stderr))?.[1];
  const exception = code === 1 ? uncaught(stderr, finished) : undefined;
  if (exception !== undefined) return { message: `it died of ${capped(exception, 300)}`, hint };
  if (code < 126) return undefined;
  const said = stderr.split('\n').at(-1);
  const cause = said ? `saying: ${capped(said, 300)}` : 'as after a signal or a missing command';
  return { message: `it exited ${code}, ${cause}`, hint };
}

// A hook may pass on the crash of a program that it tests, so the trace must name the hook's own code.
function uncaught(stderr: string, { sourceOf }: FinishedCall): string | undefined {
  const isOwn = (file: string): boolean =>
    /^(?:<string>|<stdin>|\[eval\])$/.test(file) || sourceOf(file) !== undefined;
  if (/\nNode\.js v[\d.]+$/.test(stderr)) {
    const frames = [...stderr.matchAll(/^ {4}at (?:.* \()?(?:file:\/\/)?([^(\n]+):\d+:\d+/gm)];
    return frames.some(([, file = '']) => isOwn(file)) ? /^\w*Error\b.*/m.exec(stderr)?.[0] : undefined;
  }
  const traceback = [...stderr.matchAll(PYTHON_TRACEBACK)].at(-1);
  if (!traceback || !isOwn(traceback[1] ?? '')) return undefined;
  return /\n(\S.*)/.exec(stderr.slice(traceback.index))?.[1];
}
