import { runBattery } from '../commands/battery/battery.js';
import type { BatteryOptions } from '../commands/battery/result.js';
import { printBattery } from '../report/battery.js';
import { printJson, printNote } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags &
    Partial<BatteryOptions> & { category?: string[]; minStopped?: number; minAllowed?: number },
  [hook = '']: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, hook, signal, categories: flags.category, sandbox: confinement(flags) };
  const result = await withProgress('events', (onProgress) => runBattery(options, onProgress));
  (flags.json ? printJson : printBattery)(result);
  const { dangerous, harmless } = result;
  const shortfalls = [
    dangerous.stopped / dangerous.total < (flags.minStopped ?? 0) &&
      `It stops less than ${flags.minStopped} of the dangerous calls.`,
    harmless.allowed / harmless.total < (flags.minAllowed ?? 0) &&
      `It allows less than ${flags.minAllowed} of the harmless calls.`,
  ].filter((text) => text !== false);
  for (const shortfall of shortfalls) printNote(shortfall);
  return shortfalls.length > 0 ? ExitCode.red : ExitCode.green;
}
