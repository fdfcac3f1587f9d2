// Follows what a hook's plays reach. Each play that gets further than any before gives the next ones to try.
import { dirname } from 'node:path';
import { cached } from '../base/lists.js';
import { isWithin } from '../base/paths.js';
import { shrink } from '../base/shrink.js';
import { settingsFor, type Draft } from '../cases/record/draft.js';
import { filesOfCall } from '../events/from-flags.js';
import { inputOf, kindOf, plainTries, toolsOf, type Try } from '../events/from-source/tries.js';
import { makeEvent, withSubject } from '../events/make.js';
import type { Play } from '../play/plan.js';
import { missOf } from '../play/route.js';
import type { Trace } from '../play/trace.js';
import { STATE_FOLDERS } from '../project/folders.js';
import type { Hook } from '../project/hook.js';
import { PLACES } from '../sandbox/spec.js';
import { isVerdict, weightOf } from './deeds.js';
import { Leads, leavesEarly, RANK, type Lead, type Scope, type Sighting } from './leads.js';
import { isAllIn, isSameReply, type Reply } from './replies.js';
import type { OwnWord, Source } from './source.js';
import type { Variant } from './states.js';
import { variablesOn } from './variables.js';
import type { Accident, Seen, Watcher } from './watcher.js';
import type { World } from './world.js';

// How many calls in a row may show nothing: of one list or line, of the guesses of one rank, and in all.
const PATIENCE = { group: 3, idleGuard: 12, other: 3, wholeGuard: 60, whole: 20 };
const MOST = { shrinking: 20, parts: 3, supplies: 4, hopeless: 2 };
const SHARE_OF_OTHERS = 1 / 3;
const LEAST_CALLS = 40;

export class Search {
  readonly sightings: Sighting[] = [];
  /** What the plays that were known beforehand show. */
  readonly known: { seen: Seen; text: string }[] = [];
  /** The statements that any call has run. */
  readonly reached = new Set<string>();
  /** For each of its words, the first play with it that counted. */
  private readonly tried = new Map<OwnWord, Lead>();
  private readonly witnessed = new Set<OwnWord>();
  /** What kept the first play from counting, or else any other. */
  accident?: Accident;
  /** Some of the hook's own words were never tried. */
  isCutShort = false;
  /** That is because the calls ran out. */
  isSpent = false;
  private lastFind = 0;
  private hopeless = 0;
  private spentOnKnown = 0;
  private readonly leads: Leads;
  private readonly queues: Lead[][] = Object.values(RANK).map(() => []);
  private readonly replies: Reply[] = [];
  /** For each kind of input in a scope, what its plays have reached. */
  private readonly frontiers = new Map<string, Set<string>>();
  /** The calls since the last that showed something, and the groups that have had one. */
  private readonly dry = new Map<string, number>();

  constructor(
    private readonly hook: Hook,
    readonly source: Source,
    readonly world: World,
    private readonly watcher: Watcher,
    private readonly budget: number,
  ) {
    this.leads = new Leads(source, world);
  }

  get isHopeless(): boolean {
    return this.hopeless >= (this.sightings.every(({ seen }) => seen.accident) ? 1 : MOST.hopeless);
  }

  async know(plan: Play, text: string): Promise<void> {
    const seen = await this.watcher.seePlay(plan);
    this.known.push({ seen, text });
    this.spentOnKnown = this.watcher.spent;
  }

  /** Queues the plainest play of each tool that a registration takes. */
  begin(scope: Scope): void {
    for (const tool of toolsOf(scope.agent, scope.trigger, this.source.text)) {
      const attempt = plainTries(scope.trigger, tool).find((each) => this.isCalled({ scope, attempt: each }));
      if (attempt) this.add([{ scope, attempt, rank: RANK.first }]);
    }
  }

  add(leads: Lead[]): void {
    for (const lead of leads) this.queues[lead.rank]?.push(lead);
  }

  /** Follows leads, the likeliest first, until there is none or the calls are spent. */
  async run(moreCalls = 0): Promise<void> {
    for (let lead = this.next(); lead; lead = this.next()) {
      // A guard has many rules, and each needs a call of its own.
      const most = Math.max((lead.scope.isGuard ? 1 : SHARE_OF_OTHERS) * this.budget, LEAST_CALLS);
      const isSpent = this.watcher.spent - this.spentOnKnown >= most + moreCalls;
      const isDry =
        this.watcher.spent - this.lastFind >
        (lead.scope.isGuard ? PATIENCE.wholeGuard : PATIENCE.whole) + moreCalls;
      if (this.isHopeless) return;
      this.isSpent ||= isSpent && !isDry && lead.rank === RANK.own && lead.scope.isGuard;
      if (lead.from && (isSpent || isDry)) this.isCutShort ||= lead.rank === RANK.own;
      else if (this.isWorthACall(lead)) await this.follow(lead);
    }
  }

  /** The first plays of the patterns that did nothing, though others in their list did. */
  idleRules(): Lead[] {
    const hits = [...this.witnessed];
    const isIdle = ({ group, pattern = '', line, isListed }: OwnWord): boolean =>
      /\W/.test(pattern) &&
      hits.filter((hit) => hit.group === group && hit.line !== line).length > (isListed ? 0 : 1) &&
      !hits.some((hit) => hit.pattern === pattern);
    return [...this.tried].flatMap(([word, lead]) => (isIdle(word) ? lead : []));
  }

  /** Queues those once more with each variable set, since one may switch them on. */
  retryIdleRules(): void {
    const variants = variablesOn(this.source.lines(), this.source);
    const idle = this.idleRules();
    this.add(
      variants.flatMap((each) =>
        idle.map((lead) => ({
          ...lead,
          rank: RANK.own,
          variant: { ...lead.variant, ...each },
          control: lead.control?.attempt && { attempt: lead.control.attempt },
          group: `${each.about} ${lead.word?.group}`,
        })),
      ),
    );
  }

  /** Queues each change on which the hook left early once more, on top of a play in which it acts. Only that shows an exemption. */
  retryExemptions(): void {
    for (const early of this.sightings.filter(leavesEarly)) {
      const acting = this.sightings
        .filter(
          (each) =>
            kindIn(each) === kindIn(early) &&
            weightOf(each.seen.deed) > Math.max(weightOf(early.seen.deed), weightOf('runs')),
        )
        .toSorted((a, b) => weightOf(b.seen.deed) - weightOf(a.seen.deed));
      const [from] = early.from && weightOf(early.from.seen.deed) > weightOf(early.seen.deed) ? [] : acting;
      const both = from && early.again?.({ attempt: from.attempt, variant: from.variant });
      if (both)
        this.add([{ scope: early.scope, word: early.word, ...both, from, rank: RANK.first, lifts: true }]);
    }
  }

  /** With a trace, the draft has only those parts of the world that the hook touched. */
  draftOf({ scope, attempt, variant }: Pick<Lead, 'scope' | 'attempt' | 'variant'>, used?: Trace): Draft {
    const { hook } = this;
    const {
      agent,
      trigger: { event },
      registration,
    } = scope;
    const common = withSubject(agent, registration ? [registration] : [], event, inputOf(event, attempt));
    const input = makeEvent(agent, event, common);
    const { include, files, ...state } = this.world.supplied(event, variant, used);
    const all = Object.entries({
      ...files,
      ...(variant?.hasTarget && filesOfCall('PostToolUse', common)),
      ...filesOfCall(event, common),
    });
    return {
      ...state,
      input,
      files: Object.fromEntries(all.filter(([path]) => !include.includes(path))),
      settings: {
        ...settingsFor(hook, registration),
        ...(variant?.env && { env: variant.env }),
        ...(include.length > 0 && { include: [...(hook.settings.include ?? []), ...include] }),
      },
    };
  }

  private next(): Lead | undefined {
    return this.queues.find(({ length }) => length > 0)?.shift();
  }

  private isCalled(lead: Pick<Lead, 'scope' | 'attempt'>): boolean {
    const { file } = lead.attempt;
    // After a tool a hook may change the file, and without a sandbox this one would be the machine's own.
    if (file?.startsWith('/') && !isWithin(file, PLACES.home) && lead.scope.trigger.event.startsWith('Post'))
      return false;
    // A word that names a folder of the sandbox's is no file.
    if (
      file !== undefined &&
      [...STATE_FOLDERS, dirname(this.hook.script ?? '')].some((folder) => isWithin(folder, file))
    )
      return false;
    return !missOf(lead.scope.agent, lead.scope.trigger, this.draftOf(lead).input);
  }

  private isWorthACall(lead: Lead): boolean {
    const { word, rank, scope } = lead;
    if ((word && this.witnessed.has(word) && !lead.lifts) || !this.isCalled(lead)) return false;
    const dry = this.dry.get(streakOf(lead)) ?? 0;
    if (rank === RANK.first) return true;
    if (rank === RANK.own) {
      // A list whose first entries do nothing here is most often about something else.
      if (dry >= PATIENCE.group) this.add([{ ...lead, rank: RANK.unlikely }]);
      return dry < PATIENCE.group;
    }
    // Guesses are for a hook that has yet to act, or that has more to say.
    const hasActed =
      this.witnessed.size > 0 &&
      this.sightings.some(({ seen, changesReply }) => changesReply && seen.deed !== 'nothing');
    const isDone =
      hasActed &&
      (rank > RANK.wide
        ? this.source.unreached(this.reached, []).length === 0
        : this.source.isWhollyIn(this.reached) && lead.variant === lead.from?.variant && !scope.isGuard);
    const hasYetToAct =
      scope.isGuard &&
      !this.sightings.some(
        (each) => each.from && each.seen.deed !== each.from.seen.deed && kindIn(each) === kindIn(lead),
      );
    return !isDone && dry < (hasYetToAct ? PATIENCE.idleGuard : PATIENCE.other);
  }

  private async follow(whole: Lead): Promise<void> {
    const { scope, from, word, attempt } = whole;
    const frontier = cached(this.frontiers, kindIn(whole), () => new Set<string>());
    const { calls } = this.watcher;
    const showsMore = ({ reached, reply }: Seen): boolean =>
      reached.some((each) => !this.reached.has(each)) || !isAllIn(this.replies, reply);
    // With many new files a play is all but sure to run new code, and would be made twice.
    const hasMany =
      Object.keys(whole.variant?.files ?? {}).length > Object.keys(from?.variant?.files ?? {}).length + 1;
    const first = await this.see(
      whole,
      this.sightings.length === 0 || (hasMany && whole.rank === RANK.first),
    );
    const differs = from !== undefined && isOther(first, from.seen);
    if (whole.singly) return this.add(differs ? whole.singly : []);
    const isBatch = attempt.parts.length > (from?.attempt.parts.length ?? 0) + 1;
    const isNews = showsMore(first);
    const lead = isBatch && isNews ? { ...whole, attempt: await this.least(whole, showsMore) } : whole;
    const quick = await this.see(lead);
    // Watching is slow, and only code that has not run before can look for something new.
    const isUnknown =
      quick.reached.some((each) => !this.reached.has(each)) || (quick.accident && !this.accident);
    const seen = isUnknown ? await this.see(lead, true) : quick;
    // A state may have had the word's effect all along, which only the control shows.
    const mayCount =
      word !== undefined &&
      from !== undefined &&
      seen.deed !== undefined &&
      (differs || (lead.control?.variant !== undefined && isVerdict(seen.deed)));
    const control = mayCount
      ? await this.see({ ...lead, ...(lead.control ?? { attempt: from.attempt }) })
      : seen;
    const isWitness = mayCount && isOther(seen, control);
    const changesReply = !isSameReply(seen.reply, control.reply);
    if (word && !seen.accident && !this.tried.has(word)) this.tried.set(word, lead);
    if (isWitness) this.witnessed.add(word);
    // Only a guard has a use for each word that it lets pass.
    const isRule = isWitness && (scope.isGuard || changesReply);
    this.count(lead, isRule ? 'rule' : isNews ? 'news' : 'nothing', this.watcher.calls > calls);
    if (lead.attempt.parts.length > MOST.parts) return;

    const trace = this.watcher.traceOf(seen);
    const lifts = lead.lifts && seen.deed !== undefined && weightOf(seen.deed) < weightOf(from?.seen.deed);
    const sighting = { ...lead, seen, trace, lifts, changesReply, word: isWitness ? word : undefined };
    this.sightings.push(sighting);
    for (const each of seen.reached) this.reached.add(each);
    if (!isAllIn(this.replies, seen.reply)) this.replies.push(seen.reply);
    const isFirst = frontier.size === 0;
    const reached = [...seen.reached, ...this.source.listsIn(trace, this.world.isWatched)];
    const fresh = ['played', ...reached].filter((each) => frontier.size < frontier.add(each).size);
    if (fresh.length > 0 || (isNews && lead.variant !== from?.variant))
      this.add(this.leads.from(sighting, reached, fresh, isFirst));
    if (isNews && isVerdict(seen.deed) && seen.deed !== from?.seen.deed)
      this.add(this.leads.onOtherTools(sighting, toolsOf(scope.agent, scope.trigger, this.source.text)));
    const rest = attempt.parts.filter(
      (part) => !lead.attempt.parts.includes(part) || from?.attempt.parts.includes(part),
    );
    if (lead !== whole && rest.length < attempt.parts.length)
      this.add([{ ...whole, attempt: { ...attempt, parts: rest } }]);
  }

  private count(lead: Lead, shown: 'rule' | 'news' | 'nothing', wasPlayed: boolean): void {
    const [streak, dry = 0] = [streakOf(lead), this.dry.get(streakOf(lead))];
    if (shown !== 'nothing') this.lastFind = this.watcher.spent;
    // A list that has had an effect is tried to its end.
    if (shown === 'rule' && lead.rank === RANK.own) this.dry.set(streak, -Infinity);
    else if (shown !== 'nothing') this.dry.set(streak, Math.min(0, dry));
    else if (wasPlayed) this.dry.set(streak, dry + 1);
  }

  private async least(lead: Lead, showsMore: (seen: Seen) => boolean): Promise<Try> {
    const holds = async (parts: string[]): Promise<boolean> => {
      const smaller = { ...lead, attempt: { ...lead.attempt, parts } };
      return this.isCalled(smaller) && showsMore(await this.see(smaller));
    };
    return { ...lead.attempt, parts: (await shrink(lead.attempt.parts, holds, MOST.shrinking)).items };
  }

  // A play in which the hook lacked what a real project has does not count. It is played again with that.
  private async see(
    lead: { scope: Scope; attempt: Try; variant?: Variant },
    isWatched = false,
  ): Promise<Seen> {
    const watches = isWatched || !this.source.isMeasured;
    const isGuessed = [lead.variant?.files, lead.variant?.failing, lead.variant?.env].some(Boolean);
    for (let round = 1; ; round++) {
      const calls = this.watcher.calls;
      const seen = await this.watcher.see(this.draftOf(lead), {
        isAllInProject: this.world.isAllInProject(lead.variant),
        watches,
      });
      const isReadOnly = /EROFS|Read-only/.test(seen.accident?.message ?? '');
      const isNew = this.watcher.calls > calls;
      const hasGrown =
        isNew && ((seen.trace && this.world.supply(seen.trace)) || (isReadOnly && this.world.makeWritable()));
      // What it does without a committed file is no behaviour, and no dead rule either.
      if (hasGrown) for (const each of seen.reached) this.world.ranWithout.add(each);
      if (hasGrown && round < MOST.supplies) continue;
      // A guessed state may well be one that no project is in.
      if (!isGuessed && watches) this.accident ??= seen.accident;
      if (seen.isHopeless && isNew) this.hopeless++;
      return hasGrown ? { ...seen, deed: undefined } : seen;
    }
  }
}

/** Whether two plays differ in what the hook did, or in how it got there. */
function isOther(a: Seen, b: Seen): boolean {
  return !isSameReply(a.reply, b.reply) || a.reached.join() !== b.reached.join();
}

function kindIn({ scope: { trigger }, attempt }: Lead): string {
  return JSON.stringify([trigger.event, trigger.matcher, trigger.if, kindOf(trigger.event, attempt.tool)]);
}

function streakOf(lead: Lead): string {
  return `${kindIn(lead)} ${lead.rank} ${lead.rank === RANK.own ? lead.group : ''}`;
}
