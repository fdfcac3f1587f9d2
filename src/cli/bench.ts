import { benchHooks } from '../commands/bench/bench.js';
import { printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { printTimings } from '../report/timings.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & { budget?: number },
  filters: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, filters, signal, sandbox: confinement(flags) };
  const result = await withProgress('hooks', (onProgress) => benchHooks(options, onProgress));
  if (flags.json) printJson(result);
  else printTimings(result, flags.budget);
  return result.hooks.every(({ pass }) => pass) ? ExitCode.green : ExitCode.red;
}
