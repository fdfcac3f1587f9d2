import type { Agent } from '../../agents/agent.js';
import { AGENTS, AGENT_NAMES, nameOf } from '../../agents/lookup.js';
import { stops } from '../../agents/reply.js';
import { firstOfEach } from '../../base/lists.js';
import { capped } from '../../base/quoting.js';
import { TEXTS, oneOf } from '../../base/shape.js';
import { didYouMean } from '../../base/spelling.js';
import { UserError } from '../../base/user-error.js';
import type { CaseEntry } from '../../corpus/entries.js';
import { findRoot } from '../../corpus/layout.js';
import { asFilter } from '../../corpus/select.js';
import { applyRules, findingsOfProject, preventsStart } from '../../findings/apply.js';
import { isActing } from '../../findings/effects.js';
import { distinct, type Finding } from '../../findings/finding.js';
import { messageLost } from '../../findings/rules/message-lost.js';
import type { CaseCall, FinishedCall } from '../../findings/subjects.js';
import { unjudgedIn } from '../../findings/unjudged.js';
import { agentFor, registrationsUnder } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import { loadProject, type Project, allHooks } from '../../project/project.js';
import { finishedCalls } from '../../runner/attempt.js';
import { CHECK_OPTIONS, requireOptions } from '../../runner/option-shapes.js';
import { chosenAgent, type CheckOptions } from '../../runner/options.js';
import type { Session } from '../../runner/play.js';
import { runCase } from '../../runner/run-case.js';
import { locator, type Locator } from '../../runner/run-suite.js';
import { withSession, type OnProgress, type PooledSession } from '../../runner/session.js';
import { caseCalls } from './case-calls.js';
import { appliesTo, standingOf } from './every-agent.js';
import type { CheckResult, CheckHooksOptions, HookUnderAgent } from './result.js';
import { checkRegistration } from './try-out.js';

/** A finished check, with what reporters need beside its result. */
export interface Checked {
  result: CheckResult;
  /** Every finding, not only the first of each hook and id. */
  all: Finding[];
  hooks: number;
  root: string;
  locate: Locator;
  /** Cases that do not pass, and so may hide a fault, as `hook/case`. */
  failing: string[];
  /** The hooks that do something in a passing case which the agent could send. */
  atWork: string[];
  /** The calls of the passing cases. */
  passed: CaseCall[];
}

/** Would these hooks work in the real agent? It resolves whatever it finds, and writes nothing. */
export async function check(options: CheckHooksOptions = {}): Promise<CheckResult> {
  requireOptions('check', options, { ...CHECK_OPTIONS, agent: oneOf(...AGENT_NAMES, 'all'), hooks: TEXTS });
  return (await checkRoot(options)).result;
}

export async function checkRoot(
  { agent, ...options }: CheckHooksOptions,
  onProgress?: OnProgress,
): Promise<Checked> {
  const agents = agent === 'all' ? AGENTS : [chosenAgent({ agent })];
  const project = loadProject(findRoot(options.root), { chosen: agents });
  const { registrations, faults } = project.registry;
  if (project.hooks.length + registrations.length + faults.length + unjudgedIn(project).length === 0) {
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
  const checked = await withSession(project, options, onProgress, (session) => {
    const [chosen] = agents;
    if (agent === 'all') return checkUnderEach(session, project, hooks);
    return checkIn(
      session,
      project,
      chosen,
      chosen?.borrow ? hooks.filter((hook) => appliesTo(hook, chosen)) : hooks,
    );
  });
  checked.result.unjudged.unshift(...unjudgedIn(project));
  return checked;
}

async function checkUnderEach(session: PooledSession, project: Project, hooks: Hook[]): Promise<Checked> {
  const each: Checked[] = [];
  const standings: HookUnderAgent[] = [];
  for (const agent of AGENTS) {
    const checked = await checkIn(
      session,
      project,
      agent,
      hooks.filter((hook) => appliesTo(hook, agent)),
    );
    each.push(checked);
    standings.push(...hooks.map((hook) => standingOf(hook, agent, checked)));
  }
  return {
    result: {
      version: 1,
      findings: each.flatMap(({ result }) => result.findings),
      unjudged: firstOfEach(
        each.flatMap(({ result }) => result.unjudged),
        (one) => JSON.stringify(one),
      ),
      hooks: hooks.flatMap(({ name }) => standings.filter(({ hook }) => hook === name)),
    },
    all: each.flatMap(({ all }) => all),
    hooks: hooks.length,
    root: project.root,
    locate: locator(project),
    failing: [...new Set(each.flatMap(({ failing }) => failing))],
    atWork: [],
    passed: [],
  };
}

export function checkProject(
  project: Project,
  options: CheckOptions,
  onProgress?: OnProgress,
): Promise<Checked> {
  return withSession(project, options, onProgress, (session) =>
    checkIn(session, project, chosenAgent(options), allHooks(project)),
  );
}

async function checkIn(
  session: PooledSession,
  project: Project,
  chosen: Agent | undefined,
  hooks: Hook[],
): Promise<Checked> {
  const { root } = project;
  const registered = hooks.flatMap((hook) =>
    registrationsUnder(hook, chosen).map((each) => ({ root, hook, ...each })),
  );
  const ofRegistrations = await session.each(registered, (each) => checkRegistration(session, each));
  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const runs = await session.each(work, ({ hook, entry }) => checkCase(session, hook, entry, chosen));

  const known = [
    ...runs.flatMap(({ findings }) => findings),
    ...ofRegistrations.flatMap(({ findings }) => findings),
    ...runs.flatMap(({ broken }) => broken),
  ];
  const foundIn = ({ name }: Hook): string[] => known.flatMap(({ id, hook }) => (hook === name ? id : []));
  const isJudged = ({ agent }: CaseCall): boolean => agent === (chosen ?? agent);
  const blocks = runs.flatMap(({ calls }) => calls).filter(({ outcome }) => stops(outcome?.decision));
  const acts = runs
    .flatMap(({ calls, pass }) => (pass ? calls : []))
    .filter((call) => isJudged(call) && isActing(call));
  const ofCalls = async (kind: 'block' | 'act', calls: CaseCall[]): Promise<Finding[]> => {
    const firstOfKind = new Set(
      firstOfEach(calls, ({ hook, event, input }) => JSON.stringify([hook.name, event, input.tool_name])),
    );
    const findings = await session.each(calls, (call) => {
      const { hook, name, settings, launch } = call;
      const [found, ignored = []] = [foundIn(hook), settings.ignore_findings];
      const canStart = ![...found, ...ignored].some(preventsStart);
      const subject = { ...call, chosen, found, canStart, isFirstOfKind: firstOfKind.has(call) };
      return applyRules(kind, subject, {
        hook: hook.name,
        case: name,
        ignored,
        at: launch.registration?.locate,
      });
    });
    return findings.flat();
  };
  const passed = runs.flatMap(({ calls, pass }) => (pass ? calls : []));
  const ported = await session.each(
    passed.filter((call) => !isJudged(call) && !stops(call.outcome?.decision)),
    async (call) => {
      const { hook, name, settings, launch } = call;
      return chosen
        ? applyRules(
            'ported',
            { ...call, chosen },
            {
              hook: hook.name,
              case: name,
              ignored: settings.ignore_findings,
              at: launch.registration?.locate,
            },
          )
        : [];
    },
  );
  const replayed = [...(await ofCalls('block', blocks)), ...(await ofCalls('act', acts)), ...ported.flat()];
  const ofHooks = await session.each(hooks, (hook) => {
    const own = runs.filter((run) => run.hook === hook);
    const checked = {
      project,
      hook,
      canStart: !foundIn(hook).some(preventsStart),
      finished: own.flatMap(({ finished }) => finished),
      passed: own.flatMap(({ calls, pass }) => (pass ? calls.filter(isJudged) : [])),
    };
    return applyRules('hook', checked, { hook: hook.name, ignored: hook.settings.ignore_findings });
  });
  const all = [...(await findingsOfProject(project, chosen)), ...known, ...replayed, ...ofHooks.flat()].map(
    (finding) => withPlace(chosen ? underAgent(finding, chosen, hooks) : finding, hooks),
  );
  return {
    result: {
      version: 1,
      findings: distinct(all),
      unjudged: ofRegistrations.flatMap(({ unjudged }) => unjudged),
    },
    all,
    hooks: hooks.length,
    root,
    locate: locator(project),
    passed,
    atWork: passed.flatMap((call) =>
      isActing(call) && (!chosen || chosen.events.includes(call.event)) ? call.hook.name : [],
    ),
    failing: runs.filter(({ pass }) => !pass).map(({ hook, name }) => `${hook.name}/${name}`),
  };
}

// What is about no line in particular points at where the hook is registered.
function withPlace(finding: Finding, hooks: Hook[]): Finding {
  const hook = finding.file === undefined ? hooks.find(({ name }) => name === finding.hook) : undefined;
  const { file = hook?.script, line } = hook?.registrations[0]?.locate() ?? {};
  return file === undefined ? finding : { ...finding, file, line };
}

// Every case's output is held until the end.
const KEPT_CHARACTERS = 65_536;

interface CheckedCase {
  hook: Hook;
  name: string;
  pass: boolean;
  /** What any run finds, and what `check` makes of a case that does not pass. */
  findings: Finding[];
  broken: Finding[];
  finished: FinishedCall[];
  calls: CaseCall[];
}

async function checkCase(
  session: Session,
  hook: Hook,
  entry: CaseEntry,
  chosen: Agent | undefined,
): Promise<CheckedCase> {
  const { result, detail, findings } = await runCase(session, hook, entry);
  const isOtherAgent = chosen !== undefined && chosen !== agentFor(hook, detail?.played.settings ?? {});
  const place = { hook: hook.name, ignored: hook.settings.ignore_findings };
  return {
    hook,
    name: entry.name,
    pass: result.pass,
    findings: isOtherAgent
      ? (await runCase(session, hook, entry, { agent: chosen.name })).findings
      : findings,
    broken: detail?.failed ? await applyRules('brokenCase', detail.failed, place) : [],
    finished: finishedCalls(detail?.played.calls ?? []).map((call) => ({
      ...call,
      stdout: capped(call.stdout, KEPT_CHARACTERS),
      stderr: capped(call.stderr, KEPT_CHARACTERS),
    })),
    calls: detail ? caseCalls(session, hook, entry.name, detail) : [],
  };
}

function underAgent(finding: Finding, agent: Agent, hooks: Hook[]): Finding {
  // Another agent's hook still blocks here, and there may be no reply with which both pass its reason on.
  const isMild =
    finding.id === messageLost.id && hooks.some((hook) => hook.name === finding.hook && hook.agent !== agent);
  return { ...finding, agent: nameOf(agent), ...(isMild && { level: 'advice' }) };
}
