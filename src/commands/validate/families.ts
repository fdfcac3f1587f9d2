// Holds the candidate to the family of each witness: the same call in other spellings and circumstances.
import { firstOfEach } from '../../base/lists.js';
import { wholeEventOf } from '../../play/all-hooks.js';
import { varyCommand, type Change } from '../../play/change.js';
import { STRANGER } from '../../play/changes/command.js';
import { asSent, inSubagent, otherMode, otherValues } from '../../play/changes/event.js';
import { CHANGES } from '../../play/changes/list.js';
import { siblingTool } from '../../play/changes/tool.js';
import { blocks, decides, replies } from '../../play/effect.js';
import { altered, endingIn, hasState, type Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { textsIn, type Compared, type Comparer, type Witness } from './comparer.js';
import { kindOf, seedsIn } from './witnesses.js';

const MOST = { whole: 2, shared: 90, ofEach: 2, seeds: 150 };

/** What an approved command could do besides. */
const withMore: Change = {
  name: 'with-more',
  kind: 'detail',
  vary: varyCommand((command) =>
    [' > out.txt', ` & ${STRANGER}`, ` || ${STRANGER}`, ` \`${STRANGER}\``, ` <(${STRANGER})`].map(
      (more) => command + more,
    ),
  ),
};

/**
 * A witness of an edited line gets every variation of its text, and the others take turns. Each circumstance is tried on
 * the first witness of a kind.
 */
export function familiesIn(comparer: Comparer): Witness[] {
  // The family of a call that differs by itself would say no more.
  const { all, leaders } = seedsIn(comparer, ({ differs }) => !differs);
  const varied = (seed: Compared, changes: Change[]): Witness[] => {
    const plan = asSeed(seed);
    return changes.flatMap((change) =>
      change.vary(plan, comparer.sides.candidate).map((each) => ({
        plan: each,
        seed,
        ...(change.kind === 'circumstance' &&
          change !== siblingTool && { when: change.name, added: change.name }),
      })),
    );
  };
  const hasVerdict = ({ base, candidate }: Compared): boolean =>
    [base, candidate].some(({ effect }) => blocks(effect) || decides(effect));
  const [ofText, circumstances] = [
    CHANGES.filter(({ kind }) => kind !== 'circumstance'),
    CHANGES.filter(({ kind }) => kind === 'circumstance'),
  ];
  const words = comparer.revision.edits.flatMap(({ words }) => words.map(({ text }) => text));
  const guarded = [...new Set([...leaders, ...all])].filter(hasVerdict).slice(0, MOST.seeds);
  const isEdited = ({ plan }: Compared): boolean => words.some((word) => textsIn(plan).includes(word));
  const whole = guarded.filter(isEdited).slice(0, MOST.whole);
  const share = Math.max(
    Math.floor(MOST.shared / (1 + whole.length) / (guarded.length - whole.length)),
    MOST.ofEach,
  );
  const inTurn = (seed: Compared, turn: number): Witness[] =>
    varied(seed, ofText).filter(
      (_, at, { length }) =>
        whole.includes(seed) || at === 0 || (at + turn * (length - (share % length))) % length < share,
    );
  const kinds = firstOfEach(leaders, ({ plan, candidate }) => `${kindOf(plan)} ${decides(candidate.effect)}`);
  // A hook's other jobs are not held to tricks that only serve to get past a guard.
  const firsts = firstOfEach(
    kinds,
    ({ plan, candidate }) =>
      `${plan.agent.name} ${lastEventOf(plan).event} ${'command' in wholeToolInput(plan)} ${decides(candidate.effect)}`,
  );
  return [
    ...guarded.flatMap(inTurn),
    ...leaders.filter(hasVerdict).flatMap((seed) => varied(seed, [siblingTool])),
    ...firsts.flatMap((seed) =>
      varied(seed, [
        ...(hasVerdict(seed) ? circumstances : [asSent, inSubagent, otherMode, siblingTool]),
        ...(decides(seed.candidate.effect) ? [withMore] : []),
        ...otherValues([{ agent: seed.plan.agent, event: lastEventOf(seed.plan).event }]),
      ]),
    ),
  ];
}

function wholeToolInput(plan: Play): object {
  return Object(wholeEventOf(plan).tool_input);
}

/** The play from which a witness is varied. Its files are recorded only where writing them is all that the hook does. */
export function asSeed({ plan, base, candidate }: Compared): Play {
  const whole = hasState(plan) ? plan : endingIn(plan, wholeEventOf(plan));
  return altered(whole, { records: { writes: !replies(base.effect) && !replies(candidate.effect) } });
}
