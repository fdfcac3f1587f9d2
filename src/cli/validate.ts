import type { ValidateOptions } from '../commands/validate/result.js';
import { validateChange } from '../commands/validate/validate.js';
import { printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { summarise } from '../report/step-summary.js';
import { printValidation } from '../report/validation.js';
import { ExitCode } from './exit-code.js';
import { warnUnless, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & ValidateOptions,
  _: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, signal, sandbox: warnUnless(flags.sandbox) };
  const validation = await withProgress('calls', (onProgress) => validateChange(options, onProgress));
  (flags.json ? printJson : printValidation)(validation);
  summarise(validation);
  return validation.accepted ? ExitCode.green : ExitCode.red;
}
