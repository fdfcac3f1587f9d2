import { AGENTS, AGENT_NAMES } from '../../agents/lookup.js';
import { firstOfEach } from '../../base/lists.js';
import { TEXTS, oneOf } from '../../base/shape.js';
import { didYouMean } from '../../base/spelling.js';
import { UserError } from '../../base/user-error.js';
import { type Checked, checkHooks } from '../../cases/check/check-hooks.js';
import { locator, type Locator } from '../../cases/run-suite.js';
import { findRoot } from '../../corpus/layout.js';
import { asFilter } from '../../corpus/select.js';
import { withUnasked, type Unasked } from '../../explore/unasked.js';
import { distinct } from '../../findings/finding.js';
import { missingScript } from '../../findings/rules/missing-script.js';
import { unjudgedIn } from '../../findings/unjudged.js';
import { CHECK_OPTIONS, requireOptions } from '../../play/option-shapes.js';
import { chosenAgent } from '../../play/options.js';
import { withSession, type OnProgress, type Session } from '../../play/session.js';
import { loadProject, allHooks } from '../../project/project.js';
import { appliesTo, standingOf } from './every-agent.js';
import type { CheckResult, CheckHooksOptions, HookUnderAgent } from './result.js';
import { withOneUntested } from './untested.js';

/** A finished check, with what reporters need beside its result. */
export interface CheckReport extends Pick<Checked, 'failing'> {
  result: CheckResult;
  /** The names of those that were checked. */
  hooks: string[];
  root: string;
  locate: Locator;
}

/** Would these hooks work in the real agent? It resolves whatever it finds, and writes nothing. */
export async function check(options: CheckHooksOptions = {}): Promise<CheckResult> {
  requireOptions('check', options, { ...CHECK_OPTIONS, agent: oneOf(...AGENT_NAMES, 'all'), hooks: TEXTS });
  return (await checkRoot(options)).result;
}

export async function checkRoot(
  { agent, ...options }: CheckHooksOptions,
  onProgress?: OnProgress,
): Promise<CheckReport> {
  const agents = agent === 'all' ? AGENTS : [chosenAgent({ agent })];
  const project = loadProject(findRoot(options.root), { chosen: agents });
  const { registrations, faults, permissions } = project.registry;
  const unjudged = unjudgedIn(project);
  if (
    project.hooks.length + registrations.length + faults.length + permissions.length + unjudged.length ===
    0
  ) {
    throw new UserError(
      `nothing to check in ${project.root}: it has no cases, and registers no command hook`,
      {
        hint: `Hooks are read from ${AGENTS.map(({ settingsFile }) => settingsFile).join(', ')}, plugins, marketplaces, and the front matter of skills and subagents.`,
      },
    );
  }
  const names = (options.hooks ?? []).map(asFilter);
  const known = [...project.hooks, ...project.untested].map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`no hook is named "${unknown}"`, { hint: didYouMean(unknown, known) });
  const hooks = allHooks(project).filter(({ name }) => names.length === 0 || names.includes(name));
  const isAll = agent === 'all';
  const checkAll = async (session: Session, unasked: Unasked): Promise<CheckReport> => {
    const checks: Checked[] = [];
    const standings: HookUnderAgent[] = [];
    for (const chosen of agents) {
      const applying =
        chosen && (isAll || chosen.borrow) ? hooks.filter((hook) => appliesTo(hook, chosen)) : hooks;
      const checked = await checkHooks(session, applying, { chosen, found: unasked.plays });
      checks.push(checked);
      if (isAll && chosen)
        standings.push(...(await session.each(hooks, (hook) => standingOf(hook, chosen, checked), 'hooks')));
    }
    const unstarted = firstOfEach(
      checks.flatMap((each) => each.unjudged),
      (each) => JSON.stringify(each),
    );
    return {
      result: {
        version: 1,
        findings: checks.flatMap(({ findings }, index) => {
          const lost = findings.flatMap(({ id, hook }) => (id === missingScript.id ? hook : []));
          const explored = index === 0 ? unasked.findings.filter(({ hook }) => !lost.includes(hook)) : [];
          return withOneUntested(distinct([...findings, ...explored]), hooks, unasked);
        }),
        unjudged: [...unjudged, ...unstarted],
        ...(isAll && { hooks: hooks.flatMap(({ name }) => standings.filter(({ hook }) => hook === name)) }),
      },
      hooks: (isAll ? hooks : (checks[0]?.hooks ?? [])).map(({ name }) => name),
      root: project.root,
      locate: locator(project),
      failing: [...new Set(checks.flatMap(({ failing }) => failing))],
    };
  };
  return withSession(project, options, onProgress, (session) =>
    withUnasked(session, hooks, (unasked) => checkAll(session, unasked)),
  );
}
