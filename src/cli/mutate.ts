import { mutateHooks } from '../commands/mutate/mutate.js';
import type { MutateOptions } from '../commands/mutate/result.js';
import { printMutation } from '../report/mutation.js';
import { printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { ExitCode } from './exit-code.js';
import { rerunFlags, warnUnless, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & MutateOptions & { minScore?: number },
  hooks: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, hooks, signal, sandbox: warnUnless(flags.sandbox) };
  const mutation = await withProgress('mutants', (onProgress) => mutateHooks(options, onProgress));
  if (flags.json) printJson(mutation);
  else printMutation(mutation, flags.minScore, [...hooks, ...rerunFlags(flags)]);
  if (mutation.score === null) return ExitCode.couldNotRun;
  return mutation.score >= (flags.minScore ?? 0) ? ExitCode.green : ExitCode.red;
}
