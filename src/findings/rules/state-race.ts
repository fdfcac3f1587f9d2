import { posix } from 'node:path';
import { isToolEvent } from '../../agents/events.js';
import { isFields, textsOf, type Fields } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { withToolInput } from '../../events/make.js';
import { withTexts } from '../../play/changes/text.js';
import { altered } from '../../play/plan.js';
import { play, playOnce } from '../../play/play.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Problem, Rule } from '../rule.js';
import type { CaseCall, CheckedHook } from '../subjects.js';

const CALLS = 8;
const ROUNDS = 3;
const TRIED_CASES = 3;
// A larger number may be a time.
const LARGEST_COUNT = 1000;
const MARK = 'hgmark';
const MARKED = ['file_path', 'notebook_path', 'pattern', 'url', 'skill', 'description'];

// Its arguments: ";" or "&", the state files, and the hook. The first call goes alone, and then the others.
// Blanks at the end of each state file make reading it slow, which turns a rare collision into a near certainty.
const BATCH = `exec <"$TMPDIR/.calls"; mode=$1; files=$2; shift 2
each() { printf '%s\\n' "$files" | while IFS= read -r file; do [ ! -f "$file" ] || "$1" "$file"; done; }
pad() { head -c 3000000 /dev/zero | tr '\\0' ' ' >>"$1"; }
show() { tr -d ' ' <"$1" | head -c 500000; }
call() { printf '%s\\n' "$line" | "$@" >/dev/null 2>&1; }
IFS= read -r line; call "$@"; each show; printf '\\0'; each pad
while IFS= read -r line; do if [ "$mode" = '&' ]; then call "$@" & else call "$@"; fi; done
wait; each show`;

export const stateRace: Rule = {
  id: 'state-race',
  level: 'advice',
  cause:
    'It reads a file, adds to it and writes it back with no lock. It runs for several calls or sessions at once, and then entries are lost.',
  fix: 'Append one line a call, keep a file for each call, or hold a lock.',
  sign: /\bmv\b|writeFile|write_text|json\.dump\(|[^>2]> *"?\$/,
  on: { hook: check },
};

async function check({ known }: CheckedHook): Promise<Problem | undefined> {
  const calls = known.filter(({ plan }) => plan.steps.length === 1);
  const likeliest = calls.toSorted(
    (a, b) => Number(Boolean(b.expected?.files)) - Number(Boolean(a.expected?.files)),
  );
  for (const call of firstOfEach(likeliest, ({ event, input, outcome }) =>
    JSON.stringify([event, input.tool_name, outcome?.decision]),
  ).slice(0, TRIED_CASES)) {
    const paths =
      (await playOnce(call.session, altered(call.plan, { records: { writes: true } }))).effect.writes ?? [];
    const problem = paths.length > 0 ? await race(call, paths) : undefined;
    if (problem) return problem;
  }
  return undefined;
}

async function race(call: CaseCall, paths: string[]): Promise<Problem | undefined> {
  const lines = Array.from(
    { length: CALLS + 1 },
    (_, index) => `${JSON.stringify(marked(call, index))}\n`,
  ).join('');
  const files = paths
    .map((path) => posix.resolve(PLACES.project, path.replace(/^~/, PLACES.home)))
    .join('\n');
  const recorded = async (mode: string): Promise<number | undefined> => {
    const wrapper = ['/bin/sh', '-c', BATCH, 'sh', mode, files];
    const state = { files: { [`${PLACES.tmp}/.calls`]: lines } };
    const { last } = await play(
      call.session,
      altered(call.plan, { start: { wrapper }, state, settings: { timeout_ms: 60_000 } }),
    );
    const [first = '', all = ''] = last?.stdout.split('\0') ?? [];
    return last && entriesAdded(first, all);
  };
  if ((await recorded(';')) !== CALLS) return undefined;
  for (let round = 0; round < ROUNDS; round++) {
    if (((await recorded('&')) ?? CALLS) < CALLS)
      return {
        call,
        message: `It records each of ${CALLS} calls in ${paths[0]} when they come one by one, and loses some when they come at once${isInParallel(call.event) ? '' : ', as from several sessions'}.`,
      };
  }
  return undefined;
}

// The same call, told apart by its id and by a word in its arguments.
function marked({ event, input }: CaseCall, index: number): Fields {
  const mark = `${MARK}${index}`;
  const texts = withTexts(input, (text) => `${text} ${mark}`);
  const changed = Object.entries(textsOf(input.tool_input))
    .filter(([key]) => MARKED.includes(key))
    .map(([key, text]) => [
      key,
      key.endsWith('_path') ? text.replace(/[^/]*$/, `${mark}-$&`) : `${text} ${mark}`,
    ]);
  if (isFields(input.tool_input))
    return { ...withToolInput(texts, Object.fromEntries(changed)), tool_use_id: mark };
  return { ...texts, [isInParallel(event) ? 'agent_id' : 'session_id']: mark };
}

function isInParallel(event: string): boolean {
  return isToolEvent(event) || event.startsWith('Subagent');
}

// By the marks that it keeps, or else by a number that has grown by as many.
function entriesAdded(first: string, all: string): number {
  const marks = new Set(all.match(new RegExp(`${MARK}[1-9]`, 'g'))).size;
  const [before = [], after = []] = [first, all].map(
    (text) => text.match(/(?<![\w.:+-])\d+(?![\w.:-])|(?<=":)\d+\b/g)?.map(Number) ?? [],
  );
  const counts = before.flatMap((number, index) =>
    number < LARGEST_COUNT && before.length === after.length ? (after[index] ?? number) - number : [],
  );
  return Math.max(marks, ...counts);
}
