import { runScenarioSuite, type ScenarioOptions } from '../agent/scenarios.js';
import { TEXTS } from '../protocol/shape.js';
import { requireOptions, SESSION_OPTIONS } from '../runner/option-shapes.js';
import type { RunResult } from '../runner/result.js';
import { writeResults } from './g2-file.js';

/** Runs the scenarios and writes their result files, as `hookgold scenario` does, and prints nothing. */
export async function runScenarios(options: ScenarioOptions = {}): Promise<RunResult> {
  requireOptions('runScenarios', options, { ...SESSION_OPTIONS, names: TEXTS });
  const suite = await runScenarioSuite(options);
  writeResults(suite);
  return suite.result;
}
