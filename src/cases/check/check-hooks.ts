// Shows each rule its subjects: the registrations, the cases, and each call of a case in which a hook does its job.
import type { Agent } from '../../agents/agent.js';
import { nameOf } from '../../agents/lookup.js';
import type { Unjudged } from '../../agents/registration.js';
import { firstOfEach } from '../../base/lists.js';
import { placeOf } from '../../corpus/entries.js';
import { placeIn, findingsOfProject, applyRules, preventsStart } from '../../findings/apply.js';
import { RULES } from '../../findings/catalog.js';
import type { Finding } from '../../findings/finding.js';
import type { Mended } from '../../findings/mends.js';
import type { Rule } from '../../findings/rule.js';
import { messageLost } from '../../findings/rules/message-lost.js';
import type { CaseCall } from '../../findings/subjects.js';
import { hasJob, blocks, verdictOf } from '../../play/effect.js';
import type { Play } from '../../play/plan.js';
import type { Session } from '../../play/session.js';
import { registrationsUnder } from '../../project/hook-agent.js';
import type { Hook } from '../../project/hook.js';
import type { Project } from '../../project/project.js';
import { checkCase, checkPlay } from './case-calls.js';
import { firstOfEachKind, steadiness, TRIED_TOGETHER } from './together.js';
import { checkRegistration } from './try-out.js';

export interface Checked {
  hooks: Hook[];
  /** Every finding, not only the first of each hook and id. */
  findings: Finding[];
  /** The registrations that the sandbox could not start. */
  unjudged: Unjudged[];
  /** The calls of the passing cases. */
  passed: CaseCall[];
  /** Cases that do not pass, and so may hide a fault, as `hook/case`. */
  failing: string[];
}

type Task = () => Promise<Finding[]>;

export interface Scope {
  /** The agent that judges, where that is not each hook's own. */
  chosen: Agent | undefined;
  /** Plays that no case holds. They stand in for the cases that a hook lacks, and are varied beside those that it has. */
  found?: { name: string; plan: Play }[];
  rules?: Rule[];
}

export async function checkHooks(
  session: Session,
  hooks: Hook[],
  { chosen, found = [], rules = RULES }: Scope,
): Promise<Checked> {
  const { root, project } = session;
  const registered = hooks.flatMap((hook) =>
    registrationsUnder(hook, chosen).map((each) => ({ root, hook, ...each })),
  );
  const tried = await session.each(registered, (each) => checkRegistration(session, each), 'registrations');
  const work = hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const ofCases = await session.each(
    work,
    ({ hook, entry }) => checkCase(session, hook, entry, chosen),
    'cases',
  );
  const plays = found.filter(({ plan }) => hooks.includes(plan.hook));
  const explored = await session.each(
    plays,
    ({ name, plan }) => checkPlay(session, name, plan, chosen),
    'plays',
  );
  const standIns = firstOfEach(
    explored.filter(({ hook }) => hook.cases.length === 0),
    ({ hook, calls: [call] }) =>
      JSON.stringify([hook.name, call && verdictOf(call.effect), call?.event, call?.input.tool_name]),
  );
  const runs = [...ofCases, ...standIns];

  const known = [
    ...runs.flatMap(({ findings }) => findings),
    ...tried.flatMap(({ findings }) => findings),
    ...runs.flatMap(({ broken }) => broken),
  ];
  const foundIn = ({ name }: Hook): string[] => known.flatMap(({ id, hook }) => (hook === name ? id : []));
  const isSteady = steadiness(runs.flatMap(({ calls }) => calls));
  const ofCalls = (kind: 'block' | 'act' | 'ported', calls: CaseCall[]): Task[] => {
    const firstOfKind = firstOfEachKind(calls);
    const ofCall = async (call: CaseCall): Promise<Finding[]> => {
      const { hook, name, settings, launch } = call;
      const [found, ignored = []] = [foundIn(hook), settings.ignore_findings];
      const canStart = ![...found, ...ignored].some(preventsStart);
      const subject = { ...call, chosen, found, canStart, isFirstOfKind: firstOfKind.has(call) };
      const open = (await isSteady(call, subject))
        ? rules.filter((rule) => !TRIED_TOGETHER.includes(rule))
        : rules;
      return applyRules(
        kind,
        subject,
        { ...placeIn(root, hook, name, settings), at: launch.registration?.locate },
        open,
      );
    };
    return calls.map((call) => () => ofCall(call));
  };
  const isJudged = ({ agent }: CaseCall): boolean => agent === (chosen ?? agent);
  const isAsMeant = ({ plan }: CaseCall): boolean => plan.records.asMeant === true;
  const meant = ofCases.flatMap(({ calls }) => calls.filter(isAsMeant));
  const passed = runs.flatMap(({ calls, pass }) => (pass ? calls.filter((call) => !isAsMeant(call)) : []));
  const ofHooks = hooks.map((hook): Task => () => {
    const own = (calls: CaseCall[]): CaseCall[] =>
      calls.filter((call) => call.hook === hook && isJudged(call));
    const ofOwnCases = hook.cases.length > 0 ? own(passed) : [];
    const checked = {
      project,
      hook,
      canStart: !foundIn(hook).some(preventsStart),
      finished: ofCases.flatMap((run) => (run.hook === hook ? run.finished : [])),
      passed: ofOwnCases,
      known: [...ofOwnCases, ...own(meant), ...own(explored.flatMap(({ calls }) => calls))],
    };
    return applyRules('hook', checked, placeIn(root, hook), rules);
  });
  // The rules about a whole hook take longest, and so start first.
  const tasks = [
    ...ofHooks,
    ...ofCalls(
      'block',
      runs.flatMap(({ calls }) => calls).filter(({ effect }) => blocks(effect)),
    ),
    ...ofCalls(
      'act',
      passed.filter((call) => isJudged(call) && hasJob(call.effect)),
    ),
    ...ofCalls(
      'ported',
      passed.filter((call) => !isJudged(call) && !blocks(call.effect)),
    ),
  ];
  const varied = await session.each(tasks, (task) => task(), 'variations');
  const findings = [
    ...(await findingsOfProject(project, chosen)),
    ...known,
    ...varied.slice(hooks.length).flat(),
    ...varied.slice(0, hooks.length).flat(),
  ];
  return {
    hooks,
    findings: findings.map((finding) =>
      withPlace(chosen ? underAgent(finding, chosen, hooks) : finding, hooks),
    ),
    unjudged: tried.flatMap(({ unjudged }) => unjudged),
    passed,
    failing: runs.filter(({ pass }) => !pass).map(({ hook, name }) => `${hook.name}/${name}`),
  };
}

/** What is wrong with the registrations of those `hooks` that were checked with mends. */
export async function findingsAsWritten(
  { root }: Project,
  mends: Mended[],
  chosen: Agent | undefined,
  hooks: Hook[],
): Promise<Finding[]> {
  const mended = new Set(
    mends.flatMap(({ hook, rule }) =>
      rule.harm === 'dead' && hooks.some(({ name }) => name === hook.name) ? hook : [],
    ),
  );
  const findings: Finding[] = [];
  for (const hook of mended)
    for (const each of registrationsUnder(hook, chosen).filter(({ registration }) => !registration.isForeign))
      findings.push(
        ...(await applyRules(
          'registration',
          { root, hook, ...each },
          { ...placeIn(root, hook), at: each.registration.locate },
        )),
      );
  return chosen ? findings.map((finding) => underAgent(finding, chosen, hooks)) : findings;
}

// A finding that is about no line in particular points at its case, or at where the hook is registered.
function withPlace(finding: Finding, hooks: Hook[]): Finding {
  const hook = finding.file === undefined ? hooks.find(({ name }) => name === finding.hook) : undefined;
  const entry =
    RULES.some(({ id, isOfCase }) => id === finding.id && isOfCase) &&
    hook?.cases.find(({ name }) => name === finding.case);
  const { file = hook?.script, line } = (entry ? placeOf(entry) : hook?.registrations[0]?.locate()) ?? {};
  return file === undefined ? finding : { ...finding, file, line };
}

function underAgent(finding: Finding, agent: Agent, hooks: Hook[]): Finding {
  // Another agent's hook still blocks here, and there may be no reply with which both pass its reason on.
  const isMild =
    finding.id === messageLost.id && hooks.some((hook) => hook.name === finding.hook && hook.agent !== agent);
  return { ...finding, agent: nameOf(agent), ...(isMild && { level: 'advice' }) };
}
