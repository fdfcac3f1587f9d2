import type { Agent } from '../../agents/agent.js';
import { RULES } from '../../findings/catalog.js';
import { distinct, type Finding } from '../../findings/finding.js';
import { configIgnored } from '../../findings/rules/config-ignored.js';
import { neverActs } from '../../findings/rules/never-acts.js';
import type { Session } from '../../play/session.js';
import type { Hook } from '../../project/hook.js';
import { allHooks, type Project } from '../../project/project.js';
import { type Checked, checkHooks } from './check-hooks.js';

// The gate also asks which hooks never act.
const FAULTS = RULES.filter((rule) => rule.level === 'fault' || rule === neverActs);

/** Lends a session over the base, if there is one. */
export type WithBase = <T>(use: (base: Session) => Promise<T>) => Promise<T | undefined>;

/** The faults that `check` finds in these hooks of the candidate and not in the base, which is asked only if there are any. */
export async function newFaults(
  session: Session,
  hooks: Hook[],
  withBase: WithBase,
  chosen?: Agent,
): Promise<Checked & { faults: Finding[] }> {
  const checked = await checkHooks(session, hooks, { chosen, rules: FAULTS });
  const faults = faultsIn(checked);
  const suspects = (project: Project): Hook[] =>
    allHooks(project).filter(({ name }) => faults.some(({ hook }) => hook === name));
  const newOnes = async (base: Session): Promise<Finding[]> => {
    const old = faultsIn(await checkHooks(base, suspects(base.project), { chosen, rules: FAULTS }));
    return notAmong(old, faults, base.project, session.project);
  };
  return { ...checked, faults: distinct((faults.length > 0 && (await withBase(newOnes))) || faults) };
}

function faultsIn({ findings }: Checked): Finding[] {
  return findings.filter(({ level }) => level === 'fault');
}

function notAmong(old: Finding[], faults: Finding[], before: Project, candidate: Project): Finding[] {
  // One finding stands for all of a settings file's faults, and a new one must not hide behind an old one.
  const causes = ({ registry }: Project, file: string): string[] =>
    registry.faults.flatMap(({ source, cause }) => (source.file === file ? cause : []));
  const isNew = ({ id, hook, case: name }: Finding): boolean => {
    if (id === configIgnored.id)
      return causes(candidate, hook).some((cause) => !causes(before, hook).includes(cause));
    // An added case that shows an old fault is no new fault.
    const isAdded =
      name !== undefined &&
      !before.hooks.some((other) => other.name === hook && other.cases.some((entry) => entry.name === name));
    const alike = (findings: Finding[]): number =>
      findings.filter((other) => other.id === id && other.hook === hook && (isAdded || other.case === name))
        .length;
    return isAdded ? alike(old) === 0 : alike(faults) > alike(old);
  };
  return faults.filter(isNew);
}
