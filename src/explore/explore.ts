// Finds each distinct thing that a hook does, with the smallest play that shows it. A count of calls bounds it, and not the clock.
import { stringsIn } from '../base/fields.js';
import { cached, firstOfEach } from '../base/lists.js';
import { settingsFor, type Draft } from '../cases/record/draft.js';
import { pared } from '../cases/record/needs.js';
import type { Recording } from '../cases/record/record.js';
import { CodeReader } from '../coverage/code.js';
import type { Measured } from '../coverage/measure.js';
import { guessFromName } from '../events/from-flags.js';
import { isLong } from '../events/from-source/words.js';
import type { ExploredHook } from '../findings/subjects.js';
import type { Explanation } from '../languages/explain.js';
import { playsOf, withoutExpectations } from '../play/plan.js';
import type { Session } from '../play/session.js';
import { canTrace } from '../play/trace.js';
import { agentFor, registrationsFor } from '../project/hook-agent.js';
import type { Hook } from '../project/hook.js';
import { mayBlock } from '../project/users.js';
import { chosenFrom, nameOf } from './choose.js';
import type { Deed } from './deeds.js';
import type { Sighting } from './leads.js';
import { lackedPackage } from './packages.js';
import { withPrepared, type Prepare } from './prepared.js';
import { isSameReply } from './replies.js';
import { Search } from './search.js';
import { queueEarlierCalls, type Writer } from './siblings.js';
import { Source, hasRun, type Line, type Place } from './source.js';
import { Watcher } from './watcher.js';
import { World } from './world.js';

export interface Behaviour {
  draft: Draft;
  deed: Deed;
  /** What it shows, such as `blocks-git-push`. No other behaviour or case of the hook has it. */
  name: string;
  recording?: Recording;
}

export interface Exploration extends ExploredHook {
  /** Without those that the hook's cases show. */
  behaviours: Behaviour[];
  /** The repository's files that the hook needs beside it. */
  include: string[];
  /** The hook's verdicts and patterns that no input reached. */
  unreached: Place[];
  /** The first thing that kept a play from counting. */
  accident?: Explanation;
  /** False without strace or a sandbox. The hook then got no stub, and only the files that it names. */
  isWatched: boolean;
}

export interface ExploreOptions {
  /** The most calls for a guard, apart from a few to finish what was begun. Another hook gets a third. */
  budget: number;
  /** Whether to use strace where there is one. No verdict may depend on that. */
  watches: boolean;
  reader?: CodeReader;
  /** Is shown each play that is made. */
  observe?: (hook: Hook, measured: Measured) => void;
}

/** Explores a hook. Ask for each only once. */
export type Explore = (hook: Hook) => Promise<Exploration>;

// A guard that looks at files or git may be waiting for a state that was not guessed, and one that takes its
// input apart for a form that was not.
const MAY_NEED_MORE =
  /split|shlex|urlparse|new URL|\bawk\b|\bcut -|(?:\[|\btest) +(?:! +)?-[fdesrx] |exists|is_?(?:file|dir)|readdir|listdir|\bl?stat\w*\(|\bgit["', ]+(?:-C|status|diff|branch|rev-parse|symbolic-ref|log)\b|transcript_path/;
const LACKS_A_FILE = /ENOENT|No such file|not a git repository/;
const CALLS_AFTER = 12;

export function withExplorer<T>(
  session: Session,
  options: ExploreOptions,
  use: (explore: Explore) => Promise<T>,
): Promise<T> {
  const { reader = new CodeReader(session.root) } = options;
  const passes = new Map<Hook, Promise<FirstPass>>();
  return withPrepared(session, (prepare) => {
    const alone = (hook: Hook): Promise<FirstPass> =>
      cached(passes, hook, () => firstPass(session, hook, reader, prepare, options));
    return use(async (hook) => {
      const pass = await alone(hook);
      const { search } = pass;
      await queueEarlierCalls(session.project, hook, search, async (other) => (await alone(other)).writers);
      await search.run(CALLS_AFTER);
      search.retryExemptions();
      await search.run(2 * CALLS_AFTER);
      return explorationOf(session.root, hook, pass);
    });
  });
}

/**
 * Explores a hook without strace, and gives a draft for each way through it and for each of its words that has an
 * effect, whether or not a case shows the same.
 */
export function witnessesOf(
  session: Session,
  hook: Hook,
  reader: CodeReader,
  budget: number,
): Promise<{ drafts: Draft[]; isSpent: boolean }> {
  return withPrepared(session, async (prepare) => {
    const options = { budget, watches: false };
    const { search } = await firstPass(session, { ...hook, cases: [] }, reader, prepare, options);
    const sound = search.sightings.filter(({ seen }) => seen.deed !== undefined);
    const distinct = firstOfEach(sound, ({ scope, attempt, seen, word, changesReply }) =>
      JSON.stringify([
        scope.trigger.event,
        attempt.tool,
        seen.reached,
        seen.reply.facts,
        changesReply && word,
      ]),
    );
    return { drafts: distinct.map((each) => search.draftOf(each)), isSpent: search.isSpent };
  });
}

/** What a hook does before any other hook has run. */
interface FirstPass {
  search: Search;
  watcher: Watcher;
  writers: Writer[];
  isGuard: boolean;
}

async function firstPass(
  session: Session,
  hook: Hook,
  reader: CodeReader,
  prepare: Prepare,
  { budget, watches, observe }: ExploreOptions,
): Promise<FirstPass> {
  const isWatched = watches && canTrace(session);
  const { root, project } = session;
  const code = await reader.of(hook);
  const watcher = new Watcher(session, hook, code, prepare, isWatched, (word) => source.holds(word), observe);
  const source: Source = new Source(root, hook, code, watcher.ran, () => world.given);
  const world = new World(project, hook, source, isWatched);
  const search = new Search(hook, source, world, watcher, budget);
  for (const stored of playsOf(root, hook)) {
    const plan = withoutExpectations(stored.plan);
    await search.know(plan, stringsIn(plan.steps.at(-1)?.input).join('\n'));
  }
  const registrations = firstOfEach(registrationsFor(hook, hook.agent), (each) =>
    JSON.stringify([each.event, each.matcher, each.if]),
  );
  const scopes = (registrations.length > 0 ? registrations : [undefined]).map((registration) => {
    const trigger = registration ?? { event: hook.settings.event ?? guessFromName(hook.name, false) };
    const agent = agentFor(hook, settingsFor(hook, registration));
    const canStop = agent.canBlock(trigger.event) && !trigger.event.startsWith('Post');
    return {
      agent,
      trigger,
      registration,
      get isGuard(): boolean {
        return canStop && isBlocking();
      },
    };
  });
  const blocking = new Map<number, boolean>();
  const isBlocking = (): boolean => cached(blocking, watcher.ran.size, () => mayBlock(source.text));
  for (const scope of scopes) search.begin(scope);
  await search.run();
  search.retryIdleRules();
  await search.run();
  const writers = search.sightings.flatMap((each) =>
    each.seen.writes.length > 0 && each.seen.deed !== undefined && each.scope.registration
      ? {
          draft: search.draftOf(each, each.trace),
          command: each.scope.registration.command,
          writes: each.seen.writes,
        }
      : [],
  );
  return { search, watcher, writers, isGuard: scopes.some(({ isGuard }) => isGuard) };
}

// Only a call in the plain world counts, since a guessed state may be one that no project is in. So may an empty one.
function crashIn(sightings: Sighting[]): ExploredHook['crash'] {
  const { scope, attempt, seen } =
    sightings.find(
      (each) =>
        !each.variant &&
        !each.attempt.fields &&
        each.seen.accident?.isCrash &&
        !LACKS_A_FILE.test(each.seen.accident.stderr ?? '') &&
        !sightings.some((other) => other.from === each && other.variant?.isLivedIn && !other.seen.accident),
    ) ?? {};
  const about = [attempt?.file ?? [], attempt?.parts.filter((part) => !isLong(part)) ?? []].flat().join(' ');
  const on = attempt?.tool ?? scope?.trigger.event ?? '';
  return (
    seen?.accident && {
      on: about === '' ? on : `${on} with ${JSON.stringify(about)}`,
      message: seen.accident.message,
    }
  );
}

async function explorationOf(
  root: string,
  hook: Hook,
  { search, watcher, isGuard }: FirstPass,
): Promise<Exploration> {
  const { world, source, sightings } = search;
  const statements = [...search.reached];
  const ran = (line: Line): boolean => hasRun(line, statements);
  const lacked = lackedPackage(root, hook, source.lines(), ran, search.accident?.stderr);
  // A program that is not there fails, and the hook may take that for its answer.
  const sound = sightings.filter(({ seen }) => !lacked?.startedOn.some((line) => hasRun(line, seen.reached)));
  const isIdle = [...sound, ...search.known].every(({ seen }) => (seen.deed ?? 'nothing') === 'nothing');
  // What it lacked in an empty project is no news once it works in another.
  const isMended = sound.some(
    ({ variant, seen, from }) =>
      variant?.isLivedIn && !seen.accident && from?.seen.accident?.message === search.accident?.message,
  );
  const accident = lacked ?? (isMended ? undefined : search.accident);
  const behaviours: Behaviour[] = [];
  // That it does nothing without its package is not what it does.
  for (const sighting of lacked && isIdle ? [] : chosenFrom({ sightings: sound, known: search.known })) {
    const {
      trace,
      seen: { deed = 'nothing', recording },
    } = sighting;
    const plain = search.draftOf({ ...sighting, variant: undefined }, trace);
    const draft = world.isWatched
      ? search.draftOf(sighting, trace)
      : await pared(
          search.draftOf(sighting),
          async (each) => isSameReply((await watcher.see(each)).reply, sighting.seen.reply),
          Object.keys(plain.files ?? {}),
        );
    const state = JSON.stringify(draft) === JSON.stringify(plain) ? '' : (sighting.variant?.about ?? '');
    const name = nameOf(
      sighting,
      state,
      [...hook.cases, ...behaviours].map((each) => each.name),
    );
    behaviours.push({ draft, deed, name, recording });
  }
  const reached = new Set([
    ...search.reached,
    ...world.ranWithout,
    ...search.known.flatMap(({ seen }) => seen.reached),
  ]);
  const found = {
    behaviours,
    include: world.include,
    unreached: search.isHopeless
      ? []
      : source.unreached(
          reached,
          search.isCutShort ? [] : search.idleRules().flatMap(({ word }) => word ?? []),
        ),
    accident,
    isWatched: world.isWatched,
    crash: lacked ? undefined : crashIn(sightings),
    isDeadGuard:
      isGuard &&
      isIdle &&
      !accident &&
      !search.isCutShort &&
      !source
        .lines()
        .some((line) => (ran(line) || line.owners.length === 0) && MAY_NEED_MORE.test(line.text)) &&
      sightings.length > 0,
  };
  // Other hooks may still ask what this one writes, and nothing else of it is needed.
  watcher.forget();
  sightings.length = 0;
  return found;
}
