// What `check` knows of the hooks that have no cases.
import { firstOfEach } from '../../base/lists.js';
import { canStart } from '../../cases/check/try-out.js';
import { withPlayOf, type Draft } from '../../cases/record/draft.js';
import { withExplorer } from '../../explore/explore.js';
import { applyRules } from '../../findings/apply.js';
import type { Finding } from '../../findings/finding.js';
import { untestedHook } from '../../findings/rules/untested-hook.js';
import type { Play } from '../../play/plan.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';

export interface Unasked {
  /** One play for each kind of thing that a hook does on a tool. */
  plays: { name: string; plan: Play }[];
  findings: Finding[];
  /** The hooks for which `init` would write no case. */
  declined: string[];
}

const CALLS = 40;

/** Explores those of the hooks that have no cases. The plays last as long as `use` does. */
export async function withUnasked<T>(
  session: Session,
  hooks: Hook[],
  use: (unasked: Unasked) => Promise<T>,
): Promise<T> {
  const untested = hooks.filter(({ cases }) => cases.length === 0);
  const explored = await withExplorer(session, { budget: CALLS, watches: false }, (explore) =>
    session.each(
      untested,
      async (hook) => {
        const found = (await canStart(session, hook)) ? await explore(hook) : undefined;
        const place = {
          hook: hook.name,
          ignored: hook.settings.ignore_findings,
          at: hook.registrations[0]?.locate,
        };
        const acting = (found?.behaviours ?? []).filter(({ deed }) => deed !== 'nothing');
        return {
          hook,
          isDeclined: !found?.behaviours.length,
          findings: found ? await applyRules('explored', found, place) : [],
          drafts: firstOfEach(acting, ({ deed, draft: { input } }) =>
            JSON.stringify([deed, input.hook_event_name, input.tool_name]),
          ).map(({ name, draft }) => ({ hook, name, draft })),
        };
      },
      'hooks explored',
    ),
  );
  const findings = explored.flatMap((each) => each.findings);
  const declined = explored.flatMap(({ hook, isDeclined }) => (isDeclined ? hook.name : []));
  const lend = (
    [next, ...rest]: { hook: Hook; name: string; draft: Draft }[],
    plays: Unasked['plays'],
  ): Promise<T> =>
    next
      ? withPlayOf(next.hook, next.draft, (plan) => lend(rest, [...plays, { name: next.name, plan }]))
      : use({ plays, findings, declined });
  return lend(
    explored.flatMap(({ drafts }) => drafts),
    [],
  );
}

/** The findings, with one `untested-hook` for all the hooks to which `init` can give cases. */
export function withOneUntested(findings: Finding[], hooks: Hook[], { declined }: Unasked): Finding[] {
  const all = findings.filter(
    ({ id, hook }) =>
      id === untestedHook.id && hooks.some(({ name, cases }) => name === hook && cases.length === 0),
  );
  const [first, ...others] = all.filter(({ hook }) => !declined.includes(hook));
  const more = others.length > 0 ? ` Nor have ${others.map(({ hook }) => hook).join(', ')}.` : '';
  return findings.flatMap((each) =>
    each === first ? { ...each, message: each.message + more } : all.includes(each) ? [] : each,
  );
}
