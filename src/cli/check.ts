import type { AgentName } from '../agents/lookup.js';
import { checkRoot } from '../commands/check/check.js';
import { findingCount, findingLines, shortFindingLines, standingLines } from '../report/findings.js';
import { fixedLines } from '../report/fixed.js';
import { count, print, printJson, printNote, printError } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { publish } from '../report/publish.js';
import { type Report, isRed } from '../report/report.js';
import { unjudgedCount, unjudgedLines } from '../report/unjudged.js';
import { ExitCode } from './exit-code.js';
import { confinement, type SandboxFlags } from './flags.js';

export async function action(
  {
    strict,
    ...flags
  }: SandboxFlags & { agent?: AgentName | 'all'; junit?: string; strict?: boolean; fix?: boolean },
  names: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const options = { ...flags, hooks: names, signal, sandbox: confinement(flags) };
  const { result, hooks, failing, changes, fixable, guards, ...places } = await withProgress(
    'calls',
    (onProgress) => checkRoot(options, onProgress),
  );
  if (failing.length > 0) {
    printNote(
      `${count(failing.length, 'case')} did not pass, and may hide a fault, such as ${failing[0]}. \`hookgold run\` says why.`,
    );
  }
  const { findings } = result;
  const faults = findings.filter(({ level }) => level === 'fault' || strict);
  const sound = hooks.filter((name) => !faults.some(({ hook }) => hook === name));
  const report: Report = {
    ...places,
    hooks: sound.map((hook) => ({ hook, cases: [{ name: 'has no fault', status: 'pass' }] })),
    findings,
    faults,
  };
  await publish(report, flags);
  if (flags.json) printJson(result);
  else
    print([
      ...(changes ? fixedLines(changes, result) : []),
      ...(strict || names.length > 0 ? findingLines : shortFindingLines)(findings, guards),
      ...unjudgedLines(result.unjudged),
      ...standingLines(result.hooks ?? []),
      ...(fixable > 0 && !flags.fix ? [`${fixable} of these can be mended by: hookgold check --fix`] : []),
      `${findingCount(result.findings)} in ${count(hooks.length, 'hook')}${unjudgedCount(result.unjudged)}${strict && findings.length > 0 ? ', which --strict does not accept' : ''}`,
    ]);
  if (isRed(report)) return ExitCode.red;
  if (hooks.length > 0 || result.unjudged.length === 0) return ExitCode.green;
  printError({ message: 'nothing to check: the repository has no cases, and registers no command hook' });
  return ExitCode.couldNotRun;
}
