import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realEnvelope } from '../../agents/envelope.js';
import { SESSION_FIELDS } from '../../agents/events.js';
import { agentNamed } from '../../agents/lookup.js';
import { calledFor } from '../../agents/matcher.js';
import type { Registration } from '../../agents/registration.js';
import type { Decision } from '../../agents/reply.js';
import { stringsIn, textOf, type Fields } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { GOLDEN } from '../../corpus/layout.js';
import type { FinishedCall } from '../../findings/subjects.js';
import type { Hook } from '../../project/hook.js';
import { playRegistered } from '../../runner/in-tree.js';
import { settingsFor, filesOfCall, recordDraft, saveDraft, NotRecorded } from '../author/draft.js';
import { withIncludes } from '../author/needs.js';
import type { Side } from '../validate/side.js';
import { leastOf } from './least.js';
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
  /** Its exit code and what the agent makes of its reply. */
  verdict: string;
  /** The words of its reply, apart from those that it quotes from the input. */
  said: string[];
  size: number;
}

function verdictOf({ code, outcome }: FinishedCall): string {
  const { decision, modelSees = [], updatedInput, discarded } = outcome ?? {};
  return JSON.stringify([code, decision, modelSees.length, updatedInput !== undefined, discarded]);
}

function wordsIn(text: string): string[] {
  return text.match(/(?<![\w-])[A-Za-z]+(?![\w-])/g) ?? [];
}

/** Holds the shortest events for each distinct behaviour of each hook. */
export class Specimens {
  private readonly kinds = new Map<string, Specimen[]>();

  add(
    { hook, registration }: Pick<Specimen, 'hook' | 'registration'>,
    input: Fields,
    call: FinishedCall,
  ): void {
    const text = JSON.stringify(input);
    const quoted = new Set(
      stringsIn(input)
        .join(' ')
        .match(/[A-Za-z]+/g),
    );
    const said = wordsIn(`${call.stdout} ${call.stderr}`.slice(0, 2000).replaceAll('\\n', ' '))
      .filter((word) => !quoted.has(word))
      .slice(0, 30);
    const [verdict, decision] = [verdictOf(call), call.outcome?.decision ?? 'none'];
    const kind = JSON.stringify([hook.name, call.event, input.tool_name, verdict, said]);
    const specimen = { hook, registration, input, decision, verdict, said, size: text.length };
    const others = this.kinds.get(kind) ?? [];
    if (text.length <= LONGEST && (others.length > 0 || this.kinds.size < 1000))
      this.kinds.set(kind, [...others, specimen].toSorted((a, b) => a.size - b.size).slice(0, CANDIDATES));
  }

  /** Writes a case for each, and gives how many. */
  async save(side: Side): Promise<number> {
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
    const saved = await side.session.each(chosen, async (specimens) => {
      for (const specimen of specimens) {
        const outcome = await saveOne(side, specimen);
        if (outcome !== 'changed') return outcome === 'saved';
      }
      return false;
    });
    return saved.filter(Boolean).length;
  }
}

// The event without its secrets, and without all that the hook does not need to do the same.
async function storable(
  side: Side,
  { hook, registration, input, verdict, said }: Specimen,
): Promise<Fields | undefined> {
  const agent = agentNamed(registration.source.agent);
  const { hook_event_name, tool_name } = input;
  const event = textOf(hook_event_name);
  const kind = { hook_event_name, ...(tool_name !== undefined && { tool_name }) };
  const plain = realEnvelope(agent, event, kind) ?? { ...SESSION_FIELDS, ...kind };
  return leastOf(await scrubbed(input), plain, async (json) => {
    if (calledFor(agent, [registration], event, json).length === 0) return false;
    const subject = { calls: [{ input: { json } }], settings: {} };
    const call = (await playRegistered(side, hook, agent, registration, subject)).calls[0]?.finished;
    const reply = `${call?.stdout} ${call?.stderr}`;
    return call !== undefined && verdictOf(call) === verdict && said.every((word) => reply.includes(word));
  });
}

async function saveOne(side: Side, specimen: Specimen): Promise<'saved' | 'known' | 'changed'> {
  const [{ session }, { hook, registration, decision }] = [side, specimen];
  const input = await storable(side, specimen);
  if (!input) return 'changed';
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
