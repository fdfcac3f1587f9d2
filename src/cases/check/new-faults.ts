import { distinct, type Finding } from '../../findings/finding.js';
import { configIgnored } from '../../findings/rules/config-ignored.js';
import { chosenAgent, type CheckOptions } from '../../play/options.js';
import { withSession, type OnProgress } from '../../play/session.js';
import { allHooks, type Project } from '../../project/project.js';
import { type Checked, checkHooks } from './check-hooks.js';

/** The faults that `check` finds in the candidate and not in the base. The base is made, and checked, only if there are any. */
export async function newFaults(
  candidate: Project,
  base: () => Promise<Project | undefined>,
  options: CheckOptions,
  onProgress?: OnProgress,
): Promise<Checked & { faults: Finding[] }> {
  const checkProject = (project: Project): Promise<Checked> =>
    withSession(project, options, onProgress, (session) =>
      checkHooks(session, chosenAgent(options), allHooks(project)),
    );
  const isFault = ({ level }: Finding): boolean => level === 'fault';
  const faultsOf = async (project: Project): Promise<Finding[]> =>
    (await checkProject(project)).findings.filter(isFault);
  const checked = await checkProject(candidate);
  const faults = checked.findings.filter(isFault);
  const before = faults.length > 0 ? await base() : undefined;
  if (!before) return { ...checked, faults: distinct(faults) };

  const isSuspect = ({ name }: { name: string }): boolean => faults.some(({ hook }) => hook === name);
  const old = await faultsOf({
    ...before,
    hooks: before.hooks.filter(isSuspect),
    untested: before.untested.filter(isSuspect),
  });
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
  return { ...checked, faults: distinct(faults.filter(isNew)) };
}
