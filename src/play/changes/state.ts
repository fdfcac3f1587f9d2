// Changes to what a hook finds on disk.
import { posix } from 'node:path';
import { fieldsOf, mapStrings, textOf } from '../../base/fields.js';
import { pathsInLayers } from '../../base/layers.js';
import { shellQuoted } from '../../base/quoting.js';
import { PLACES } from '../../sandbox/spec.js';
import type { Change } from '../change.js';
import { altered, endingIn, type Play } from '../plan.js';
import { lastEventOf } from '../step.js';

/** Whether a play has files of its own, to whose making more lines of shell can be added. */
export function isOnDisk({ state: { fixture, setup } }: Play): boolean {
  return (fixture ?? setup) !== undefined && !/^#!(?!.*\b(?:ba)?sh\b)/.test(setup ?? '');
}

/** The same play, with these scripts after its own setup. */
export function afterSetup(plan: Play, ...scripts: string[]): Play {
  return altered(plan, { state: { setup: [`(\n${plan.state.setup ?? ''}\n:\n)`, ...scripts].join('\n') } });
}

// Without a sandbox, a path can lead out of the case's project, or through a link into the real repository.
const IS_OWN = `is_own() { [ -f "$1" ] && [ ! -L "$1" ] && [[ $(cd "$(dirname "$1")" && pwd -P)/ == "$(pwd -P)"/* ]]; }`;

/** A new user has nothing in HOME. */
export const freshHome: Change = {
  name: 'fresh-home',
  kind: 'circumstance',
  vary: (plan) => (plan.state.home === undefined ? [] : [altered(plan, { state: { home: undefined } })]),
};

// The call alone, with none of the files that the case or an earlier call prepared. After a tool, those are its work.
function unprepared(plan: Play, setup: string | undefined): Play[] {
  const { event, input } = lastEventOf(plan);
  const isPrepared = (plan.state.fixture ?? plan.state.setup) !== undefined || plan.steps.length > 1;
  return isPrepared && !(event.startsWith('PostTool') && 'file_path' in fieldsOf(input.tool_input))
    ? [altered(endingIn({ ...plan, steps: [] }, input), { state: { fixture: undefined, setup } })]
    : [];
}

export const freshClone: Change = {
  name: 'fresh-clone',
  kind: 'circumstance',
  vary: (plan) => unprepared(plan, 'git init -q; git commit -q --allow-empty -m start'),
};

/** A plugin runs in any folder. */
export const noRepository: Change = {
  name: 'no-repository',
  kind: 'circumstance',
  vary: (plan) =>
    plan.hook.registrations.some(({ source }) => source.plugin) ? unprepared(plan, undefined) : [],
};

/** The notes, lists and logs that the case prepares have no entry yet. */
export const noEntries: Change = {
  name: 'no-entries',
  kind: 'circumstance',
  vary: (plan) => {
    const lists = pathsInLayers(plan.state.fixture).filter((name) => /\.(?:md|txt|log|jsonl)$/.test(name));
    const emptied = lists.map((name) => `! is_own ${shellQuoted(name)} || : >${shellQuoted(name)}`);
    return lists.length > 0 && isOnDisk(plan) ? [afterSetup(plan, IS_OWN, ...emptied)] : [];
  },
};

// Puts $1 before the name of the file $2, or else of each that is staged as new, or else that the last commit adds.
const RENAME = `rename() { ! is_own "$2" || mv "$2" "$(dirname "$2")/$1$(basename "$2")"; }
rename_all() {
  if [ -n "$2" ]; then rename "$1" "$2"; return; fi
  [ -d .git ] || return 0
  again=; if git diff --cached --quiet && git reset -q --soft HEAD~1; then again=1; fi
  git diff --cached --name-only --diff-filter=A | while IFS= read -r file; do
    rename "$1" "$file"; git rm -q --cached -- "$file"; git add -f -- "$(dirname "$file")/$1$(basename "$file")"
  done
  [ -z "$again" ] || git commit -q --allow-empty -C ORIG_HEAD
}`;

function withNamesAfter(start: string, plan: Play): Play[] {
  const { input } = lastEventOf(plan);
  const path = textOf(fieldsOf(input.tool_input).file_path);
  const isStaged = path === '' && /\bgit add\b/.test(plan.state.setup ?? '');
  if (
    plan.steps.length > 1 ||
    (!isStaged && !posix.resolve(PLACES.project, path).startsWith(`${PLACES.project}/`)) ||
    (isStaged && !isOnDisk(plan))
  )
    return [];
  const renamed = posix.join(posix.dirname(path), start + posix.basename(path));
  const event = isStaged ? input : fieldsOf(mapStrings(input, (text) => (text === path ? renamed : text)));
  const moved = isOnDisk(plan)
    ? afterSetup(plan, IS_OWN, RENAME, `rename_all ${shellQuoted(start)} ${shellQuoted(path)}`)
    : plan;
  return [endingIn(moved, event)];
}

/** The file that a call is about, or each that was last added to git, has a name that a shell or git treats specially. */
export const ODD_NAMES = Object.entries({
  space: 'my ',
  dollar: '$id.',
  apostrophe: "it's-",
  accent: 'é-',
}).map(([what, start]): Change => ({
  name: `name-with-${what}`,
  kind: 'detail',
  vary: (plan) => withNamesAfter(start, plan),
  control: (plan) => withNamesAfter(`my${start.at(-1)?.trim() || '-'}`, plan)[0],
}));
