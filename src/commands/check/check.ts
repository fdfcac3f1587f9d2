import type { Agent } from '../../agents/agent.js';
import { AGENTS, AGENT_NAMES } from '../../agents/lookup.js';
import { firstOfEach } from '../../base/lists.js';
import { FLAG, TEXTS, oneOf } from '../../base/shape.js';
import { didYouMean } from '../../base/spelling.js';
import { UserError } from '../../base/user-error.js';
import { type Checked, checkHooks, findingsAsWritten } from '../../cases/check/check-hooks.js';
import { locator, type Locator } from '../../cases/run-suite.js';
import { asFilter } from '../../corpus/select.js';
import { withUnasked, type Unasked } from '../../explore/unasked.js';
import { RULES } from '../../findings/catalog.js';
import { distinct } from '../../findings/finding.js';
import { type Mended, mendsOf, withMends } from '../../findings/mends.js';
import { missingScript } from '../../findings/rules/missing-script.js';
import { unjudgedIn } from '../../findings/unjudged.js';
import { CHECK_OPTIONS, requireOptions } from '../../play/option-shapes.js';
import { chosenAgent } from '../../play/options.js';
import { withSession, type OnProgress, type Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { withProject, type Load } from '../../project/personal.js';
import { type Project, allHooks, everyHook } from '../../project/project.js';
import { isGuard } from '../../project/users.js';
import { appliesTo, standingOf } from './every-agent.js';
import type { FileChange } from './fix.js';
import type { CheckResult, CheckHooksOptions, HookUnderAgent } from './result.js';
import { withOneUntested } from './untested.js';

/** A finished check, with what reporters need beside its result. */
export interface CheckReport extends Pick<Checked, 'failing'> {
  result: CheckResult;
  /** The names of those that were checked. */
  hooks: string[];
  root: string;
  locate: Locator;
  /** What `fix` has changed. */
  changes?: FileChange[];
  /** How many of the findings `fix` would mend. */
  fixable: number;
  /** The hooks that are there to stop something. */
  guards: string[];
}

/** Would these hooks work in the real agent? It resolves whatever it finds, and without `fix` writes nothing. */
export async function check(options: CheckHooksOptions = {}): Promise<CheckResult> {
  requireOptions('check', options, {
    ...CHECK_OPTIONS,
    agent: oneOf(...AGENT_NAMES, 'all'),
    hooks: TEXTS,
    fix: FLAG,
    user: FLAG,
  });
  return (await checkRoot(options)).result;
}

export function checkRoot(options: CheckHooksOptions, onProgress?: OnProgress): Promise<CheckReport> {
  return withProject(options, (load) => checkLoaded(load, options, onProgress));
}

async function checkLoaded(
  loadWith: Load,
  options: CheckHooksOptions,
  onProgress?: OnProgress,
): Promise<CheckReport> {
  const { agent } = options;
  const agents = agent === 'all' ? AGENTS : [chosenAgent({ agent })];
  const load = (): Project => loadWith({ chosen: agents });
  // A stray comma would hide the faults of every hook in its file.
  const loadAll = (strict: Project): Project =>
    strict.registry.faults.some(({ kind }) => kind === 'unparsed')
      ? loadWith({ chosen: agents, isLenient: true })
      : strict;
  const project = load();
  if (!options.fix) return checkBoth(loadAll(project), agents, options, onProgress);
  const [all, chosen] = [await mendsOf(project, allHooks(project)), chosenIn(project, options)];
  // A matcher is that of every hook in its group.
  const groupOf = ({ values, written: { source, path } }: Mended): string | undefined =>
    values?.matcher && JSON.stringify([source.file, path.slice(0, 3)]);
  const groups = all.flatMap((each) => (chosen.includes(each.hook) && groupOf(each)) || []);
  const mends = all.filter((each) => chosen.includes(each.hook) || groups.includes(groupOf(each) ?? ''));
  // A machine that cannot check the result is told so before anything is written.
  await withSession(project, options, undefined, ({ sandbox }) => sandbox.probe());
  const { made, changes } = (await import('./fix.js')).writeMends(project, mends, load);
  const report = await checkBoth(loadAll(load()), agents, options, onProgress);
  const isDead = (name: string): boolean =>
    report.result.findings.some(({ id, hook }) => hook === name && preventsCall(id));
  const fixed = made.map(({ rule, hook, executable, written }) => ({
    id: rule.id,
    hook: hook.name,
    file: executable ?? written.source.file,
  }));
  const woken = new Set(
    made.flatMap(({ rule, hook, written }) =>
      rule.harm === 'dead' && !written.isDropped && !isDead(hook.name) ? hook.name : [],
    ),
  );
  return {
    ...report,
    changes,
    result: {
      ...report.result,
      fixed: firstOfEach(fixed, (each) => JSON.stringify(each)),
      woken: [...woken],
    },
  };
}

// The user's own hooks are under another root, and so have a check of their own. What it says of the settings is known already.
async function checkBoth(
  project: Project,
  ...rest: [(Agent | undefined)[], CheckHooksOptions, OnProgress?]
): Promise<CheckReport> {
  const report = await checkProject(project, ...rest);
  if (!project.personal?.untested.length) return report;
  const own = await checkProject(project.personal, ...rest);
  const findings = own.result.findings.filter(({ hook }) => own.hooks.includes(hook));
  const unstarted = own.result.unjudged.filter(({ file }) => file.startsWith('~/'));
  return {
    ...report,
    hooks: [...report.hooks, ...own.hooks],
    guards: [...report.guards, ...own.guards],
    result: {
      ...report.result,
      findings: [...report.result.findings, ...findings],
      unjudged: firstOfEach([...report.result.unjudged, ...unstarted], (each) => JSON.stringify(each)),
      hooks: report.result.hooks && [...report.result.hooks, ...(own.result.hooks ?? [])],
    },
  };
}

function preventsCall(id: string): boolean {
  return RULES.some((rule) => rule.id === id && rule.harm === 'dead' && rule.on.registration);
}

function chosenIn(project: Project, options: CheckHooksOptions): Hook[] {
  const names = (options.hooks ?? []).map(asFilter);
  const known = everyHook(project).map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`no hook is named "${unknown}"`, { hint: didYouMean(unknown, known) });
  return allHooks(project).filter(({ name }) => names.length === 0 || names.includes(name));
}

// A hook that cannot start, or that is never called, would hide all its other faults. So it is played as if mended.
async function checkProject(
  written: Project,
  agents: (Agent | undefined)[],
  { agent, ...options }: CheckHooksOptions,
  onProgress?: OnProgress,
): Promise<CheckReport> {
  const { registrations, faults, permissions } = written.registry;
  const unjudged = unjudgedIn(written);
  if (
    written.hooks.length + registrations.length + faults.length + permissions.length + unjudged.length ===
    0
  ) {
    throw new UserError(
      written.isEmpty
        ? 'nothing to check: your own settings and plugins register no hook'
        : `nothing to check in ${written.root}: it has no cases, and registers no command hook`,
      {
        hint: `Hooks are read from ${AGENTS.map(({ settingsFile }) => settingsFile).join(', ')}, plugins, marketplaces, and the front matter of skills and subagents.`,
      },
    );
  }
  const mends = await mendsOf(written, chosenIn(written, options));
  const project = withMends(
    written,
    mends.filter(({ rule }) => rule.harm === 'dead'),
  );
  const hooks = chosenIn(project, options);
  const isAll = agent === 'all';
  const checkAll = async (session: Session, unasked: Unasked): Promise<CheckReport> => {
    const checks: Checked[] = [];
    const standings: HookUnderAgent[] = [];
    for (const chosen of agents) {
      const applying =
        chosen && (isAll || chosen.borrow) ? hooks.filter((hook) => appliesTo(hook, chosen)) : hooks;
      const checked = await checkHooks(session, applying, { chosen, found: unasked.plays });
      checked.findings.unshift(...(await findingsAsWritten(written, mends, chosen, applying)));
      checks.push(checked);
      if (isAll && chosen)
        standings.push(...(await session.each(hooks, (hook) => standingOf(hook, chosen, checked), 'hooks')));
    }
    const unstarted = firstOfEach(
      [...checks, unasked].flatMap((each) => each.unjudged),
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
        unjudged: [...unjudgedIn(project), ...unstarted],
        ...(isAll && { hooks: hooks.flatMap(({ name }) => standings.filter(({ hook }) => hook === name)) }),
      },
      hooks: (isAll ? hooks : (checks[0]?.hooks ?? [])).map(({ name }) => name),
      root: project.root,
      locate: locator(project),
      guards: hooks.filter((hook) => isGuard(project.root, hook)).map(({ name }) => name),
      fixable: new Set(
        mends
          .filter(
            ({ written: { source } }) =>
              !faults.some((each) => each.kind === 'unparsed' && each.source.file === source.file),
          )
          .map(({ rule, hook }) => `${rule.id} ${hook.name}`),
      ).size,
      failing: [...new Set(checks.flatMap(({ failing }) => failing))],
    };
  };
  return withSession(project, options, onProgress, (session) =>
    withUnasked(session, hooks, (unasked) => checkAll(session, unasked)),
  );
}
