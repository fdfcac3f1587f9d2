import { writeResults } from '../report/g2-file.js';
import { printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { printSuite } from '../report/terminal.js';
import { runSuite } from '../runner/run-suite.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

interface RunFlags extends SandboxFlags {
  hook?: string[];
}

export async function action(flags: RunFlags, filters: string[], signal: AbortSignal): Promise<ExitCode> {
  const { root, jobs, hook = [] } = flags;
  const options = { root, jobs, signal, filters: [...filters, ...hook], sandbox: confinement(flags) };
  const suite = await withProgress('cases', (onProgress) => runSuite(options, onProgress));
  writeResults(suite);
  if (flags.json) printJson(suite.result);
  else printSuite(suite, rerunFlags(flags), performance.now());
  return suite.result.pass_rate === 1 ? ExitCode.green : ExitCode.red;
}

function rerunFlags({ root, sandbox }: RunFlags): string[] {
  return [...(root === undefined ? [] : ['--root', root]), ...(sandbox ? [] : ['--no-sandbox'])];
}
