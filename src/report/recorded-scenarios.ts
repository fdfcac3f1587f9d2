import { runScenarioSuite, type ScenarioOptions } from '../agent/scenarios.js';
import type { RunResult } from '../runner/result.js';
import { writeResults } from './g2-file.js';

/** Runs the scenarios and writes their result files, as `hookgold scenario` does, and prints nothing. */
export async function runScenarios(options: ScenarioOptions = {}): Promise<RunResult> {
  const suite = await runScenarioSuite(options);
  writeResults(suite);
  return suite.result;
}
