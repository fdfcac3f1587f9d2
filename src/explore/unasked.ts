// What `check` finds out about hooks by exploring them.
import type { Unjudged } from '../agents/registration.js';
import { canStart } from '../cases/check/try-out.js';
import { withPlayOf, type Draft } from '../cases/record/draft.js';
import { placeIn, applyRules } from '../findings/apply.js';
import type { Finding } from '../findings/finding.js';
import { blocksHarmless } from '../findings/rules/blocks-harmless.js';
import { bypassed } from '../findings/rules/bypassed.js';
import { unjudged } from '../findings/unjudged.js';
import type { Play } from '../play/plan.js';
import type { Session } from '../play/session.js';
import type { Hook } from '../project/hook.js';
import { isGuard } from '../project/users.js';
import { isVerdict } from './deeds.js';
import { withExplorer } from './explore.js';

export interface Unasked {
  /** A few plays for each kind of thing that a hook does on a tool, and that its cases do not show. */
  plays: { name: string; plan: Play }[];
  findings: Finding[];
  /** The hooks for which `init` would write no case. */
  declined: string[];
  /** The user's own hooks that lacked something. They can have no case that would supply it. */
  unjudged: Unjudged[];
}

const CALLS = 40;
const OF_A_KIND = 6;
const MANY_CASES = 30;

/** Explores the hooks that have no cases, and the guards that have few. The plays last as long as `use` does. */
export async function withUnasked<T>(
  session: Session,
  hooks: Hook[],
  use: (unasked: Unasked) => Promise<T>,
): Promise<T> {
  const isVaried = ({ settings }: Hook): boolean =>
    ![bypassed, blocksHarmless].every(({ id }) => settings.ignore_findings?.includes(id));
  const open = hooks.filter(
    (hook) =>
      hook.cases.length === 0 ||
      (hook.cases.length < MANY_CASES && isGuard(session.root, hook) && isVaried(hook)),
  );
  const explored = await withExplorer(session, { budget: CALLS, watches: false }, (explore) =>
    session.each(
      open,
      async (hook) => {
        const found = (await canStart(session, hook)) ? await explore(hook) : undefined;
        const place = { ...placeIn(session.root, hook), at: hook.registrations[0]?.locate };
        const isUntested = hook.cases.length === 0;
        const acting = (found?.behaviours ?? []).filter(({ deed }) =>
          isUntested ? deed !== 'nothing' : isVerdict(deed),
        );
        const kinds = acting.map(({ deed, draft: { input } }) =>
          JSON.stringify([deed, input.hook_event_name, input.tool_name]),
        );
        return {
          hook,
          isDeclined: !found?.behaviours.length,
          unjudged: hook.registrations
            .slice(0, 1)
            .flatMap((each) =>
              hook.personal && found?.accident
                ? unjudged(each, `with only its own files of HOME, ${found.accident.message}`)
                : [],
            ),
          findings: found && isUntested ? await applyRules('explored', found, place) : [],
          drafts: acting
            .filter(
              (_, index) => kinds.slice(0, index).filter((kind) => kind === kinds[index]).length < OF_A_KIND,
            )
            .map(({ name, draft }) => ({ hook, name, draft })),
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
      : use({ plays, findings, declined, unjudged: explored.flatMap((each) => each.unjudged) });
  return lend(
    explored.flatMap(({ drafts }) => drafts),
    [],
  );
}
