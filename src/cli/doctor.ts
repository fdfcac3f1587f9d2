import { doctor } from '../commands/doctor/doctor.js';
import { printDiagnosis } from '../report/diagnosis.js';
import { printJson } from '../report/output.js';
import { ExitCode } from './exit-code.js';
import type { CommonFlags } from './flags.js';

export async function action(
  { root, json }: CommonFlags,
  _: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const diagnosis = await doctor({ root, signal });
  if (json) printJson(diagnosis);
  else printDiagnosis(diagnosis);
  return diagnosis.ok ? ExitCode.green : ExitCode.couldNotRun;
}
