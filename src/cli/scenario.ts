import { writeResults } from '../cases/result-files.js';
import { runScenarioSuite } from '../harness/scenarios.js';
import { printJson, printNote } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { publish } from '../report/publish.js';
import { isRed } from '../report/report.js';
import { printSuite } from '../report/terminal.js';
import { ExitCode } from './exit-code.js';
import { confinement, rerunFlags, type SandboxFlags } from './flags.js';

export async function action(flags: SandboxFlags, names: string[], signal: AbortSignal): Promise<ExitCode> {
  const options = { ...flags, names, signal, sandbox: confinement(flags) };
  const suite = await withProgress('scenarios', (onProgress) => runScenarioSuite(options, onProgress));
  writeResults(suite);
  for (const note of suite.notes ?? []) printNote(note);
  const report = { ...suite, hooks: suite.result.hooks, findings: [], faults: [] };
  await publish(report, flags);
  if (flags.json) printJson(suite.result);
  printSuite(suite, report, {
    json: flags.json,
    rerunFlags: rerunFlags(flags),
    elapsedMs: performance.now(),
  });
  return isRed(report) ? ExitCode.red : ExitCode.green;
}
