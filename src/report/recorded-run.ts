import type { RunOptions } from '../runner/options.js';
import type { RunResult } from '../runner/result.js';
import { runSuite } from '../runner/run-suite.js';
import { writeResults } from './g2-file.js';

/**
 * Runs the cases and writes the result files, as `hookgold run` does, and prints nothing.
 * It resolves whether or not they pass, and rejects with a `UserError` where the command would exit 2.
 */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  const suite = await runSuite(options);
  writeResults(suite);
  return suite.result;
}
