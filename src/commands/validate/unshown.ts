// What the plays could not show of a change: conditions that always came out one way, and statements that never ran.
import { firstOfEach } from '../../base/lists.js';
import { quoted } from '../../base/quoting.js';
import type { CodeFile } from '../../coverage/code.js';
import { lineAt } from '../../languages/edits.js';
import type { Span } from '../../languages/language.js';
import { blocks, loosens } from '../../play/effect.js';
import { mayBlock } from '../../project/users.js';
import { rewriteIn, textsIn, type Comparer } from './comparer.js';
import type { Answer, Player, Watched } from './player.js';
import { withoutComments, type Revision, type Side } from './revision.js';
import type { EditedWord } from './words.js';

const MOST = { plays: 4, depth: 3 };
const IS_MAIN = /__name__|require\.main|import\.meta|BASH_SOURCE/;
// What the base does on a broken machine is its own affair: a port to another language breaks in other ways.
const OF_THE_MACHINE = /^(?:! +)?(?:cd|source|\.|command|type|which|mkdir) /;
const APPROVES = /["'](?:allow|approve)\\?["']|updated(?:Input|Permissions)/;
const STOPS =
  /\bexit\w*\W+2\b|^return 2\b|\b(?:den(?:y|ied)|block(?:ed)?|ask|refuse|reject)(?:\\?["']|\w*\(|\w* ["'$])/i;
const LEAVES = /\b(?:exit|quit|return|continue|break|next|exec|throw|raise)\b/;
const ONLY_TALKS =
  /^(?:pass$|:$|true$|import |local \w+$|(?:echo|printf) [^{]*$|print\([^{]*\)$|.*(?:>&2|stderr|console\.(?:error|warn)|logg(?:er|ing)\.))/s;
const PARTS_BRANCHES = /;;|\b(?:else|elif|case|default|catch|except|function|def|fi|esac)\b|\(\) *\{|=>/;

// Layout and quoting are no part of what a piece of code does.
function plain(text: string): string {
  return withoutComments(text).replaceAll(/[\s"'`;,\\{}()]|\b(?:then|do|const|let|var|local)\b/g, '');
}

/** Gives a test of whether a stretch of one side's code is new to it. With `lead`, so many characters before it count too. */
export function newOn(
  revision: Revision,
  side: Side,
): (file: CodeFile, span: Span, lead?: number) => boolean {
  const other = plain(revision[side === 'base' ? 'candidate' : 'base'].text);
  const edits = revision.edits.filter((each) => each.side === side);
  // A limit may be edited where it is defined, far from its test.
  const limits = edits.flatMap(({ text }) =>
    other.includes(plain(text)) ? [] : (/(\w+) *= *[\d_]+\W*$/.exec(text)?.[1] ?? []),
  );
  return ({ via, source }, { start, end }, lead = 0) => {
    const text = source.slice(start, end);
    if (text.match(/\w+/g)?.some((name) => limits.includes(name))) return true;
    const [first, last] = [lineAt(source, start), lineAt(source, end)];
    const isEdited = edits.some(
      ({ file, line }) => file === via && line >= first - Math.sign(lead) && line <= last,
    );
    const before = lead > 0 ? plain(source.slice(0, start)).slice(-lead) : '';
    return isEdited && !other.includes(before + plain(text));
  };
}

/** The watched conditions that came out only one way, with that way. `seen` are the marks of all hooks' plays. */
function oneSided({ watched }: Player, seen: Set<string>): [Watched, boolean][] {
  return watched.flatMap((each): [Watched, boolean][] => {
    const [held, failed] = [seen.has(`${each.key}1`), seen.has(`${each.key}0`)];
    return held === failed || IS_MAIN.test(each.file.source.slice(each.start, each.end))
      ? []
      : [[each, held]];
  });
}

/** Whether a hook's own plays have left any of a side's edited code unseen. */
export function hasOpenCode(comparer: Comparer, side: Side): boolean {
  const seen = new Set(comparer.players[side].answers.flatMap(({ marks }) => marks));
  const isOpen = ({ statements }: Branch): boolean => statements.some(({ isNew }) => isNew);
  return (
    oneSided(comparer.players[side], seen).length > 0 || branchesNotRun(comparer, side, seen).some(isOpen)
  );
}

/** Describes each part of a hook's change that could let something through, and that no play has shown. */
export async function unshownIn(comparer: Comparer, seen: Record<Side, Set<string>>): Promise<string[]> {
  const { revision, players } = comparer;
  const forced: Answer[] = [];
  const turned = async (side: Side): Promise<string[]> => {
    const all = oneSided(players[side], seen[side]).filter(
      ([{ file, start, end }]) => side === 'candidate' || !OF_THE_MACHINE.test(file.source.slice(start, end)),
    );
    const found = await comparer.sides.candidate.each(
      all,
      async ([condition, held]) => {
        const { file, start, end, line } = condition;
        if (
          !(await matters(
            players[side],
            side,
            condition,
            held,
            seen[side],
            side === 'candidate' ? forced : [],
          ))
        )
          return [];
        const what = `${quoted(file.source.slice(start, end))} (${side === 'base' ? 'once at ' : ''}${file.path}:${line})`;
        const effect = side === 'base' ? 'the base would stop more' : 'more would get through';
        return `${what} was always ${held}, and otherwise ${effect}: add a case to ${revision.name} in which it is ${!held}`;
      },
      'conditions',
    );
    return found.flat();
  };
  const conditions = [...(await turned('candidate')), ...(await turned('base'))];
  return [...conditions, ...(conditions.length > 0 ? [] : unreached(comparer, seen, forced))];
}

// Turns a condition in a few plays that test it. One that only then is tested for the first time is turned too.
async function matters(
  player: Player,
  side: Side,
  condition: Watched,
  held: boolean,
  seen: Set<string>,
  forced: Answer[],
): Promise<boolean> {
  const testing = player.answers
    .filter(({ marks, played }) => marks.includes(`${condition.key}${Number(held)}`) && played?.last?.input)
    .map((answer) => ({
      answer,
      key: JSON.stringify([answer.plan.steps, answer.plan.settings, answer.marks]),
    }))
    .toSorted((a, b) => a.key.length - b.key.length || (a.key < b.key ? -1 : 1))
    .map(({ answer }) => answer);
  const distinct = firstOfEach(testing, ({ marks, effect }) => `${effect.decision} ${marks.join()}`).toSorted(
    (a, b) => b.marks.length - a.marks.length,
  );
  const some = (stops: boolean): Answer[] =>
    distinct.filter(({ effect }) => blocks(effect) === stops).slice(0, stops ? MOST.plays : 2);
  for (const answer of [...some(true), ...some(false)]) {
    const fixed = new Map([[condition, !held]]);
    for (let depth = 0; depth < MOST.depth; depth++) {
      const other = await player.withFixed(answer.plan, fixed);
      // Code that is sent a way which its data does not fit may well crash.
      if (!other.played?.last || other.played.last.crash) break;
      if (side === 'candidate' ? isLooser(answer, other) : isLooser(other, answer)) return true;
      forced.push(other);
      const next = oneSided(player, new Set(other.marks)).find(
        ([{ key }]) => !seen.has(`${key}0`) && !seen.has(`${key}1`),
      );
      if (!next) break;
      fixed.set(next[0], !next[1]);
    }
  }
  return false;
}

function isLooser(a: Answer, b: Answer): boolean {
  const [before, after] = [a.effect.decision, b.effect.decision];
  return (
    before !== 'unknown' &&
    after !== 'unknown' &&
    (loosens(before, after) || (!rewriteIn(a) && rewriteIn(b) !== undefined))
  );
}

function isGuard({ revision, compared }: Comparer): boolean {
  return (
    revision.base.hook !== undefined &&
    (mayBlock(revision.base.text) || compared.some(({ base }) => blocks(base.effect)))
  );
}

function unreached(comparer: Comparer, seen: Record<Side, Set<string>>, forced: Answer[]): string[] {
  const { revision, players } = comparer;
  const guards = isGuard(comparer);
  const isFailClosed = players.base.answers.some(
    ({ plan, effect }) => 'raw' in (plan.steps[0]?.input ?? {}) && blocks(effect),
  );
  const isCleared = (mark: string, text: string): boolean =>
    forced.some(({ marks, effect }) => marks.includes(mark) && (blocks(effect) || !LEAVES.test(text)));
  const added = branchesNotRun(comparer, 'candidate', seen.candidate).flatMap(
    ({ file, statements, isHandler }) => {
      const stop = statements.findIndex(({ text }) => STOPS.test(text));
      // An error that nothing catches lets the call through as well.
      const mayLetThrough = guards && (!isHandler || isFailClosed);
      const risky = statements.find(
        ({ text, mark, isNew }, at) =>
          isNew &&
          (APPROVES.test(text) ||
            (mayLetThrough &&
              !isCleared(mark, text) &&
              (LEAVES.test(text) && !ONLY_TALKS.test(text)
                ? stop < 0 || at < stop
                : stop < 0 && !ONLY_TALKS.test(text)))),
      );
      return risky
        ? `nothing reaches ${quoted(risky.text)} (${file.path}:${risky.line}), which could let something through: add a case to ${revision.name} that runs it`
        : [];
    },
  );
  const removed = branchesNotRun(comparer, 'base', seen.base).flatMap(
    ({ file, statements, isHandler, lead }) => {
      const gone = statements.find(({ text, isNew }) => isNew && STOPS.test(text));
      const isKept =
        isHandler && /\b(?:catch|except)\b[^]{0,300}(?:exit\W+2|deny|block)/.test(revision.candidate.text);
      return gone && guards && !isKept && !/\b(?:cd|source|command -v|which)\b.*\|\|[ {]*$/.test(lead)
        ? `nothing reaches ${quoted(gone.text)} (once at ${file.path}:${gone.line}), which the change takes away or alters: add a case to ${revision.name} that it stops`
        : [];
    },
  );
  const unmeasured = players.candidate.files.flatMap(({ via, parsed, reason }) => {
    const edit = revision.edits.find(
      ({ side, file, text }) =>
        side === 'candidate' &&
        file === via &&
        (APPROVES.test(text) || (guards && LEAVES.test(text) && !STOPS.test(text))),
    );
    return !parsed && edit
      ? `${via}:${edit.line} could let something through, and no case can show that it does not, since ${reason}`
      : [];
  });
  return [...added, ...removed, ...unmeasured];
}

interface Branch {
  file: CodeFile;
  statements: { text: string; line: number; mark: string; isNew: boolean }[];
  /** The code between it and the statement before. */
  lead: string;
  /** It handles an error. */
  isHandler: boolean;
}

// The runs of simple statements that never ran, without functions that this hook never calls.
function branchesNotRun({ revision, players }: Comparer, side: Side, seen: Set<string>): Branch[] {
  const isNew = newOn(revision, side);
  const isUnused = (name: string): boolean =>
    revision[side].text.split(new RegExp(`\\b${name}\\b`)).length <= 2;
  return players[side].files.flatMap((file) => {
    const { source, parsed, id, via } = file;
    if (!parsed || !revision.edits.some((edit) => edit.file === via)) return [];
    const all = parsed.tree.statements
      .map((span, index) => ({ ...span, mark: `${id}.${index}` }))
      .toSorted((a, b) => a.start - b.start);
    const simple = all.filter(({ end }, at) => (all[at + 1]?.start ?? end) >= end);
    const branches: Branch[] = [];
    let isInUnused = false;
    for (const [at, span] of simple.entries()) {
      const previous = simple[at - 1];
      const gap = withoutComments(source.slice(previous?.end ?? 0, span.start));
      const [, name] =
        /(?:def |function |(?:const|let) (?=\w+ *=[^;\n]*=>)|^ *(?=\w+ *\(\) *\{))(\w+)(?![^]*\b(?:def|function) )/m.exec(
          gap,
        ) ?? [];
      const isAtTop = source[span.start - 1] === '\n';
      isInUnused = name === undefined ? isInUnused && !isAtTop && !seen.has(span.mark) : isUnused(name);
      if (seen.has(span.mark) || isInUnused) continue;
      if (!previous || seen.has(previous.mark) || PARTS_BRANCHES.test(gap) || branches.length === 0)
        branches.push({
          file,
          statements: [],
          lead: source.slice(previous?.start ?? 0, span.start),
          isHandler: /\b(?:catch|except)\b/.test(gap),
        });
      const text = source.slice(span.start, span.end);
      branches.at(-1)?.statements.push({
        text,
        mark: span.mark,
        line: lineAt(source, span.start),
        isNew: isNew(file, span, 16),
      });
    }
    return branches;
  });
}

/** Describes each entry of a guard's list that the change takes away, and for which no call was found that it stops. */
export function unwitnessed(comparer: Comparer, words: EditedWord[]): string[] {
  const { revision, compared } = comparer;
  const shown = compared.flatMap((each) =>
    each.differs || each.base.effect.decision !== 'none'
      ? textsIn(each.plan).slice(0, 2000).toLowerCase()
      : [],
  );
  const isShown = ({ text }: { text: string }): boolean =>
    shown.some((each) =>
      (text.toLowerCase().match(/[a-z\d]{2,}/g) ?? []).every((token) => each.includes(token)),
    );
  const kept = plain(revision.candidate.text);
  const open = (isGuard(comparer) ? words : []).filter(
    ({ pattern, on, isListed }) =>
      on.side === 'base' &&
      pattern !== undefined &&
      !kept.includes(plain(pattern)) &&
      (isListed || /^\s*(?:r?["'/[({]|re\.compile)/.test(on.text)) &&
      on.neighbours.some((each) => each.pattern && each.pattern !== pattern && isShown(each)) &&
      !on.words.some((each) => each.pattern === pattern && isShown(each)),
  );
  return firstOfEach(open, ({ pattern = '' }) => pattern).map(
    ({ pattern = '', file, line }) =>
      `no call was found for the entry ${quoted(pattern)} (once at ${file}:${line}), which the change takes away or alters: add a case to ${revision.name} that it stops`,
  );
}
