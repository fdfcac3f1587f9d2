import { UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import { loadCase } from '../../corpus/load-case.js';
import { select } from '../../corpus/select.js';
import { agentSetting, chosenAgent, type RunOptions } from '../../play/options.js';
import { playOfCase, type Play } from '../../play/plan.js';
import { withSession, type Session } from '../../play/session.js';
import { loadProject } from '../../project/project.js';

/** Lends `use` the play of the one case that the filters choose. `flag` is what needs it. */
export function withOneCase<T>(
  flag: string,
  options: RunOptions,
  use: (session: Session, plan: Play, id: string) => Promise<T>,
): Promise<T> {
  const project = loadProject(findRoot(options.root), { chosen: [chosenAgent(options)] });
  const chosen = select(project.root, project.hooks, options.filters ?? []).flatMap((hook) =>
    hook.cases.map((entry) => ({ hook, entry, id: `${hook.name}/${entry.name}` })),
  );
  const [first] = chosen;
  if (!first || chosen.length > 1)
    throw new UserError(`${flag} takes one case, and ${chosen.length} are chosen`, {
      hint: `Name one as HOOK/CASE: ${chosen
        .slice(0, 5)
        .map(({ id }) => id)
        .join(', ')}${chosen.length > 5 ? ', …' : ''}`,
    });
  const plan = playOfCase(first.hook, loadCase(project.root, first.entry), agentSetting(options));
  return withSession(project, options, undefined, (session) => use(session, plan, first.id));
}
