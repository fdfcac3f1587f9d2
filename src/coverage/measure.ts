import type { Case } from '../corpus/load-case.js';
import type { Span, Tree } from '../languages/language.js';
import type { Hook } from '../project/hook.js';
import { play, type Played, type PlayOptions, type Session } from '../runner/play.js';
import type { Code, CodeFile } from './code.js';

/** For each file of which anything ran, the indexes of those statements. */
export type Reached = Map<CodeFile, Set<number>>;

/** Plays a case on copies of the hook's files that record what runs. */
export async function measure(
  session: Session,
  hook: Hook,
  { possible }: Code,
  subject: Case,
  variation: PlayOptions = {},
): Promise<{ played: Played; reached: Reached }> {
  const reached: Reached = new Map();
  const byId = new Map(possible.map((file) => [`${file.id}`, file]));
  const played = await play(session, hook, subject, {
    ...variation,
    replaced: possible.flatMap(({ path, via, parsed }) => (parsed ? { path, via, text: parsed.probed } : [])),
    onProbes(names) {
      for (const [id = '', index] of names.map((name) => name.split('.'))) {
        const file = byId.get(id);
        if (file) reached.set(file, (reached.get(file) ?? new Set<number>()).add(Number(index)));
      }
    },
  });
  return { played, reached };
}

/** The statements of which one must run for a change in this stretch to matter. Empty where loading the file may be enough. */
export function statementsAt({ statements }: Tree, { start, end }: Span): number[] {
  const indexed = statements.map((span, index) => ({ ...span, index }));
  const around = indexed
    .filter((span) => span.start <= start && end <= span.end)
    .toSorted((a, b) => a.end - a.start - (b.end - b.start));
  const touched = indexed.filter((span) => span.start < end && start < span.end && !around.includes(span));
  // A stretch that starts with a statement is reached through that, whatever is around it.
  const entries = touched.some((span) => span.start <= start) ? touched : around.slice(0, 1);
  return entries.map(({ index }) => index);
}
