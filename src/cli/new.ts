import { newCase, type NewCaseOptions } from '../commands/new/new-case.js';
import { printNewCase } from '../report/authoring.js';
import { printJson } from '../report/output.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  { json, ...flags }: SandboxFlags & Partial<NewCaseOptions>,
  [hook = '', name = '']: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const made = await newCase({ ...flags, hook, name, signal, sandbox: confinement(flags) });
  (json ? printJson : printNewCase)(made);
  return made.failure === undefined ? ExitCode.green : ExitCode.red;
}
