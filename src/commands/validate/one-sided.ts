// Edited conditions that came out the same way in every play. Each is turned by force, to see what hangs on it.
import { firstOfEach } from '../../base/lists.js';
import { quoted } from '../../base/quoting.js';
import { blocks, loosens } from '../../play/effect.js';
import { overrules, rewriteIn, type Comparer } from './comparer.js';
import type { Answer, Player, Watched } from './player.js';
import type { Side } from './revision.js';

export interface Turned {
  /** Describes each condition that lets more through the other way, or that made the base stop more. */
  unshown: string[];
  /** The plays with a turned condition in which nothing more got through. */
  harmless: Answer[];
}

const MOST = { stops: 4, others: 2, depth: 3 };
const IS_MAIN = /__name__|require\.main|import\.meta|BASH_SOURCE.*\$\{?0/;
// What the base does on a broken machine is its own affair: a port to another language breaks in other ways.
const OF_THE_MACHINE = /^(?:! +)?(?:cd|source|\.|command|type|which|mkdir) /;

function textOf({ file, start, end }: Watched): string {
  return file.source.slice(start, end);
}

/** The watched conditions that came out only one way among these marks, with that way. */
export function oneSided({ watched }: Player, seen: Set<string>): [Watched, boolean][] {
  return watched.flatMap((each): [Watched, boolean][] => {
    const [held, failed] = [seen.has(`${each.key}1`), seen.has(`${each.key}0`)];
    return held === failed || IS_MAIN.test(textOf(each)) ? [] : [[each, held]];
  });
}

/** `seen` are the marks of every hook's plays on this side. */
export async function turnConditions(
  { players, sides, revision }: Comparer,
  side: Side,
  seen: Set<string>,
): Promise<Turned> {
  const player = players[side];
  const { mayBeMisled } = player;
  const harmless: Answer[] = [];
  // A condition that is only then tested for the first time is turned too.
  const matters = async (answer: Answer, fixed: Map<Watched, boolean>): Promise<boolean> => {
    const other = await player.withFixed(answer.plan, fixed);
    // Code that is sent a way which its data does not fit may well crash.
    if (!other.played?.last || other.played.last.crash) return false;
    if (side === 'candidate' ? isLooser(answer, other) : isLooser(other, answer)) return true;
    harmless.push(other);
    const [next, held] =
      oneSided(player, new Set(other.marks)).find(
        ([{ key }]) => !seen.has(`${key}0`) && !seen.has(`${key}1`),
      ) ?? [];
    return (
      next !== undefined && fixed.size < MOST.depth && matters(answer, new Map([...fixed, [next, !held]]))
    );
  };
  const turn = async ([condition, held]: [Watched, boolean]): Promise<string[]> => {
    const place = `${side === 'base' ? 'once at ' : ''}${condition.file.path}:${condition.line}`;
    const describe = (why: string): string[] => [
      `${quoted(textOf(condition))} (${place}) was always ${held}, and ${why}: add a case to ${revision.name} in which it is ${!held}`,
    ];
    if (!mayBeMisled) return describe('is not turned by force without a sandbox');
    for (const answer of playsTesting(player, `${condition.key}${Number(held)}`)) {
      if (await matters(answer, new Map([[condition, !held]])))
        return describe(
          `otherwise ${side === 'base' ? 'the base would stop more' : 'more would get through'}`,
        );
    }
    return [];
  };
  const open = oneSided(player, seen).filter(
    ([each]) => side === 'candidate' || !OF_THE_MACHINE.test(textOf(each)),
  );
  return { unshown: (await sides.candidate.each(open, turn, 'conditions')).flat(), harmless };
}

// A few that stop a call and a few that do not, each another way through the hook, in an order that no timing changes.
function playsTesting({ answers }: Player, mark: string): Answer[] {
  const testing = answers
    .filter(({ marks, played }) => marks.includes(mark) && played?.last?.input)
    .map((answer) => ({
      answer,
      key: JSON.stringify([answer.plan.steps, answer.plan.settings, answer.marks]),
    }))
    .toSorted((a, b) => a.key.length - b.key.length || (a.key < b.key ? -1 : 1))
    .map(({ answer }) => answer);
  const distinct = firstOfEach(testing, ({ marks, effect }) => `${effect.decision} ${marks.join()}`).toSorted(
    (a, b) => b.marks.length - a.marks.length,
  );
  return [
    ...distinct.filter(({ effect }) => blocks(effect)).slice(0, MOST.stops),
    ...distinct.filter(({ effect }) => !blocks(effect)).slice(0, MOST.others),
  ];
}

function isLooser(a: Answer, b: Answer): boolean {
  const [before, after] = [a.effect.decision, b.effect.decision];
  if (before === 'unknown' || after === 'unknown') return false;
  return (
    loosens(before, after) ||
    (overrules(b) && !overrules(a)) ||
    (rewriteIn(a) === undefined && rewriteIn(b) !== undefined)
  );
}
