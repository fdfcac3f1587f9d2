import { TEXTS } from '../../base/shape.js';
import { writeResults } from '../../cases/result-files.js';
import type { RunResult } from '../../cases/result.js';
import { runScenarioSuite, type ScenarioOptions } from '../../harness/scenarios.js';
import { requireOptions, SESSION_OPTIONS } from '../../play/option-shapes.js';

/** Runs the scenarios and writes their result files, as `hookgold scenario` does, and prints nothing. */
export async function runScenarios(options: ScenarioOptions = {}): Promise<RunResult> {
  requireOptions('runScenarios', options, { ...SESSION_OPTIONS, names: TEXTS });
  const suite = await runScenarioSuite(options);
  writeResults(suite);
  return suite.result;
}
