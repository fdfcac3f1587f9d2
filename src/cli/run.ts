import { hasFault } from '../findings/finding.js';
import type { AgentName } from '../protocol/agent.js';
import { writeResults } from '../report/g2-file.js';
import { printJson, printNote } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { printSuite } from '../report/terminal.js';
import { runSuite } from '../runner/run-suite.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

interface RunFlags extends SandboxFlags {
  hook?: string[];
  strict?: boolean;
  agent?: AgentName;
}

export async function action(flags: RunFlags, filters: string[], signal: AbortSignal): Promise<ExitCode> {
  const { root, jobs, agent, hook = [] } = flags;
  const options = { root, jobs, agent, signal, filters: [...filters, ...hook], sandbox: confinement(flags) };
  const suite = await withProgress('cases', (onProgress) => runSuite(options, onProgress));
  writeResults(suite);
  if (flags.json) printJson(suite.result);
  else printSuite(suite, rerunFlags(flags), performance.now());
  if (flags.json && suite.untested.length > 0) printNote(`No cases for: ${suite.untested.join(', ')}`);
  const { pass_rate, findings } = suite.result;
  return pass_rate === 1 && !(flags.strict && hasFault(findings)) ? ExitCode.green : ExitCode.red;
}

function rerunFlags({ root, sandbox, agent }: RunFlags): string[] {
  return [
    ...(root === undefined ? [] : ['--root', root]),
    ...(agent ? ['--agent', agent] : []),
    ...(sandbox ? [] : ['--no-sandbox']),
  ];
}
