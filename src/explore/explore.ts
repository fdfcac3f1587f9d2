// Finds each distinct thing that a hook does, with the smallest input that shows it. A count of calls bounds it, and not the clock.
import { basename } from 'node:path';
import type { Agent } from '../agents/agent.js';
import type { Registration, Trigger } from '../agents/registration.js';
import { stringsIn } from '../base/fields.js';
import { firstOfEach } from '../base/lists.js';
import { shrink } from '../base/shrink.js';
import { settingsFor, type Draft } from '../cases/record/draft.js';
import { pared } from '../cases/record/needs.js';
import type { Recording } from '../cases/record/record.js';
import type { Code } from '../coverage/code.js';
import { filesOfCall, guessFromName } from '../events/from-flags.js';
import { inputOf, pathsIn, toolsOf, triesFor, TEXTS, type Try } from '../events/from-source/tries.js';
import { wordsOf } from '../events/from-source/words.js';
import { makeEvent, withSubject } from '../events/make.js';
import type { ExploredHook } from '../findings/subjects.js';
import type { Explanation } from '../languages/explain.js';
import { playOfEvent, type Play } from '../play/plan.js';
import { missOf } from '../play/route.js';
import type { Session } from '../play/session.js';
import { traced, type Trace } from '../play/trace.js';
import { agentFor, registrationsFor } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import type { Deed } from './deeds.js';
import { withPrepared } from './prepared.js';
import { Source, type Place } from './source.js';
import { Watcher, type Accident, type Seen } from './watcher.js';
import { World, type Variant } from './world.js';

export interface Behaviour {
  draft: Draft;
  deed: Deed;
  /** What it shows, such as `blocks-git-push`. No other behaviour or case of the hook has it. */
  name: string;
  recording?: Recording;
}

export interface Exploration extends ExploredHook {
  behaviours: Behaviour[];
  /** The repository's files that the hook needs beside it. */
  include: string[];
  /** The commands that stubs stood in for. */
  stubbed: string[];
  /** The hook's verdicts and patterns that no input reached. */
  unreached: Place[];
  /** The first thing that kept a play from counting. */
  accident?: Explanation;
  /** False without strace or a sandbox. The hook then got no stub, and only the files that it names. */
  isWatched: boolean;
}

export interface ExploreOptions {
  /** The most calls for a guard, apart from a few to finish what was begun. Another hook gets a fifth. */
  budget: number;
  /** Plays whose behaviours need not be found again. */
  known?: Play[];
}

// How many calls in a row may show nothing new, for one tool.
const PATIENCE = { guard: 24, other: 6 };
const MOST = { shrinking: 24, variants: 12, supplies: 4 };
const LEAST_CALLS = 40;
// A guard that blocks in the wrong way is searched as long as a sound one.
const CAN_BLOCK =
  /\bexit[ (]+[12]\b|exitCode = [12]|return 2\b|\b(?:den(?:y|ied)|(?:block|reject)(?:ed)?|ask)(?:\\?["']|:)|decision|\b(?:allow|approve|proceed|ok|continue)\w*\W{1,5}false/i;

export function explore(
  session: Session,
  hook: Hook,
  code: Code,
  options: ExploreOptions,
): Promise<Exploration> {
  return withPrepared(session, hook, (prepare) =>
    new Explorer(session, hook, code, new Watcher(session, hook, code, prepare), options).run(),
  );
}

/** One registration's share of the search. */
interface Scope {
  agent: Agent;
  trigger: Trigger;
  registration?: Registration;
  /** A state in which the hook gets further, and in which the search goes on. */
  variant?: Variant;
  harmless?: Try;
}

class Explorer {
  private readonly behaviours: Behaviour[] = [];
  private readonly source: Source;
  private readonly world: World;
  private readonly isWatched: boolean;
  /** The statements that any play has run, and those that a kept one has. */
  private readonly reached = new Set<string>();
  private readonly covered = new Set<string>();
  private readonly signatures = new Set<string>();
  /** The hook's own words that a kept input holds, and that made it act. */
  private readonly witnessed = new Set<string>();
  private accident?: Accident;
  private isGuard = false;
  private isHopeless = false;

  constructor(
    session: Session,
    private readonly hook: Hook,
    code: Code,
    private readonly watcher: Watcher,
    private readonly options: ExploreOptions,
  ) {
    this.isWatched = traced(session, playOfEvent(hook, hook.agent, {})) !== undefined;
    this.source = new Source(session.root, hook, code, watcher.ran);
    this.world = new World(session.project, hook, () => this.source.text, this.isWatched);
  }

  async run(): Promise<Exploration> {
    const { hook, world, source, isWatched } = this;
    for (const plan of this.options.known ?? []) {
      const seen = await this.watcher.seePlay(plan);
      const text = stringsIn(plan.steps.at(-1)?.input).join('\n');
      this.note(
        seen,
        seen.deed === 'nothing'
          ? []
          : source.words(world.include).flatMap((word) => (text.includes(word.text) ? word.text : [])),
      );
    }
    const registrations = firstOfEach(registrationsFor(hook, hook.agent), (each) =>
      JSON.stringify([each.event, each.matcher, each.if]),
    );
    for (const registration of registrations.length > 0 ? registrations : [undefined]) {
      const trigger = registration ?? { event: hook.settings.event ?? guessFromName(hook.name, false) };
      await this.search({ agent: agentFor(hook, settingsFor(hook, registration)), trigger, registration });
    }
    const { behaviours, accident } = this;
    const unreached = this.isHopeless ? [] : source.unreached(this.reached, this.witnessed, world.include);
    const crash = behaviours.length === 0 && accident?.isCrash ? accident.message : undefined;
    const isDeadGuard = this.isGuard && !accident && behaviours.every(({ deed }) => deed === 'nothing');
    return {
      behaviours,
      include: world.include,
      stubbed: world.stubbed,
      unreached,
      accident,
      isWatched,
      crash,
      isDeadGuard,
    };
  }

  private get isSpent(): boolean {
    // A guard has many rules, and each needs a call of its own.
    const share = this.isGuard ? 1 : 1 / 5;
    return this.isHopeless || this.watcher.calls >= Math.max(share * this.options.budget, LEAST_CALLS);
  }

  private async search(scope: Scope): Promise<void> {
    const { agent, trigger } = scope;
    const isCalled = (attempt: Try): boolean => !missOf(agent, trigger, this.draftOf(scope, attempt).input);
    const named = toolsOf(agent, trigger, this.source.text);
    const harmless = [
      { tool: named[0], parts: [] },
      ...named.flatMap((tool) => triesFor(agent, trigger, tool, [])),
    ].find(isCalled);
    if (!harmless || this.isHopeless) return;
    scope.harmless = harmless;
    await this.attempt(scope, harmless, { isFirst: !this.options.known?.length });

    const tools = toolsOf(agent, trigger, this.source.text);
    const isGuard =
      agent.canBlock(trigger.event) && !trigger.event.startsWith('Post') && CAN_BLOCK.test(this.source.text);
    this.isGuard ||= isGuard;
    let smallest: Try | undefined;
    for (const tool of tools) {
      const tries = triesFor(agent, trigger, tool, this.source.words(this.world.include));
      // What made the hook act on one file tool most often does on the next.
      const carried: Try[] = smallest?.file && tries[0]?.file ? [{ ...smallest, tool, word: undefined }] : [];
      const queue = [...carried, ...tries].filter(isCalled);
      // A hook that never names a tool treats it as it did the first.
      const isOwn = tool === tools[0] || this.source.text.includes(tool ?? '');
      const patience = isGuard && isOwn ? PATIENCE.guard : PATIENCE.other;
      for (let dry = 0, next = queue.shift(); next && !this.isSpent; next = queue.shift()) {
        const isOfWord = next.word !== undefined;
        // A run of misses among its own words must leave a turn for the batches that follow.
        if (this.witnessed.has(next.word ?? '') || (dry >= patience && next.parts.length < 2)) continue;
        if (
          !isOfWord &&
          next.parts.length < 2 &&
          !carried.includes(next) &&
          this.source.isWhollyIn(this.covered) &&
          !isGuard
        )
          continue;
        const { kept, news } = await this.attempt(scope, next, { isFirst: carried.includes(next) });
        dry = kept ? 0 : dry + 1;
        smallest = kept?.file && this.behaviours.at(-1)?.deed !== 'nothing' ? kept : smallest;
        const rest = next.parts.filter(
          (part) => kept?.parts.length && !kept.parts.includes(part) && !this.witnessed.has(part),
        );
        if (next.parts.length > 1 && rest.length > 1) queue.unshift({ ...next, parts: rest });
        queue.unshift(...followUps(next, this.source.linesOf(news)).filter(isCalled));
        if (dry > patience + 4) break;
      }
    }
  }

  // Plays an input. If it gets further than any before, it is also played in each state that the hook shows an interest in.
  private async attempt(
    scope: Scope,
    whole: Try,
    { isFirst }: { isFirst: boolean },
  ): Promise<{ kept?: Try; news: string[] }> {
    const newsIn = ({ reached }: Seen): string[] =>
      reached.filter((each) => this.reached.size < this.reached.add(each).size);
    const seen = await this.see(scope, whole, scope.variant);
    const news = newsIn(seen);
    let kept = await this.keep(scope, whole, scope.variant, seen, isFirst);
    if (news.length === 0 && !isFirst) return { kept, news };
    const words = this.source.words(this.world.include).map(({ text }) => text);
    const variantsOf = (there: Seen, current?: Variant): Variant[] =>
      this.world.variantsFor(there, current, pathsIn(words), [...TEXTS, ...words]);
    const variants = variantsOf(seen, scope.variant);
    let furthest = seen.reached.length;
    // The list grows as a state lets the hook look for more.
    for (const [index, variant] of variants.entries()) {
      if (index >= MOST.variants || this.isSpent) break;
      const there = await this.see(scope, whole, variant);
      const more = newsIn(there);
      if (more.length > 0 || there.signature !== seen.signature)
        kept = (await this.keep(scope, whole, variant, there, false)) ?? kept;
      if (more.length > 0) variants.splice(index + 1, 0, ...variantsOf(there, variant));
      const isBetter = (there.reached.length > furthest && more.length > 0) || !this.isWatched;
      if (
        isBetter &&
        there.deed !== undefined &&
        !variant.failing &&
        (there.deed === seen.deed || !this.isWatched)
      )
        [scope.variant, furthest] = [variant, there.reached.length];
      news.push(...more);
    }
    return { kept, news };
  }

  // Keeps a play that shows something new, with the least of its input that does.
  private async keep(
    scope: Scope,
    whole: Try,
    variant: Variant | undefined,
    seen: Seen,
    isFirst: boolean,
  ): Promise<Try | undefined> {
    const { deed, signature } = seen;
    const uncovered = seen.reached.filter((each) => !this.covered.has(each));
    // What it does on any input in this state says nothing about this input.
    const usual = deed === 'nothing' ? undefined : await this.see(scope, scope.harmless ?? whole, variant);
    const acts = usual !== undefined && signature !== usual.signature;
    const isWitness =
      acts &&
      deed !== 'writes' &&
      (whole.word !== undefined || (whole.parts.length > 1 && deed === 'blocks'));
    const isNew = isFirst || isWitness || uncovered.length > 0 || !this.signatures.has(signature);
    if (deed === undefined || !isNew) return undefined;
    const holds = (other: Seen): boolean =>
      other.deed === deed &&
      (acts ? other.signature !== usual.signature : uncovered.every((each) => other.reached.includes(each)));
    const shrinks = whole.parts.length > 1 || whole.file !== undefined;
    const { items: parts } = shrinks
      ? await shrink(
          whole.parts,
          async (some) =>
            !missOf(scope.agent, scope.trigger, this.draftOf(scope, { ...whole, parts: some }).input) &&
            holds(await this.see(scope, { ...whole, parts: some }, variant)),
          MOST.shrinking,
        )
      : { items: whole.parts };
    const attempt = { ...whole, parts };
    const least = await this.see(scope, attempt, variant);
    const isRepeat =
      whole.word === undefined &&
      this.signatures.has(least.signature) &&
      least.reached.every((each) => this.covered.has(each)) &&
      parts.every((part) => this.witnessed.has(part));
    if (parts.length > 3 || (isRepeat && !isFirst)) return undefined;
    const draft = this.isWatched
      ? this.draftOf(scope, attempt, variant, least.trace)
      : await pared(
          this.draftOf(scope, attempt, variant),
          async (each) => (await this.watcher.see(each)).signature === least.signature,
          Object.keys(this.draftOf(scope, attempt).files ?? {}),
        );
    const hasState =
      JSON.stringify(draft) !== JSON.stringify(this.draftOf(scope, attempt, undefined, least.trace));
    this.note(least, acts ? [...parts, ...(whole.word ? [whole.word] : [])] : []);
    if (this.behaviours.some((other) => JSON.stringify(other.draft) === JSON.stringify(draft)))
      return undefined;
    this.behaviours.push({
      draft,
      deed,
      name: unused(
        `${deed === 'nothing' ? 'ignores' : deed}-${aboutOf(scope, attempt, hasState ? variant : undefined)}`,
        [...this.hook.cases, ...this.behaviours],
      ),
      recording: least.recording,
    });
    return attempt;
  }

  private note({ signature, reached }: Seen, words: string[]): void {
    this.signatures.add(signature);
    for (const each of reached) for (const set of [this.reached, this.covered]) set.add(each);
    for (const word of words) this.witnessed.add(word);
  }

  // A play in which the hook lacked what a real project has does not count. It is played again with that.
  private async see(scope: Scope, attempt: Try, variant?: Variant): Promise<Seen> {
    for (let round = 1; ; round++) {
      const seen = await this.watcher.see(this.draftOf(scope, attempt, variant));
      const isReadOnly = /EROFS|Read-only/.test(seen.accident?.message ?? '');
      const hasGrown =
        (seen.trace && this.world.supply(seen.trace)) || (isReadOnly && this.world.makeWritable());
      if (hasGrown && round < MOST.supplies) continue;
      // A guessed state may well be one that no project is in.
      if (!variant?.files) this.accident ??= seen.accident;
      this.isHopeless ||= seen.isHopeless && !variant?.files;
      return hasGrown ? { ...seen, deed: undefined } : seen;
    }
  }

  private draftOf(
    { agent, trigger: { event }, registration }: Scope,
    attempt: Try,
    variant?: Variant,
    used?: Trace,
  ): Draft {
    const common = withSubject(agent, registration ? [registration] : [], event, inputOf(event, attempt));
    const { include, files, ...state } = this.world.supplied(event, variant, used);
    const all = Object.entries({ ...files, ...filesOfCall(event, common) });
    return {
      ...state,
      input: makeEvent(agent, event, common),
      files: Object.fromEntries(all.filter(([path]) => !include.includes(path))),
      settings: {
        ...settingsFor(this.hook, registration),
        ...(include.length > 0 && { include: [...(this.hook.settings.include ?? []), ...include] }),
      },
    };
  }
}

// An input that got further is tried again with what the newly reached lines look for.
function followUps(attempt: Try, lines: string[]): Try[] {
  const tests = lines.filter((line) => /\b(?:if|elif|case|grep|test)\b|\[\[/.test(line));
  const words = wordsOf(tests.join('\n'))
    .map(({ text }) => text)
    .slice(0, 8);
  const [only] = attempt.parts;
  if (words.length === 0 || only === undefined || attempt.parts.length > 1 || attempt.file !== undefined)
    return [];
  return [words.join(' '), ...words.slice(0, 2)].map((more) => ({
    ...attempt,
    word: undefined,
    parts: [`${only} ${more}`],
  }));
}

function unused(name: string, others: { name: string }[]): string {
  const numbered = (nth: number): string => (nth === 1 ? name : `${name}-${nth}`);
  let nth = 1;
  while (others.some((other) => other.name === numbered(nth))) nth++;
  return numbered(nth);
}

function aboutOf(
  { trigger }: Scope,
  { tool, file, parts, fields }: Try,
  variant: Variant | undefined,
): string {
  const wordsIn = (text: string, most: number): string[] =>
    (
      text
        .replaceAll(/\B(?=[A-Z][a-z])/g, ' ')
        .toLowerCase()
        .match(/[a-z\d]{1,14}/g) ?? []
    ).slice(0, most);
  const input = [
    tool === 'Bash' && parts.length > 0 ? undefined : tool,
    file && basename(file),
    parts[0],
    ...stringsIn(fields),
  ].join(' ');
  return [...wordsIn(input.trim() || trigger.event, 5), ...wordsIn(variant?.about ?? '', 4)].join('-');
}
