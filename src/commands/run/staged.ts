import { asUserError } from '../../base/user-error.js';
import { distinct } from '../../findings/finding.js';
import type { Project } from '../../project/project.js';
import { isConfined, type RunOptions } from '../../runner/options.js';
import { runSuite, type Suite } from '../../runner/run-suite.js';
import type { OnProgress } from '../../runner/session.js';
import { newFaults } from '../validate/new-faults.js';
import { withSnapshots, type Snapshots } from '../validate/snapshot.js';
import { noCases } from './relevance.js';

/** Runs the cases on a copy of the index. The result's own `findings` are the faults that HEAD lacks, and advice. */
export function runStaged(root: string, options: RunOptions, onProgress?: OnProgress): Promise<Suite> {
  return withSnapshots(root, { confined: isConfined(options), base: 'HEAD' }, async (snapshots) => {
    const staged = snapshots.load(snapshots.index());
    // A repository that never had a case can still get a fault. One that loses them all cannot run.
    const neverTested =
      staged.hooks.length === 0 && !options.filters?.length && !head(snapshots)?.hooks.length;
    const suite = neverTested ? noCases(root) : await runSuite(staged, options, onProgress);
    const faults = await newFaults(staged, () => head(snapshots), options, onProgress);
    const advice = suite.result.findings.filter(({ level }) => level === 'advice');
    return {
      ...suite,
      root,
      complete: [],
      result: { ...suite.result, findings: distinct([...faults, ...advice]) },
    };
  });
}

// A first commit has no HEAD, and a commit that mends config.json has none that loads.
function head(snapshots: Snapshots): Project | undefined {
  if (snapshots.resolve('HEAD') === undefined) return undefined;
  const copy = snapshots.commit('HEAD');
  try {
    return snapshots.load(copy);
  } catch (error) {
    asUserError(error);
    return undefined;
  }
}
