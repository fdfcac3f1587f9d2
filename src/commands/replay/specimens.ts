import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Registration } from '../../agents/registration.js';
import type { Decision } from '../../agents/reply.js';
import { textOf, type Fields } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { GOLDEN } from '../../corpus/layout.js';
import type { FinishedCall } from '../../findings/subjects.js';
import type { Hook } from '../../project/hook.js';
import type { Session } from '../../runner/play.js';
import type { PooledSession } from '../../runner/session.js';
import { settingsFor, filesOfCall, recordDraft, saveDraft, NotRecorded } from '../author/draft.js';
import { withIncludes } from '../author/needs.js';
import { scrubbed } from './private.js';

// The few events that `replay --save` keeps.

const MOST_A_HOOK = 12;
const CANDIDATES = 3;
const LONGEST = 20_000;

interface Specimen {
  hook: Hook;
  registration: Registration;
  input: Fields;
  decision: Decision;
  size: number;
}

/** Holds the shortest events for each distinct behaviour of each hook. */
export class Specimens {
  private readonly kinds = new Map<string, Specimen[]>();

  add(
    hook: Hook,
    registration: Registration,
    { input = {}, event, code, stdout, stderr, outcome }: FinishedCall,
  ): void {
    const text = JSON.stringify(input);
    // A message that quotes its input is still the same message.
    const words = new Set(text.match(/[A-Za-z]+/g));
    const said = (`${stdout} ${stderr}`.slice(0, 2000).match(/[A-Za-z]+/g) ?? []).filter(
      (word) => !words.has(word),
    );
    const kind = JSON.stringify([
      hook.name,
      event,
      input.tool_name,
      code,
      outcome?.decision,
      said.slice(0, 30),
    ]);
    const specimen = { hook, registration, input, decision: outcome?.decision ?? 'none', size: text.length };
    const others = this.kinds.get(kind) ?? [];
    if (text.length <= LONGEST && (others.length > 0 || this.kinds.size < 1000))
      this.kinds.set(kind, [...others, specimen].toSorted((a, b) => a.size - b.size).slice(0, CANDIDATES));
  }

  /** Writes a case for each, and gives how many. */
  async save(session: PooledSession): Promise<number> {
    const all = [...this.kinds.entries()]
      .toSorted(([a], [b]) => (a < b ? -1 : 1))
      .map(([, specimens]) => specimens);
    const groupOf = ([first]: Specimen[]): string =>
      JSON.stringify([
        first?.hook.name,
        first?.decision,
        first?.input.hook_event_name,
        first?.input.tool_name,
      ]);
    // Each decision gets its turn before any gets a second case.
    const ordered = [...new Set([...firstOfEach(all, groupOf), ...all])];
    const chosen = ordered.filter(
      ([first], index) =>
        ordered.slice(0, index).filter(([other]) => other?.hook === first?.hook).length < MOST_A_HOOK,
    );
    const saved = await session.each(chosen, async (specimens) => {
      for (const specimen of specimens) {
        const outcome = await saveOne(session, specimen);
        if (outcome !== 'changed') return outcome === 'saved';
      }
      return false;
    });
    return saved.filter(Boolean).length;
  }
}

async function saveOne(
  session: Session,
  { hook, registration, decision, ...specimen }: Specimen,
): Promise<'saved' | 'known' | 'changed'> {
  const input = scrubbed(specimen.input);
  const hash = createHash('sha256').update(JSON.stringify(input)).digest('hex').slice(0, 8);
  const name = `replay-${decision}-${hash}`;
  const id = `${hook.name}/${name}`;
  const draft = {
    input,
    settings: settingsFor(hook, registration),
    files: filesOfCall(textOf(input.hook_event_name), input),
  };
  try {
    const recorded = await recordDraft(session, hook, name, await withIncludes(session, hook, draft));
    if (existsSync(join(session.root, GOLDEN, id))) return 'known';
    if ((recorded.expected.decision ?? 'none') !== decision) return 'changed';
    saveDraft(session.root, id, recorded);
    return 'saved';
  } catch (error) {
    if (error instanceof NotRecorded) return 'changed';
    throw error;
  }
}
