import type { AgentName } from '../agents/lookup.js';
import { checkRoot } from '../commands/check/check.js';
import { hasFault } from '../findings/finding.js';
import { findingCount, groupedFindingLines, standingLines } from '../report/findings.js';
import { annotate } from '../report/github.js';
import { count, print, printJson, printNote, printError } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { unjudgedCount, unjudgedLines } from '../report/unjudged.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & { agent?: AgentName | 'all' },
  names: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, hooks: names, signal, sandbox: confinement(flags) };
  const { result, hooks, failing, ...places } = await withProgress('trials', (onProgress) =>
    checkRoot(options, onProgress),
  );
  if (failing.length > 0) {
    printNote(
      `${count(failing.length, 'case')} did not pass, and may hide a fault, such as ${failing[0]}. \`hookgold run\` says why.`,
    );
  }
  const { findings } = result;
  annotate(
    { ...places, hooks: [], findings, faults: findings.filter(({ level }) => level === 'fault') },
    flags.json,
  );
  if (flags.json) printJson(result);
  else
    print([
      ...groupedFindingLines(result.findings),
      ...unjudgedLines(result.unjudged),
      ...standingLines(result.hooks ?? []),
      `${findingCount(result.findings)} in ${count(hooks, 'hook')}${unjudgedCount(result.unjudged)}`,
    ]);
  if (hasFault(findings)) return ExitCode.red;
  if (hooks > 0 || result.unjudged.length === 0) return ExitCode.green;
  printError({ message: 'nothing to check: the repository has no cases, and registers no command hook' });
  return ExitCode.couldNotRun;
}
