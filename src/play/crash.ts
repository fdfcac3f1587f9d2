import { goalOf } from '../agents/intent.js';
import { isFields, tryJson } from '../base/fields.js';
import { capped } from '../base/quoting.js';
import { explainCrash, explainMissing, type Explanation } from '../languages/explain.js';
import { blocks } from './effect.js';
import { type Played, type Replied, repliesIn } from './result.js';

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
export function crashIn(played: Pick<Played, 'results'>): Explanation | undefined {
  for (const { missing, crash, code, stderr } of repliesIn(played)) {
    if (missing[0]) return explainMissing(missing[0]);
    if (crash) return { message: explainCrash(crash, code), hint: hintFor(stderr) };
  }
  return undefined;
}

/** Says how a play went wrong: it did not finish, it crashed, or it exited with an error that blocks nothing. */
export function troubleIn(played: Played): string | undefined {
  const { code = 0, stderr = '' } = played.last ?? {};
  const said = stderr.trim().split('\n').at(-1);
  const died =
    code !== 0 && !blocks(played.effect) ? `it exited ${code}${said && `, saying: ${said}`}` : undefined;
  return played.failures[0]?.message ?? crashIn(played)?.message ?? died;
}

const FAILED =
  /^\/\S+: line \d+: .*|^(?:jq: error|fatal: not a git).*|^[a-z]+: .*: No such file or directory$/m;

const MISREAD =
  /^\/\S+: line \d+: (?:.*\n)?.*(?:syntax error|integer expression expected|unary operator expected|too many arguments|unbound variable).*/m;

/** How a call went wrong by a fault of its own: an exception, a command's error, a test that its shell cannot read, or an exit without a word. */
export function ownCrashIn({ crash, code, stdout, stderr }: Replied): string | undefined {
  if (crash) return explainCrash(crash, code);
  const last = FAILED.exec(stderr.trim().split('\n').at(-1) ?? '')?.[0];
  if (code !== 0 && last) return `it exits ${code} after an error: ${capped(last, 300)}`;
  const misread = MISREAD.exec(stderr)?.[0];
  if (misread) return `its shell says: ${capped(misread.replace('\n', ' '), 300)}`;
  return code !== 0 && code !== 2 && `${stdout}${stderr}`.trim() === ''
    ? `it exits ${code} without a word`
    : undefined;
}

/** Why a call is no pass for a case that states only a decision: the hook came to that decision by failing. */
export function badEnding(call: Replied): Explanation | undefined {
  const { code, stdout, outcome } = call;
  const crash = crashIn({ results: [call] });
  if (crash || code === 0) return crash;
  const isVerdict = outcome?.decision !== 'none' && (code === 2 || isFields(tryJson(stdout)));
  const message =
    ownCrashIn(call) ?? (isVerdict ? undefined : `it exits ${code}, which is a failure and no verdict`);
  return message === undefined
    ? undefined
    : { message, hint: `If that is meant, state "exit_code": ${code}.` };
}

/** Whether the hook says why it stops a call, in a way that the agent does not take for a block. */
export function meansToBlock(call: Replied): boolean {
  const { effect, code, stdout, stderr, async, missing } = call;
  if (!effect.triesInVain || effect.decision !== 'none' || async || missing.length > 0 || ownCrashIn(call))
    return false;
  return code === 1 || goalOf(stdout || stderr) === 'block';
}

export function hintFor(stderr: string): string | undefined {
  return HINTS.find(([sign]) => sign.test(stderr))?.[1];
}
