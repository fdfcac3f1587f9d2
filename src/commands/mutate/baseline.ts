import { basename } from 'node:path';
import { stringsIn } from '../../base/fields.js';
import { unlessUserError, UserError } from '../../base/user-error.js';
import { loadCase } from '../../corpus/load-case.js';
import { CodeReader, type Code, type CodeFile } from '../../coverage/code.js';
import { measure, type Reached } from '../../coverage/measure.js';
import { acts, blocks } from '../../play/effect.js';
import { playOfCase, type Play, DEFAULT_TIMEOUT_MS } from '../../play/plan.js';
import { play } from '../../play/play.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import type { Mutant } from './mutants.js';

export interface GreenCase {
  hook: Hook;
  code: Code;
  plan: Play;
  /** What it runs. Undefined if it could not be measured, and so may run anything. */
  reached?: Reached;
  /** Its inputs in lower case, to look for a mutant's words in. */
  text: string;
  /** The hook does something in it. */
  acts: boolean;
  blocks: boolean;
  timeoutMs: number;
  /** The mutants that it has caught. */
  catches: Mutant[];
}

/** Plays every case, measured. Each must pass. */
export function baseline(session: Session, reader: CodeReader, hooks: Hook[]): Promise<GreenCase[]> {
  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  return session.each(
    work,
    async ({ hook, entry }): Promise<GreenCase> => {
      const notGreen = new UserError(
        `mutate needs a green baseline, and ${hook.name}/${entry.name} does not pass`,
        { hint: '`hookgold run` says why.' },
      );
      const code = await reader.of(hook);
      const plan = unlessUserError(() => playOfCase(hook, loadCase(session.root, entry)));
      if (!plan) throw notGreen;
      const measured = await measure(session, plan, code);
      const isMeasured = measured.played.status === 'pass';
      const { status, results } = isMeasured ? measured.played : await play(session, plan);
      if (status !== 'pass') throw notGreen;
      const elapsedMs = results.reduce((sum, result) => sum + result.elapsedMs, 0);
      return {
        hook,
        code,
        plan,
        reached: isMeasured ? measured.reached : undefined,
        text: stringsIn(
          plan.steps.map(({ input }) =>
            'json' in input ? (input.json.tool_input ?? input.json) : input.raw.toString(),
          ),
        )
          .join('\n')
          .slice(0, 10_000)
          .toLowerCase(),
        acts: results.some(({ effect }) => acts(effect)),
        blocks: results.some(({ effect }) => blocks(effect)),
        // A mutant that loops should not cost the case's whole limit.
        timeoutMs: Math.ceil(Math.min(plan.settings.timeout_ms ?? DEFAULT_TIMEOUT_MS, 2000 + 10 * elapsedMs)),
        catches: [],
      };
    },
    'cases',
  );
}

export function runs({ hook, code, reached }: GreenCase, file: CodeFile): boolean {
  // Another agent may have its own copy of the script, which is not the one under test.
  const isCopy = file.via !== hook.script && basename(file.via) === basename(hook.script ?? '');
  return reached
    ? reached.has(file) || (code.certain.includes(file) && !isCopy)
    : code.possible.includes(file);
}
