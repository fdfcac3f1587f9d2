// Finds out what a change does to hooks, by playing both sides.
import { firstOfEach } from '../../base/lists.js';
import { CodeReader } from '../../coverage/code.js';
import { describeCall } from '../../findings/family.js';
import { blocks } from '../../play/effect.js';
import type { Sides } from '../../play/session.js';
import { wiringOf } from '../../project/wiring.js';
import { compareCircumstances } from './compare-circumstances.js';
import { Comparer, type Difference, type Compared } from './comparer.js';
import { familiesIn, otherFileCalls } from './families.js';
import { foreignWrites } from './foreign-writes.js';
import { afterEarlierCalls, inAddedCases } from './grafts.js';
import { newOn } from './novelty.js';
import { oddInputs, withRaw } from './odd-inputs.js';
import { oneSided, turnConditions } from './one-sided.js';
import type { Player } from './player.js';
import { SIDES, type Revision, type Side } from './revision.js';
import { otherStubCalls } from './stand-ins.js';
import { hasUnreached, unreachedInBase, unreachedInCandidate } from './unreached.js';
import { unwitnessed } from './unwitnessed.js';
import {
  asSeed,
  BUDGET,
  casesOn,
  compareBattery,
  compareInPlace,
  explored,
  kindOf,
  seedsIn,
} from './witnesses.js';
import { type EditedWord, wordsKept, editedWords, MOST_WORDS, wordsAlone, wordsBeside } from './words.js';

export interface HookComparison {
  name: string;
  differences: Difference[];
  /** Describes the files of others that it newly writes. */
  writes: string[];
  /** Describes what no play could show. */
  unshown: string[];
}

/** `newFolder` gives a folder that lasts as long as the result is used. */
export async function compareHooks(
  sides: Sides,
  revisions: Revision[],
  newFolder: () => string,
): Promise<HookComparison[]> {
  const readers = { base: new CodeReader(sides.base.root), candidate: new CodeReader(sides.candidate.root) };
  const all: (Omit<HookComparison, 'name' | 'differences'> & { comparer: Comparer })[] = [];
  for (const revision of revisions) {
    const comparer = new Comparer(sides, revision);
    all.push({
      comparer,
      unshown: await playAll(comparer, readers, newFolder),
      writes: await foreignWrites(comparer),
    });
  }
  // A library's line may be reached by any of the hooks that share it.
  const marksOn = (side: Side): Set<string> =>
    new Set(all.flatMap(({ comparer }) => comparer.players[side].answers.flatMap(({ marks }) => marks)));
  const seen = { base: marksOn('base'), candidate: marksOn('candidate') };
  const results: HookComparison[] = [];
  for (const { comparer, unshown, writes } of all) {
    const {
      revision: { name },
      differences,
    } = comparer;
    results.push({ name, differences, writes, unshown: [...unshown, ...(await unshownIn(comparer, seen))] });
  }
  return results;
}

/** Describes each part of a hook's change that could let something through, and that no play has shown. */
async function unshownIn(comparer: Comparer, seen: Record<Side, Set<string>>): Promise<string[]> {
  const { unshown, harmless } = await turnConditions(comparer, 'candidate', seen.candidate);
  const conditions = [...unshown, ...(await turnConditions(comparer, 'base', seen.base)).unshown];
  // The statements behind such a condition would say the same again.
  if (conditions.length > 0) return conditions;
  return [
    ...unreachedInCandidate(comparer, seen.candidate, harmless),
    ...unreachedInBase(comparer, seen.base),
  ];
}

/** Whether a hook's own plays have left any of a side's edited code unseen. */
function hasOpenCode(comparer: Comparer, side: Side): boolean {
  const seen = new Set(comparer.players[side].answers.flatMap(({ marks }) => marks));
  return oneSided(comparer.players[side], seen).length > 0 || hasUnreached(comparer, side, seen);
}

// Describes what kept it from telling.
async function playAll(
  comparer: Comparer,
  readers: Record<Side, CodeReader>,
  newFolder: () => string,
): Promise<string[]> {
  const { revision, players } = comparer;
  const explore = (side: Side): ReturnType<typeof explored> =>
    explored(players[side], readers[side], newFolder);
  const [before, after] = SIDES.map((side) => players[side].hook && wiringOf(players[side].hook));
  const isWiredAlike = before === after;
  const isCalledAlike = triggersOf(players.base) === triggersOf(players.candidate);
  // A search makes one call at a time, which leaves room for the cases and the battery.
  const [added, { plans, isSpent }, own] = await Promise.all([
    compareKnown(comparer, readers),
    explore('base'),
    isCalledAlike ? undefined : explore('candidate'),
  ]);
  await compareInPlace(comparer, [...plans, ...(own?.plans ?? [])], 'found calls');
  const words = editedWords(comparer);
  const tried = words.slice(0, MOST_WORDS);
  await comparer.all([...wordsAlone(comparer, tried), ...wordsKept(comparer)], 'words');
  // A candidate that gets the same calls is explored only if its edits were not reached without.
  const later = !own && hasOpenCode(comparer, 'candidate') ? await explore('candidate') : undefined;
  if (later) await compareInPlace(comparer, later.plans, 'found calls');

  // With the same code and the same lists, only another file can differ, and that would show on the witnesses themselves.
  if (revision.edits.length > 0 || !isWiredAlike) await playVariants(comparer, tried, added);

  const { name, edits } = revision;
  const count = words.filter(({ on, isKept }) => on.isOwn && !isKept).length;
  const [untold] = comparer.untold;
  const limits = [
    // Each edited entry of a list gets a play of its own, however far the search came.
    ((isSpent && edits.some(({ isList }) => !isList)) || (own ?? later)?.isSpent) &&
      `the budget of ${BUDGET} calls ran out before each rule of ${name} had a witness`,
    count > MOST_WORDS &&
      `the budget of ${MOST_WORDS} words ran out, since the edited lines of ${name} hold ${count}: split the change`,
    comparer.hangs && `${name} keeps timing out where the base does not, so the rest was not played`,
    untold && `${name} gives no answer to ${describeCall(untold.plan)}: ${untold.candidate.played?.why}`,
  ];
  return [
    ...limits.flatMap((each) => each || []),
    ...unwitnessed(comparer, tried),
    ...(await otherStubCalls(comparer)),
  ];
}

function triggersOf({ hook }: Player): string | undefined {
  return (
    hook &&
    JSON.stringify(hook.registrations.map((each) => [each.event, each.matcher, each.if, each.isDropped]))
  );
}

async function playVariants(comparer: Comparer, words: EditedWord[], added: Compared[]): Promise<void> {
  const variants = [
    ...wordsBeside(comparer, words),
    ...inAddedCases(comparer, added),
    ...(await afterEarlierCalls(comparer)),
    ...familiesIn(comparer),
  ];
  for (const side of SIDES) await compareCircumstances(comparer, side);
  for (const side of SIDES) comparer.players[side].measures = hasOpenCode(comparer, side);
  await comparer.all(variants, 'variations');
  if (SIDES.some((side) => hasOpenCode(comparer, side)))
    await comparer.all(otherFileCalls(comparer), 'variations');
  await playOddInputs(comparer);
}

// Compares the cases of both sides and the battery, and gives the cases that only the candidate has.
async function compareKnown(comparer: Comparer, readers: Record<Side, CodeReader>): Promise<Compared[]> {
  const { revision, players } = comparer;
  const cases = { base: casesOn(comparer, 'base'), candidate: casesOn(comparer, 'candidate') };
  await Promise.all(
    SIDES.map((side) =>
      players[side].instrument(
        readers[side],
        revision.edits.map(({ file }) => file),
        newOn(revision, side),
        cases[side][0],
      ),
    ),
  );
  const old = await compareInPlace(comparer, cases.base, 'cases');
  const added = (await compareInPlace(comparer, cases.candidate, 'cases')).filter(
    (each) => !old.includes(each),
  );
  await compareBattery(comparer);
  return added;
}

// No agent sends these, so they only reach code. But a guard that means to stop what it cannot read is held to that.
async function playOddInputs(comparer: Comparer): Promise<void> {
  const { revision, players, sides } = comparer;
  if (!SIDES.every((side) => players[side].mayBeMisled)) return;
  const whole = comparer.compared.filter(
    ({ seed, base, candidate }) => !seed && (base.played ?? candidate.played)?.last?.input,
  );
  const seeds = firstOfEach([...seedsIn(comparer).leaders, ...whole], ({ plan }) => kindOf(plan)).slice(0, 3);
  for (const seed of revision.edits.length > 0 ? seeds.slice(0, 1) : []) {
    const plan = withRaw(asSeed(seed), '{"tool_input": ');
    const [{ effect, played }] = await Promise.all([players.base.on(plan), players.candidate.on(plan)]);
    const said = (played?.last?.outcome?.modelSees.join() ?? '').match(/[a-z]+ [a-z]+/gi) ?? [];
    if (blocks(effect) && said.some((words) => revision.base.text.includes(words)))
      await comparer.all([{ plan, when: 'on input that is not JSON' }], 'odd inputs');
  }
  for (const side of SIDES)
    for (const seed of seeds)
      if (hasOpenCode(comparer, side))
        await sides.candidate.each(oddInputs(asSeed(seed)), (plan) => players[side].on(plan), 'odd inputs');
}
