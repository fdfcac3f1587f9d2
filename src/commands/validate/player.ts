// Plays on one side of a change, as the agent would, and notes what runs.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../../base/lists.js';
import { isWithin } from '../../base/paths.js';
import { mentionedFiles } from '../../cases/record/needs.js';
import type { CodeFile, CodeReader } from '../../coverage/code.js';
import { edited, lineAt } from '../../languages/edits.js';
import type { Condition } from '../../languages/language.js';
import { playAsAgent } from '../../play/as-agent.js';
import { NOTHING, verdictOf, type Effect } from '../../play/effect.js';
import { altered, type Play } from '../../play/plan.js';
import type { Played } from '../../play/result.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { programsOf } from '../../project/started.js';
import { textOfHook } from '../../project/users.js';
import { PLACES, PROBES, type Replacement } from '../../sandbox/spec.js';

/** What one side's hook does in a play. */
export interface Answer {
  plan: Play;
  effect: Effect;
  /** Absent if the agent does not call the hook. */
  played?: Played;
  /** The statements that ran, and each watched condition with how it came out. */
  marks: string[];
}

/** A condition whose outcomes are noted. Its marks are its key and then 1 or 0. */
export interface Watched extends Condition {
  file: CodeFile;
  line: number;
  key: string;
}

const DESTRUCTIVE_PROGRAM =
  /^(?:rm|rmdir|mv|cp|shred|find|rsync|dd|truncate|tee|chmod|chown|p?kill(?:all)?|eval|xargs)$/;
const DESTRUCTIVE_CALL = /\b(?:rmtree|remove|unlink|rename|kill|rm(?:dir)?)(?:Sync)?\(|shell=True/;

function withoutMatchers(hook: Hook): Hook {
  return {
    ...hook,
    registrations: hook.registrations.map((each) => ({ ...each, matcher: undefined, if: undefined })),
  };
}

export class Player {
  /** Every play so far in which no condition was fixed. */
  readonly answers: Answer[] = [];
  /** The hook's code. It has no syntax tree where the probes would change what the hook does. */
  files: CodeFile[] = [];
  watched: Watched[] = [];
  /** Probes slow a call, and are left out while nothing would be learnt from them. */
  measures = true;
  private readonly asked = new WeakMap<Play, Promise<Answer>>();
  private probed: Replacement[] = [];
  private named?: string[];

  /** `hook` is absent on a side where the agent has no such hook. */
  constructor(
    readonly session: Session,
    readonly hook: Hook | undefined,
  ) {}

  /** Puts probes in the code that the hook loads, and in what is edited. `isWatched` picks the conditions, and `sample` is a play on which to try the probes. */
  async instrument(
    reader: CodeReader,
    editedFiles: string[],
    isWatched: (file: CodeFile, condition: Condition) => boolean,
    sample: Play | undefined,
  ): Promise<void> {
    if (!this.hook) return;
    const { certain, possible } = await reader.of(this.hook);
    this.files = possible.filter((file) => certain.includes(file) || editedFiles.includes(file.via));
    this.watched = this.files.flatMap((file) =>
      (file.parsed?.tree.conditions() ?? []).flatMap((condition, index) =>
        isWatched(file, condition)
          ? { ...condition, file, line: lineAt(file.source, condition.start), key: `${file.id}.c${index}.` }
          : [],
      ),
    );
    this.probed = this.replacements(new Map());
    if (!sample) return;
    const [plain, probed] = await Promise.all([this.play(sample, []), this.on(sample)]);
    if (
      verdictOf(plain.effect) === verdictOf(probed.effect) &&
      plain.played?.last?.code === probed.played?.last?.code
    )
      return;
    const reason = 'it does something else when it is measured';
    this.files = this.files.map((file) => ({ ...file, parsed: undefined, reason }));
    [this.watched, this.probed, this.answers.length] = [[], [], 0];
    this.asked.delete(sample);
  }

  on(plan: Play): Promise<Answer> {
    return cached(this.asked, plan, async () => {
      const answer = await this.play(plan, this.measures ? this.probed : []);
      this.answers.push(answer);
      return answer;
    });
  }

  /**
   * Whether its code may be sent where no call of the agent leads. Without a sandbox, that could switch off the very
   * test that keeps a hook from deleting the user's files.
   */
  get mayBeMisled(): boolean {
    const { session, hook } = this;
    if (session.sandbox.confined || !hook) return true;
    const destroys = programsOf(session.root, hook).some((name) => DESTRUCTIVE_PROGRAM.test(name));
    return !destroys && !DESTRUCTIVE_CALL.test(textOfHook(session.root, hook));
  }

  /** The answer to a play that has been asked for. */
  known(plan: Play): Promise<Answer> | undefined {
    return this.asked.get(plan);
  }

  /** Plays with each of these conditions made to hold, or not to. */
  withFixed(plan: Play, fixed: Map<Watched, boolean>): Promise<Answer> {
    return this.play(plan, this.replacements(fixed));
  }

  private replacements(fixed: Map<Watched, boolean>): Replacement[] {
    return this.files.flatMap((file) => {
      const { path, via, source, parsed, id } = file;
      const inner = this.watched.flatMap((each) => {
        const holds = fixed.get(each);
        if (each.file !== file) return [];
        return holds === undefined ? each.probes(`${PROBES}/${each.key}`) : each.fixed(holds);
      });
      return parsed
        ? { path, via, text: edited(source, [...parsed.tree.probes(`${PROBES}/${id}.`), ...inner]) }
        : [];
    });
  }

  private async play(plan: Play, replaced: Replacement[]): Promise<Answer> {
    const { session } = this;
    // No matcher can be asked about an input that is not an event.
    const hook =
      this.hook && plan.steps.some(({ input }) => 'raw' in input) ? withoutMatchers(this.hook) : this.hook;
    const once = (): Promise<Played | undefined> | undefined =>
      hook &&
      playAsAgent(
        session,
        altered(
          { ...plan, hook },
          {
            settings: { include: this.includedIn(plan, hook) },
            ...(replaced.length > 0 && { sees: { replaced }, records: { probes: true } }),
            // With a state of its own, a play is not answered from memory.
            state: {},
          },
        ),
        { invoked: true },
      );
    const first = await once();
    // A busy machine may have caused it.
    const played = first?.status === 'timeout' ? await once() : first;
    const { effect = { ...NOTHING, writes: [] }, probes = [] } = played ?? {};
    // A scratch file that is left behind is not the hook's work.
    const writes = effect.writes?.filter((path) => !isWithin(path, PLACES.tmp));
    return { plan, played, effect: { ...effect, writes }, marks: probes.toSorted() };
  }

  // A play may come from the other side, which keeps its files elsewhere.
  private includedIn({ settings, sees }: Play, hook: Hook): string[] {
    const { root } = this.session;
    const named = sees.wholeRepository === false ? (this.named ??= mentionedFiles(root, hook)) : [];
    const all = new Set([...(settings.include ?? []), ...(hook.settings.include ?? []), ...named]);
    return [...all].filter((path) => existsSync(join(root, path)));
  }
}
