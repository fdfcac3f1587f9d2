import type { AgentName } from '../agents/lookup.js';
import { confirmRoot } from '../commands/confirm/confirm.js';
import { hasFault } from '../findings/finding.js';
import { printConfirmation } from '../report/confirmation.js';
import { annotate } from '../report/github.js';
import { printError, printJson, printNote } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { ExitCode } from './exit-code.js';
import { rerunFlags, warnUnless, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & { agent?: AgentName },
  filters: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, filters, signal, sandbox: warnUnless(flags.sandbox) };
  const confirmation = await withProgress('cases', (onProgress) => confirmRoot(options, onProgress));
  const { result, notes } = confirmation;
  const { findings, differs, confirmed, cases } = result;
  for (const note of notes) printNote(note);
  const failed = cases
    .filter(({ status }) => status === 'differs')
    .map(({ hook, case: name, reason = '' }) => ({
      hook,
      cases: [{ name, failures: [{ check: 'confirm', message: reason }] }],
    }));
  annotate({ ...confirmation, hooks: failed, findings, faults: findings }, flags.json);
  if (flags.json) printJson(result);
  else printConfirmation(confirmation, rerunFlags(flags), performance.now());
  if (differs > 0 || hasFault(findings)) return ExitCode.red;
  if (confirmed > 0) return ExitCode.green;
  printError({
    message: 'no case could be confirmed',
    hint: cases.length === 0 ? 'Run `hookgold init` to give each hook a first case.' : undefined,
  });
  return ExitCode.couldNotRun;
}
