import { shellWord } from '../base/safe-text.js';
import { UserError } from '../base/user-error.js';
import { findRoot } from '../corpus/layout.js';
import type { EvalReport } from '../eval/formats.js';
import { isConclusive } from '../eval/run-eval.js';
import { loadEntries, runEntry } from '../eval/suite.js';
import { printEval, printPlan } from '../report/eval.js';
import { printError, printJson } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { ExitCode } from './exit-code.js';
import { warnUnless, type SandboxFlags } from './flags.js';

export async function action(
  flags: SandboxFlags & { update?: boolean; check?: boolean; failOn?: 'worse' },
  names: string[],
  signal: AbortSignal,
): Promise<ExitCode> {
  const root = findRoot(flags.root);
  const options = { ...flags, root, signal, confined: warnUnless(flags.sandbox), onPlan: printPlan };
  const evals: EvalReport[] = [];
  const problems: string[] = [];
  for (const entry of loadEntries(root, names, flags.check)) {
    const outcome = await withProgress('trials', (onProgress) => runEntry(entry, { ...options, onProgress }));
    if (outcome instanceof UserError) {
      problems.push(outcome.message);
      printError({
        message: outcome.message,
        hint: `Write it again with: hookgold eval ${shellWord(entry.name)} --update`,
      });
    } else {
      evals.push(outcome);
      if (!flags.json) printEval(outcome);
    }
  }
  if (flags.json) printJson({ version: 1, evals, problems });
  const isWorse = ({ comparisons, predicate }: EvalReport): boolean =>
    predicate?.pass === false || comparisons.some(({ verdict }) => verdict === 'worse');
  return problems.length === 0 && evals.every(isConclusive) && !(flags.failOn && evals.some(isWorse))
    ? ExitCode.green
    : ExitCode.red;
}
