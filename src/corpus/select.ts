import { didYouMean } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { CaseEntry, HookEntry } from './entries.js';
import { CASE_TABLE, GOLDEN, HANDLERS } from './layout.js';

export type Selected<Hook> = Hook & {
  /** The hook was chosen as a whole, so its result speaks for all of its cases. */
  whole: boolean;
};

const FIRST_CASE = `Run \`hookgold init\` to give each hook a first case. Or, to write one for ${HANDLERS}/my-guard.sh:

  mkdir -p ${GOLDEN}/my-guard && cd "$_"
  echo '- {bash: rm -rf /, decision: block}' > ${CASE_TABLE}`;

/** Applies `hook` and `hook/case` filters. Each must match something, or a typo would pass for a green run. */
export function select<Hook extends HookEntry>(
  root: string,
  hooks: Hook[],
  filters: string[],
): Selected<Hook>[] {
  if (hooks.length === 0) throw new UserError(`no cases in ${root}/${GOLDEN}`, { hint: FIRST_CASE });
  if (filters.length === 0) return hooks.map((hook) => ({ ...hook, whole: true }));

  const wanted = new Set(filters.map(asFilter));
  const known = new Set(
    hooks.flatMap(({ name, cases }) => [name, ...cases.flatMap((entry) => filtersFor(name, entry))]),
  );
  for (const filter of [...wanted].filter((each) => !known.has(each))) {
    const ids = hooks.flatMap(({ name, cases }) =>
      filter.includes('/') ? cases.map((entry) => `${name}/${entry.name}`) : name,
    );
    throw new UnmatchedFilter(filter, didYouMean(filter, ids));
  }
  return hooks
    .map((hook) => ({
      ...hook,
      whole: wanted.has(hook.name),
      cases: hook.cases.filter(
        (entry) => wanted.has(hook.name) || filtersFor(hook.name, entry).some((each) => wanted.has(each)),
      ),
    }))
    .filter(({ cases }) => cases.length > 0);
}

// A case in a file of many is also chosen by that file, with or without its line.
function filtersFor(hook: string, { name, path, line }: CaseEntry): string[] {
  const file = asFilter(path);
  return [`${hook}/${name}`, ...(line === undefined ? [] : [file, `${file}:${line}`])];
}

/** A path, as a shell completes it, names the same thing as `hook/case`. */
export function asFilter(text: string): string {
  return (text.split(`${GOLDEN}/`).at(-1) ?? '').replace(/\/+$/, '');
}

export class UnmatchedFilter extends UserError {
  constructor(
    readonly filter: string,
    hint: string | undefined,
  ) {
    super(`no case matches "${filter}"`, { hint });
  }
}
