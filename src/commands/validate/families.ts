// Holds the candidate to the family of each witness: the same call in other spellings and circumstances.
import { posix } from 'node:path';
import { textOf } from '../../base/fields.js';
import { firstOfEach } from '../../base/lists.js';
import { commandOf } from '../../events/make.js';
import { varyCommand, type Change } from '../../play/change.js';
import { STRANGER } from '../../play/changes/command.js';
import { asSent, inSubagent, otherMode, otherValues } from '../../play/changes/event.js';
import { CHANGES } from '../../play/changes/list.js';
import { byTool, fileActOf, NEUTRAL_TEXT, siblingTool } from '../../play/changes/tool.js';
import { blocks, decides } from '../../play/effect.js';
import { endingIn } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { PLACES } from '../../sandbox/spec.js';
import { textsIn, type Compared, type Comparer, type Witness } from './comparer.js';
import { withFile, asSeed, seedsIn } from './witnesses.js';

const MOST = { shared: 60, ofEach: 1, seeds: 150, acts: 40 };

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
 * The first witness of an edited line gets every variation of its text, and the others take turns. Each circumstance is tried on
 * the first witness of a kind.
 */
export function familiesIn(comparer: Comparer): Witness[] {
  // The family of a call that differs by itself would say no more, unless it is now stopped more firmly.
  const { all, leaders } = seedsIn(
    comparer,
    ({ differs, base, candidate }) =>
      !differs || (blocks(base.effect) && candidate.effect.decision === 'block'),
  );
  const varied = (seed: Compared, changes: Change[]): Witness[] => {
    const plan = asSeed(seed);
    return changes.flatMap((change) =>
      change.vary(plan, comparer.sides.candidate).map((each) => ({
        plan: each,
        seed,
        added: change.name,
        ...(change.kind === 'circumstance' && change !== siblingTool && { when: change.name }),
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
  // A call that was found may be a case's over again, or the same act by another tool.
  const guarded = firstOfEach([...leaders, ...all].filter(hasVerdict), ({ plan, base }) => {
    const { input } = lastEventOf(plan);
    const { path = textsIn(plan), text = '' } = (commandOf(input) === '' && fileActOf(input)) || {};
    return JSON.stringify([
      plan.agent.name,
      path,
      text.length > NEUTRAL_TEXT.length && text,
      base.played?.last?.outcome?.modelSees,
      plan.state.setup,
      plan.state.fixture,
      plan.settings.env,
    ]);
  }).slice(0, MOST.seeds);
  const isEdited = ({ plan }: Compared): boolean => {
    const text = textsIn(plan);
    return words.some((word) => text.includes(word));
  };
  const edited = guarded.filter(isEdited);
  const [first = guarded[0], ...rest] = edited;
  const shareOf = (seed: Compared): number => {
    const among = rest.includes(seed) ? rest.length : 2 * guarded.length;
    return seed === first ? Infinity : Math.max(Math.floor(MOST.shared / among), MOST.ofEach);
  };
  const inTurn = (seed: Compared, turn: number): Witness[] => {
    const [all, share] = [varied(seed, ofText), shareOf(seed)];
    if (share >= all.length) return all;
    // What the candidate still does in a variant of another rule is not asked of the base.
    const suspect = blocks(seed.candidate.effect) ? 'candidate' : undefined;
    const start = (turn * share) % all.length;
    const own = [...all.slice(0, 1), ...[...all.slice(start), ...all].slice(0, share)];
    return own.map((each) => ({ ...each, suspect }));
  };
  // The call that gets furthest passes the most conditions.
  const firsts = firstOfEach(
    leaders.toSorted(
      (a, b) =>
        Number(hasVerdict(b)) - Number(hasVerdict(a)) || b.candidate.marks.length - a.candidate.marks.length,
    ),
    ({ plan, candidate }) => {
      const { event, input } = lastEventOf(plan);
      return JSON.stringify([plan.agent.name, event, commandOf(input) === '', decides(candidate.effect)]);
    },
  );
  return [
    ...guarded.flatMap(inTurn),
    ...leaders.filter(hasVerdict).flatMap((seed) => varied(seed, [siblingTool])),
    ...firsts.flatMap((seed) =>
      varied(seed, [
        // A hook's other jobs are not held to tricks that only serve to get past a guard.
        ...(hasVerdict(seed) ? circumstances : [asSent, inSubagent, otherMode, siblingTool]),
        ...(decides(seed.candidate.effect) ? [withMore] : []),
        ...otherValues([{ agent: seed.plan.agent, event: lastEventOf(seed.plan).event }]),
      ]),
    ),
  ];
}

/** Each way through a hook's handling of files, with each other file tool that it takes, and with the file already there. */
export function otherFileCalls({ compared }: Comparer): Witness[] {
  const acts = compared.flatMap((seed) => {
    const { input } = lastEventOf(seed.plan);
    const act = seed.seed || commandOf(input) !== '' ? undefined : fileActOf(input);
    return act ? { seed, input, act } : [];
  });
  const tools = [...new Set(acts.map(({ input }) => textOf(input.tool_name)))];
  return firstOfEach(acts, ({ seed, act }) => `${act.path} ${seed.candidate.marks.join()}`)
    .slice(0, MOST.acts)
    .flatMap(({ seed, input, act }): Witness[] => {
      const [plan, path] = [asSeed(seed), posix.relative(PLACES.project, act.path)];
      const isNew =
        !path.startsWith('..') &&
        path !== '' &&
        plan.state.fixture === undefined &&
        !blocks(seed.base.effect);
      return [
        ...tools.map((tool) => ({
          plan: endingIn(plan, byTool(input, tool, { text: NEUTRAL_TEXT, ...act })),
        })),
        ...(isNew ? [{ plan: withFile(plan, path, NEUTRAL_TEXT), when: 'where the file exists' }] : []),
      ];
    });
}
