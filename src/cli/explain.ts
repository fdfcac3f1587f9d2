import { explain } from '../commands/explain/explain.js';
import type { ExplainOptions } from '../commands/explain/result.js';
import { printExplained } from '../report/explained.js';
import { printJson } from '../report/output.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  { json, ...flags }: SandboxFlags & ExplainOptions,
  _: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  (json ? printJson : printExplained)(await explain({ ...flags, signal, sandbox: confinement(flags) }));
  return ExitCode.green;
}
