import { cached } from '../base/lists.js';
import type { Span, Tree } from '../languages/language.js';
import type { Observer } from '../play/call.js';
import { altered, type Play } from '../play/plan.js';
import { play } from '../play/play.js';
import type { Played } from '../play/result.js';
import type { Session } from '../play/session.js';
import type { Code, CodeFile } from './code.js';

/** For each file of which anything ran, the indexes of those statements. */
export type Reached = Map<CodeFile, Set<number>>;

export interface Measured {
  played: Played;
  reached: Reached;
}

/** Plays on copies of the hook's files that record what runs. */
export async function measure(
  session: Session,
  plan: Play,
  { possible }: Code,
  observe?: Observer,
): Promise<Measured> {
  const replaced = possible.flatMap(({ path, via, parsed }) =>
    parsed ? { path, via, text: parsed.probed } : [],
  );
  const played = await play(
    session,
    altered(plan, { sees: { replaced }, records: { probes: true } }),
    observe,
  );
  const byId = new Map(possible.map((file) => [`${file.id}`, file]));
  const reached: Reached = new Map();
  for (const [id = '', index] of played.probes.map((name) => name.split('.'))) {
    const file = byId.get(id);
    if (file) cached(reached, file, () => new Set<number>()).add(Number(index));
  }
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
