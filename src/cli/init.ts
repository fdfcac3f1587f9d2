import { init, type InitOptions } from '../commands/author/init.js';
import { printInitialised } from '../report/authoring.js';
import { printJson } from '../report/output.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  { json, ...flags }: SandboxFlags & InitOptions,
  _: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  (json ? printJson : printInitialised)(await init({ ...flags, signal, sandbox: confinement(flags) }));
  return ExitCode.green;
}
