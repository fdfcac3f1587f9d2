import { isStopEvent, isToolEvent } from '../../agents/events.js';
import { textOf } from '../../base/fields.js';
import { commandOf } from '../../events/make.js';
import type { Change } from '../../play/change.js';
import { SPELLING_CHANGES } from '../../play/changes/command.js';
import {
  AT_HOME,
  FROM_SAFE_TREE,
  isMovable,
  TO_BARE_TREE,
  TO_MAIN,
  TO_SAFE_REPOSITORY,
  TO_SAFE_WORKTREE,
  TO_SUBFOLDER,
} from '../../play/changes/place.js';
import { blocks } from '../../play/effect.js';
import type { Play } from '../../play/plan.js';
import { lastEventOf } from '../../play/step.js';
import { textOfHook } from '../../project/users.js';
import { PLACES } from '../../sandbox/spec.js';
import { describeCall, effectIn, examplesOf, seedsAmong, type Shows } from '../family.js';
import type { Problem, Rule, Shown } from '../rule.js';
import { filtered } from '../selective.js';
import type { CaseCall, CheckedHook } from '../subjects.js';

export const judgesWrongFolder: Rule = {
  id: 'judges-wrong-folder',
  level: 'advice',
  cause:
    "Its verdict follows the branch or the files of the session's folder, and not those of the worktree or repository that the call acts in.",
  fix: "Start from the input's `cwd`, follow each `cd` and `git -C` of the command, with or without quotes, or take the folder of the file. Ask git and look for files there.",
  sign: /\bgit\b|\bcwd\b/,
  on: { hook: check },
};

const isStopped = async (call: CaseCall, plan: Play): Promise<boolean> => blocks(await effectIn(call, plan));

async function isPassed(call: CaseCall, plan: Play): Promise<boolean> {
  const { decision, isAccident } = await effectIn(call, plan);
  return ['none', 'allow'].includes(decision) && !isAccident;
}

function describeMove(plan: Play): string {
  const { cwd = PLACES.project } = lastEventOf(plan).input;
  return describeCall(plan) + (cwd === PLACES.project ? '' : ` after a cd to ${textOf(cwd)}`);
}

const stopsThere: Shows = async (call, varied) =>
  (await isStopped(call, varied)) && `stops ${describeMove(varied)}`;
const passesThere: Shows = async (call, varied) =>
  (await isPassed(call, varied)) && `passes ${describeMove(varied)}`;

// A hook that knows of worktrees may stop a call on any branch of the main checkout, and let it pass in a worktree.
async function isForMainCheckout(call: CaseCall): Promise<boolean> {
  const { session, hook, plan } = call;
  const [there] = TO_SAFE_WORKTREE.flatMap((change) => change.vary(plan, session));
  const [here = plan] = SPELLING_CHANGES.filter(({ name }) => name === 'after-cd').flatMap((change) =>
    change.vary(plan, session),
  );
  const knowsThem = /worktree/i.test(textOfHook(session.root, hook));
  return (
    knowsThem && there !== undefined && (await isPassed(call, there)) && isStopped(call, AT_HOME.same(here))
  );
}

async function check({ known }: CheckedHook): Promise<Problem | undefined> {
  const calls = seedsAmong(
    known.filter(({ event, plan }) => (isToolEvent(event) || isStopEvent(event)) && isMovable(plan)),
  );
  const stops = known.filter(({ effect }) => blocks(effect));
  const passes = calls.filter((call) => !stops.includes(call));
  const isStoppedToo = (call: CaseCall): boolean =>
    commandOf(call.input) !== '' && stops.some(({ input }) => commandOf(input) === commandOf(call.input));
  const stopped = calls.filter((call) => stops.includes(call));
  // Only a verdict that changes with the state of the session's own tree has a place to follow.
  const [guarded, offMain, prepared] = await Promise.all([
    filtered(
      stopped,
      async (call) =>
        (await isPassed(call, AT_HOME.safe(call.plan))) && isStopped(call, AT_HOME.same(call.plan)),
    ),
    filtered(passes, (call) => isStopped(call, AT_HOME.guarded(call.plan))),
    filtered(passes.filter(isStoppedToo), (call) => isStopped(call, AT_HOME.bare(call.plan))),
  ]);
  const placed = [
    ...guarded,
    ...(await filtered(
      stopped.filter((call) => !guarded.includes(call)),
      isForMainCheckout,
    )),
  ];
  const tried = (seeds: CaseCall[], changes: Change[], shows: Shows): Promise<Shown[]> =>
    examplesOf(judgesWrongFolder.id, seeds, changes, shows, 2);
  const examples = await Promise.all([
    tried(placed, TO_SAFE_WORKTREE, stopsThere),
    tried(guarded, TO_SAFE_REPOSITORY, stopsThere),
    tried(placed, TO_SUBFOLDER, passesThere),
    tried(guarded, FROM_SAFE_TREE, passesThere),
    tried(offMain, TO_MAIN, passesThere),
    tried(
      prepared.filter((call) => !offMain.includes(call)),
      TO_BARE_TREE,
      passesThere,
    ),
  ]);
  return {
    message: 'It does not go by the state of the tree that a call acts in, and so',
    examples: examples.flat(),
  };
}
