import { explainCrash, explainMissing, type Explanation } from '../languages/explain.js';
import { finishedCalls } from './attempt.js';
import type { PlayedCall } from './play-call.js';

// What a hook may take for granted, and a new case's sandbox lacks.
const HINTS: [RegExp, string][] = [
  [
    /Read-only file system|EROFS/,
    'To let it write beside its script, add its folder to "include" in hook.json.',
  ],
  [/\/home\/user\/.*\.jsonl/, 'It reads the transcript. Give it one with --conversation FILE.'],
  [
    /not a git repository/,
    "A case's project is empty. Write the case by hand, with a setup.sh that runs git init.",
  ],
];

/** Why a call that ended is no behaviour worth recording or timing. */
export function crashIn(calls: PlayedCall[]): Explanation | undefined {
  for (const { missing, crash, code, stderr } of finishedCalls(calls)) {
    if (missing[0]) return explainMissing(missing[0]);
    if (crash) return { message: explainCrash(crash, code), hint: hintFor(stderr) };
  }
  return undefined;
}

export function hintFor(stderr: string): string | undefined {
  return HINTS.find(([sign]) => sign.test(stderr))?.[1];
}
