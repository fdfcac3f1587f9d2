import { COUNT } from '../../base/require-shape.js';
import { FLAG, NUMBER, TEXTS } from '../../base/shape.js';
import { UserError } from '../../base/user-error.js';
import type { RunResult } from '../../cases/result.js';
import type { Suite } from '../../cases/run-suite.js';
import { findRoot } from '../../corpus/layout.js';
import { CHECK_OPTIONS, requireOptions, SHARD } from '../../play/option-shapes.js';
import { chosenAgent, type RunOptions } from '../../play/options.js';
import type { OnProgress } from '../../play/session.js';
import { HOOK_TOP_FOLDERS } from '../../project/folders.js';
import { isStagedRelevant, noCases } from './relevance.js';
import type { Revision } from './save-revisions.js';

export interface RecordedRun extends Suite {
  revisions?: Revision[];
}

/**
 * Runs the cases and writes the result files, as `hookgold run` does, and prints nothing.
 * It resolves whether or not they pass, and rejects with a `UserError` where the command would exit 2.
 */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  requireOptions('run', options, {
    ...CHECK_OPTIONS,
    filters: TEXTS,
    repeat: COUNT,
    shard: SHARD,
    staged: FLAG,
    update: FLAG,
    coverage: FLAG,
    minCoverage: NUMBER,
  });
  return (await recordedRun(options)).result;
}

/** Each mode loads its own code, so that none waits for another's. Only `staged` can end with a total of 0. */
export async function recordedRun(options: RunOptions, onProgress?: OnProgress): Promise<RecordedRun> {
  const root = findRoot(options.root);
  if (options.staged) {
    if (options.update || options.coverage || options.minCoverage !== undefined)
      throw new UserError('--staged cannot go with --update or --coverage');
    if (isStagedRelevant(root, HOOK_TOP_FOLDERS))
      return (await import('./staged.js')).runStaged(root, options, onProgress);
    return noCases(root);
  }
  const { loadProject } = await import('../../project/project.js');
  const { runSuite } = await import('../../cases/run-suite.js');
  const update = options.update
    ? await (await import('./update.js')).updateCases(loadProject(root), options, onProgress)
    : undefined;
  const project = loadProject(root, { chosen: [chosenAgent(options)] });
  const suite = await runSuite(project, options, onProgress);
  if (suite.result.passed < suite.result.total) {
    const [{ addClues }, { withSession }] = [
      await import('./clues.js'),
      await import('../../play/session.js'),
    ];
    await withSession(project, options, onProgress, (session) => addClues(session, suite, options));
  }
  if (options.coverage === true || options.minCoverage !== undefined)
    suite.result.coverage = await (
      await import('./coverage.js')
    ).coverSuite(project, suite, options, onProgress);
  if (!update) (await import('../../cases/result-files.js')).writeResults(suite);
  return { ...suite, ...update };
}
