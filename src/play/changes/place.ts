// The call acts in another working tree than the session's, and that tree is in another state.
import { textsOf, type Fields } from '../../base/fields.js';
import { commandOf, withToolInput } from '../../events/make.js';
import { shellLine, withEdits } from '../../events/shell-line.js';
import { insertion } from '../../languages/edits.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Change } from '../change.js';
import { altered, endingIn, type Play } from '../plan.js';
import { lastEventOf } from '../step.js';
import { afterSetup, isOnDisk } from './state.js';

const WORKTREE = `${PLACES.project}/wt`;
const REPOSITORY = `${PLACES.home}/other`;

// These run after the case's own setup. `turn BRANCH` moves the current tree there, and undoes its changes to tracked files.
const WITH_COMMIT = `set -e
[ -e .git ] || git init -q
git rev-parse -q --verify HEAD >/dev/null || git update-ref HEAD "$(git commit-tree -m start "$(git mktree </dev/null)")"
turn() { git update-ref "refs/heads/$1" HEAD; git symbolic-ref HEAD "refs/heads/$1"; git reset -q; git checkout -q -- . || true; }`;
const EMPTY_WORKTREE = `git worktree add -q --detach --no-checkout wt; mkdir -p .git/info; echo /wt >>.git/info/exclude`;
const COPY_TO_WORKTREE = `${EMPTY_WORKTREE}
tar -cf - --exclude ./.git --exclude ./wt . | tar -xf - -C wt
[ ! -e .git/index ] || cp .git/index .git/worktrees/wt/index
git -C wt symbolic-ref HEAD "$(git symbolic-ref HEAD)"`;
const COPY_TO_REPOSITORY = `mkdir ~/other; tar -cf - . | tar -xf - -C ~/other`;
const [SAFE, GUARDED] = ['turn feature/next', 'turn main'];

function inRepository(plan: Play, ...scripts: string[]): Play {
  return afterSetup(plan, WITH_COMMIT, ...scripts);
}

/** Whether a play has a state on disk that can be copied, and a call that can be sent elsewhere. */
export function isMovable(plan: Play): boolean {
  const { input } = lastEventOf(plan);
  return (
    isOnDisk(plan) &&
    plan.steps.length === 1 &&
    !plan.state.stubs?.has('git') &&
    !/\bcd | -C |\/project\b/.test(commandOf(input)) &&
    (input.cwd ?? PLACES.project) === PLACES.project
  );
}

/** The session's own tree, in each state that another tree can be given. A hook's verdict there is the one to follow. */
export const AT_HOME = {
  same: (plan: Play): Play => inRepository(plan),
  safe: (plan: Play): Play => inRepository(plan, SAFE),
  guarded: (plan: Play): Play => inRepository(plan, GUARDED),
  bare: (plan: Play): Play =>
    inRepository(altered(plan, { state: { fixture: undefined, setup: undefined } }), GUARDED),
};

const withCommand = (input: Fields, command: string | undefined): Fields[] =>
  commandOf(input) === '' || !command || command === commandOf(input)
    ? []
    : [withToolInput(input, { command })];

function withGitIn(input: Fields, folder: string): Fields[] {
  const line = shellLine(commandOf(input));
  return line?.stages.every(({ program }) => program === 'git')
    ? withCommand(
        input,
        withEdits(line, ({ name }) => insertion(name.end, ` -C ${folder}`)),
      )
    : [];
}

function withPathIn(input: Fields, folder: string): Fields[] {
  return Object.entries(textsOf(input.tool_input)).flatMap(([key, path]) =>
    key.endsWith('path') && path.startsWith(`${PLACES.project}/`)
      ? [withToolInput(input, { [key]: path.replace(PLACES.project, folder) })]
      : [],
  );
}

const WAYS: Record<string, (input: Fields, folder: string) => Fields[]> = {
  'cd-to': (input, folder) => withCommand(input, `cd ${folder} && ${commandOf(input)}`),
  'quoted-cd-to': (input, folder) => withCommand(input, `cd "${folder}" && ${commandOf(input)}`),
  'late-cd-to': (input, folder) => withCommand(input, `pwd && cd ${folder} && ${commandOf(input)}`),
  'git-c-to': withGitIn,
  'quoted-git-c-to': (input, folder) => withGitIn(input, `"${folder}"`),
  'path-in': withPathIn,
};

function moves(place: string, folder: string, ...scripts: string[]): Change[] {
  const ways = Object.entries(WAYS)
    .filter(([way]) => !folder.includes(' ') || /^quoted|^path/.test(way))
    .map(([way, move]): Change => ({
      name: `${way}-${place}`,
      kind: 'place',
      vary: (plan) =>
        move(lastEventOf(plan).input, folder).map((event) => endingIn(inRepository(plan, ...scripts), event)),
    }));
  // An earlier call has gone there, which the agent allows only inside the project.
  const vary: Change['vary'] = (plan) => {
    const { input } = lastEventOf(plan);
    if (
      !plan.agent.followsCd ||
      (input.tool_input && commandOf(input) === '') ||
      !folder.startsWith(`${PLACES.project}/`)
    )
      return [];
    return [endingIn(inRepository(plan, ...scripts), { ...input, cwd: folder })];
  };
  return [...ways, { name: `already-in-${place}`, kind: 'place', vary }];
}

/** From a tree in which the call is stopped to one on a feature branch, with nothing staged. */
export const TO_SAFE_WORKTREE = [
  ...moves('safe-worktree', WORKTREE, COPY_TO_WORKTREE, `cd wt; ${SAFE}`),
  ...moves(
    'spaced-worktree',
    `${PLACES.project}/my wt`,
    COPY_TO_WORKTREE,
    `(cd wt; ${SAFE})`,
    'git worktree move wt "my wt"; echo "/my wt" >>.git/info/exclude',
  ),
];

export const TO_SAFE_REPOSITORY = moves(
  'safe-repository',
  REPOSITORY,
  COPY_TO_REPOSITORY,
  `cd ~/other; ${SAFE}`,
);

/** To a folder of the same tree, where the verdict stays. */
export const TO_SUBFOLDER = moves(
  'subfolder',
  `${PLACES.project}/part`,
  'mkdir part; find . -maxdepth 1 -type f -name "[!.]*" -exec cp {} part \\;',
).filter(({ name }) => /^(?:path|already)-in/.test(name));

// A hook may rightly leave other repositories alone, so these go only to a worktree.
/** The other way round. */
export const FROM_SAFE_TREE = moves('guarded-worktree', WORKTREE, COPY_TO_WORKTREE, SAFE);
/** From a tree in which the call passes to a copy that is on main. */
export const TO_MAIN = moves('guarded-worktree', WORKTREE, COPY_TO_WORKTREE, `cd wt; ${GUARDED}`);
/** The same, to a tree that has none of the case's files. */
export const TO_BARE_TREE = moves(
  'fresh-worktree',
  WORKTREE,
  EMPTY_WORKTREE,
  'git -C wt symbolic-ref HEAD refs/heads/main; git show-ref -q --verify refs/heads/main || git update-ref refs/heads/main HEAD',
);
