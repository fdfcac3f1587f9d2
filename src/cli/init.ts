import { type InitOptions, initRoot } from '../commands/init/init.js';
import { printInitialised } from '../report/authoring.js';
import { printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  { json, ...flags }: SandboxFlags & InitOptions,
  hooks: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, hooks, signal, sandbox: confinement(flags) };
  const result = await withProgress('hooks', (onProgress) => initRoot(options, onProgress));
  if (json) printJson(result);
  else printInitialised(result, hooks);
  return ExitCode.green;
}
