import type { AgentName } from '../agents/lookup.js';
import { confirmRoot } from '../commands/confirm/confirm.js';
import { reportOf, printConfirmation } from '../report/confirmation.js';
import { printError, printJson, printNote } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { publish } from '../report/publish.js';
import { isRed } from '../report/report.js';
import { ExitCode } from './exit-code.js';
import { rerunFlags, warnUnless, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & { agent?: AgentName; junit?: string },
  filters: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, filters, signal, sandbox: warnUnless(flags.sandbox) };
  const confirmation = await withProgress('cases', (onProgress) => confirmRoot(options, onProgress));
  const { result, notes } = confirmation;
  const { confirmed, cases } = result;
  for (const note of notes) printNote(note);
  const report = reportOf(confirmation);
  await publish(report, flags);
  if (flags.json) printJson(result);
  else printConfirmation(confirmation, rerunFlags(flags), performance.now());
  if (isRed(report)) return ExitCode.red;
  if (confirmed > 0) return ExitCode.green;
  printError({
    message: 'no case could be confirmed',
    hint: cases.length === 0 ? 'Run `hookgold init` to give each hook a first case.' : undefined,
  });
  return ExitCode.couldNotRun;
}
