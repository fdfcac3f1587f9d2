import { didYouMean } from '../base/spelling.js';
import { UserError } from '../base/user-error.js';
import type { HookEntry } from './entries.js';
import { GOLDEN, HANDLERS } from './layout.js';

export type Selected<Hook> = Hook & {
  /** The hook was chosen as a whole, so its result speaks for all of its cases. */
  whole: boolean;
};

const FIRST_CASE = `Run \`hookgold init\` to give each hook a first case. Or, to write one for ${HANDLERS}/my-guard.sh:

  mkdir -p ${GOLDEN}/my-guard/case-01 && cd "$_"
  echo '{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "rm -rf /"}}' > input.json
  echo '{"exit_code": 2}' > expected.json`;

/** Applies `hook` and `hook/case` filters. Each must match something, or a typo would pass for a green run. */
export function select<Hook extends HookEntry>(
  root: string,
  hooks: Hook[],
  filters: string[],
): Selected<Hook>[] {
  if (hooks.length === 0) throw new UserError(`no cases in ${root}/${GOLDEN}`, { hint: FIRST_CASE });
  if (filters.length === 0) return hooks.map((hook) => ({ ...hook, whole: true }));

  const wanted = new Set(filters.map(asFilter));
  const hookNames = hooks.map(({ name }) => name);
  const caseNames = hooks.flatMap(({ name, cases }) => cases.map((entry) => `${name}/${entry.name}`));
  for (const filter of wanted) {
    const known = filter.includes('/') ? caseNames : hookNames;
    if (!known.includes(filter)) throw new UnmatchedFilter(filter, didYouMean(filter, known));
  }
  return hooks
    .map((hook) => ({
      ...hook,
      whole: wanted.has(hook.name),
      cases: hook.cases.filter(({ name }) => wanted.has(hook.name) || wanted.has(`${hook.name}/${name}`)),
    }))
    .filter(({ cases }) => cases.length > 0);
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
