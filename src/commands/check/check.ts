import { stops } from '../../agents/agent.js';
import { UserError } from '../../base/user-error.js';
import { findRoot } from '../../corpus/layout.js';
import { distinct, toFindings, type Finding, type Note } from '../../findings/finding.js';
import type { Hook } from '../../project/hook.js';
import { loadProject, type Project } from '../../project/project.js';
import { configFindings } from '../../runner/config-findings.js';
import { CHECK_OPTIONS, requireOptions } from '../../runner/option-shapes.js';
import type { CheckOptions } from '../../runner/options.js';
import { runCase } from '../../runner/run-case.js';
import { agentSetting, locator, type Locator } from '../../runner/run-suite.js';
import { withSession, type OnProgress, type PooledSession } from '../../runner/session.js';
import { callsOf, type Block } from './block.js';
import { lostEffects } from './effects.js';
import { spoiltByRegistration } from './registered.js';
import type { CheckResult } from './result.js';
import { coverageNotes, launchNotes, registrationNotes } from './static-rules.js';
import { stress } from './stress.js';
import { tryOut } from './try-out.js';
import { registrationsUnder } from './wired.js';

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
}

/** Would these hooks work in the real agent? It resolves whatever it finds, and writes nothing. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  requireOptions('check', options, CHECK_OPTIONS);
  return (await checkRoot(options)).result;
}

export async function checkRoot(options: CheckOptions, onProgress?: OnProgress): Promise<Checked> {
  const project = loadProject(findRoot(options.root));
  const { registrations, faults } = project.registry;
  if (project.hooks.length + registrations.length + faults.length === 0) {
    throw new UserError(
      `nothing to check in ${project.root}: it has no cases, and registers no command hook`,
      {
        hint: 'Hooks are read from .claude/settings.json, .codex/hooks.json, hooks/hooks.json and plugin manifests.',
      },
    );
  }
  return checkProject(project, options, onProgress);
}

export function checkProject(
  project: Project,
  options: CheckOptions,
  onProgress?: OnProgress,
): Promise<Checked> {
  return withSession(project, options, onProgress, (session) => checkIn(session, project, options));
}

async function checkIn(session: PooledSession, project: Project, options: CheckOptions): Promise<Checked> {
  const { agent } = agentSetting(options);
  const hooks = [...project.hooks, ...project.untested];
  const wired = hooks.flatMap((hook) => registrationsUnder(hook, agent).map((wire) => ({ hook, ...wire })));
  const ofHook = (hook: Hook, notes: Note[]): Finding[] =>
    toFindings(notes, { hook: hook.name }, hook.settings.ignore_findings);

  const startFindings = await session.each(wired, async ({ hook, ...wire }) => {
    const notes = registrationNotes(project.root, wire);
    const cannotStart = notes.some(({ id }) => id === 'missing-script' || id === 'not-executable');
    return ofHook(hook, cannotStart ? notes : [...notes, ...(await tryOut(session, hook, wire))]);
  });

  const work = project.hooks.flatMap((hook) => hook.cases.map((entry) => ({ hook, entry })));
  const runs = await session.each(work, async ({ hook, entry }) => {
    const own = await runCase(session, hook, entry);
    const isOwnAgent = agent === undefined || agent === (own.detail?.played.settings.agent ?? 'claude-code');
    const { findings } = isOwnAgent ? own : await runCase(session, hook, entry, { agent });
    const spoilt =
      own.detail && !own.result.pass && !stops(own.detail.played.calls.at(-1)?.finished?.outcome?.decision)
        ? await spoiltByRegistration(session, hook, own.detail.subject)
        : [];
    const calls = own.detail?.played.calls ?? [];
    const seen = own.detail ? callsOf(hook, entry.name, own.detail) : [];
    return {
      hook,
      name: entry.name,
      findings,
      unstarted: ofHook(hook, [...(hook.registrations.length > 0 ? [] : launchNotes(own.result)), ...spoilt]),
      blocks: seen.filter(({ outcome }) => stops(outcome?.decision)),
      passed: own.result.pass && isOwnAgent ? seen : [],
      pass: own.result.pass,
      letsThrough: calls.some(({ finished }) => finished && !stops(finished.outcome?.decision)),
    };
  });

  const known = [
    ...runs.flatMap(({ findings }) => findings),
    ...startFindings.flat(),
    ...runs.flatMap(({ unstarted }) => unstarted),
  ];
  const blocks: Block[] = runs.flatMap((run) => run.blocks);
  const stressed = await stress(session, blocks, agent, known);
  const startable = project.hooks.filter(
    ({ name }) =>
      !known.some(({ id, hook }) => hook === name && (id === 'missing-script' || id === 'not-executable')),
  );
  const lost = await session.each(startable, (hook) =>
    lostEffects(
      session,
      hook,
      runs.flatMap((run) => (run.hook === hook ? run.passed : [])),
    ),
  );
  const coverage = hooks.flatMap((hook) => {
    const own = runs.filter((run) => run.hook === hook);
    const oneSided = own.some((run) => run.blocks.length > 0) && !own.some(({ letsThrough }) => letsThrough);
    return ofHook(hook, coverageNotes(project, hook, oneSided));
  });
  const all = [...configFindings(project, agent), ...known, ...stressed, ...lost.flat(), ...coverage];
  return {
    result: { version: 1, findings: distinct(all) },
    all,
    hooks: hooks.length,
    root: project.root,
    locate: locator(project),
    failing: runs.filter(({ pass }) => !pass).map(({ hook, name }) => `${hook.name}/${name}`),
  };
}
