import { asUserError } from '../../base/user-error.js';
import { type WithBase, newFaults } from '../../cases/check/new-faults.js';
import { runSuiteIn, type Suite } from '../../cases/run-suite.js';
import { EVALS } from '../../corpus/layout.js';
import { distinct } from '../../findings/finding.js';
import { chosenAgent, isConfined, type RunOptions } from '../../play/options.js';
import { withSession, type OnProgress, type Session } from '../../play/session.js';
import { affectedHooks } from '../../project/affected.js';
import { allHooks, type Project } from '../../project/project.js';
import { withSnapshots, type Snapshots } from '../../project/snapshots.js';
import { lostHooks } from '../../project/wiring.js';
import { withheldFrom } from '../../project/withheld.js';
import { noCases, stagedPaths } from './relevance.js';
import { unregisteredGuards } from './unregistered.js';

/** Runs the cases on a copy of the index. The result's own `findings` are the faults that HEAD lacks, and advice. */
export async function runStaged(root: string, options: RunOptions, onProgress?: OnProgress): Promise<Suite> {
  const purpose = { confined: isConfined(options), base: 'HEAD', asClone: true, signal: options.signal };
  const run = (snapshots: Snapshots): Promise<Suite> => runIndex(snapshots, options, onProgress);
  const suite = await withSnapshots(root, purpose, async (snapshots) => {
    const first = await run(snapshots);
    return snapshots.changedMeanwhile({ onlyLent: true }) === undefined ? first : undefined;
  });
  // The hooks may have seen a file that is not the one in the index.
  return suite ?? withSnapshots(root, { ...purpose, lendsNothing: true }, run);
}

async function runIndex(snapshots: Snapshots, options: RunOptions, onProgress?: OnProgress): Promise<Suite> {
  const { root } = snapshots;
  const whole = snapshots.load(await snapshots.index());
  const paths = stagedPaths(root);
  let loaded: Promise<Project | undefined> | undefined;
  const before = (): Promise<Project | undefined> => (loaded ??= head(snapshots));
  const affected = options.filters?.length
    ? [...whole.hooks, ...whole.untested]
    : affectedHooks(whole, paths);
  const staged = {
    ...whole,
    hooks: whole.hooks.filter((hook) => affected.includes(hook)),
    untested: whole.untested.filter((hook) => affected.includes(hook)),
    whole,
  };
  // A repository that never had a case can still get a fault. One that loses them all cannot run.
  const mustRun =
    staged.hooks.length > 0 ||
    options.filters?.length ||
    (whole.hooks.length === 0 && (await before())?.hooks.length);
  const withHead: WithBase = async (use) => {
    const old = await before();
    return old && withSession(old, options, undefined, use);
  };
  const { suite, faults, passed } = await withSession(staged, options, onProgress, async (session) => ({
    suite: mustRun ? await runWithClues(session, options) : noCases(root),
    ...(await newFaults(session, allHooks(staged), withHead, chosenAgent(options))),
  }));
  const advice = suite.result.findings.filter(({ level }) => level === 'advice');
  const old = paths.some((path) => mayRegister(whole, path)) ? await before() : undefined;
  const unregistered = old ? unregisteredGuards(old, passed) : [];
  const isRed = faults.length > 0 || suite.result.passed < suite.result.total;
  return {
    ...suite,
    root,
    complete: [],
    untested: options.filters?.length ? [] : staged.untested.map(({ name }) => name),
    notes: [
      ...(old ? lostHooks(old, whole) : []).map(({ message }) => `With this commit, ${message}.`),
      ...(isRed ? withheldFrom(snapshots, affected).map((line) => `${line}.`) : []),
    ],
    result: { ...suite.result, findings: distinct([...faults, ...unregistered, ...advice]) },
  };
}

async function runWithClues(session: Session, options: RunOptions): Promise<Suite> {
  const suite = await runSuiteIn(session, session.project, options);
  if (suite.result.passed < suite.result.total)
    await (await import('./clues.js')).addClues(session, suite, options);
  return suite;
}

// A file that no longer registers any hook is not among the registry's.
function mayRegister({ registry }: Project, path: string): boolean {
  return (
    registry.files.includes(path) ||
    (/\.(?:json|toml|md)$/.test(path) && !path.startsWith(`${EVALS}/`) && !path.endsWith('README.md'))
  );
}

// A first commit has no HEAD, and a commit that mends config.json has none that loads.
async function head(snapshots: Snapshots): Promise<Project | undefined> {
  if (snapshots.resolve('HEAD') === undefined) return undefined;
  const copy = await snapshots.commit('HEAD');
  try {
    return snapshots.load(copy);
  } catch (error) {
    asUserError(error);
    return undefined;
  }
}
