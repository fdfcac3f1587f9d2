import { basename } from 'node:path';
import { stringsIn } from '../../base/fields.js';
import { UserError } from '../../base/user-error.js';
import { tryLoadCase, type Case } from '../../corpus/load-case.js';
import { CodeReader, type Code, type CodeFile } from '../../coverage/code.js';
import { measure, type Reached } from '../../coverage/measure.js';
import { doesAnything } from '../../findings/effects.js';
import type { Hook } from '../../project/hook.js';
import { DEFAULT_TIMEOUT_MS } from '../../project/variation.js';
import { finishedCalls } from '../../runner/attempt.js';
import { play } from '../../runner/play.js';
import type { PooledSession } from '../../runner/session.js';
import type { Mutant } from './mutants.js';

export interface GreenCase {
  hook: Hook;
  code: Code;
  subject: Case;
  /** What it runs. Undefined if it could not be measured, and so may run anything. */
  reached?: Reached;
  /** Its inputs in lower case, to look for a mutant's words in. */
  text: string;
  /** The hook does something in it. */
  acts: boolean;
  timeoutMs: number;
  /** The mutants that it has caught. */
  catches: Mutant[];
}

/** Plays every case, measured. Each must pass. */
export function baseline(session: PooledSession, reader: CodeReader, hooks: Hook[]): Promise<GreenCase[]> {
  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  return session.each(work, async ({ hook, entry }): Promise<GreenCase> => {
    const notGreen = new UserError(
      `mutate needs a green baseline, and ${hook.name}/${entry.name} does not pass`,
      { hint: '`hookgold run` says why.' },
    );
    const [code, subject] = [await reader.of(hook), tryLoadCase(session.root, entry)];
    if (!subject) throw notGreen;
    const measured = await measure(session, hook, code, subject);
    const isMeasured = measured.played.status === 'pass';
    const { status, calls, settings } = isMeasured ? measured.played : await play(session, hook, subject);
    if (status !== 'pass') throw notGreen;
    const elapsedMs = calls.reduce((sum, { exit }) => sum + exit.elapsedMs, 0);
    return {
      hook,
      code,
      subject,
      reached: isMeasured ? measured.reached : undefined,
      text: stringsIn(
        subject.calls.map(({ input }) =>
          'json' in input ? (input.json.tool_input ?? input.json) : input.raw.toString(),
        ),
      )
        .join('\n')
        .slice(0, 10_000)
        .toLowerCase(),
      acts: finishedCalls(calls).some(doesAnything),
      // A mutant that loops should not cost the case's whole limit.
      timeoutMs: Math.ceil(Math.min(settings.timeout_ms ?? DEFAULT_TIMEOUT_MS, 2000 + 10 * elapsedMs)),
      catches: [],
    };
  });
}

export function runs({ hook, code, reached }: GreenCase, file: CodeFile): boolean {
  // Another agent may have its own copy of the script, which is not the one under test.
  const isCopy = file.via !== hook.script && basename(file.via) === basename(hook.script ?? '');
  return reached
    ? reached.has(file) || (code.certain.includes(file) && !isCopy)
    : code.possible.includes(file);
}
