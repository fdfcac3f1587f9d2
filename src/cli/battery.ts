import { runBattery } from '../commands/battery/battery.js';
import type { BatteryOptions } from '../commands/battery/result.js';
import { printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { printBattery } from '../report/strength.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & Partial<BatteryOptions> & { category?: string[] },
  [hook = '']: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, hook, signal, categories: flags.category, sandbox: confinement(flags) };
  (flags.json ? printJson : printBattery)(
    await withProgress('events', (onProgress) => runBattery(options, onProgress)),
  );
  return ExitCode.green;
}
