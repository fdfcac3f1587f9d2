import type { AgentName } from '../agents/lookup.js';
import { recordedRun } from '../commands/run/run.js';
import type { RunOptions } from '../play/options.js';
import { print, printJson, printNote } from '../report/output.js';
import { withProgress } from '../report/progress.js';
import { publish } from '../report/publish.js';
import { isRed } from '../report/report.js';
import { ExitCode } from './exit-code.js';
import { confinement, rerunFlags, type SandboxFlags } from './flags.js';
import { NOTHING_STAGED } from './shortcut.js';

export interface RunFlags
  extends SandboxFlags, Pick<RunOptions, 'repeat' | 'shard' | 'staged' | 'update' | 'minCoverage'> {
  hook?: string[];
  strict?: boolean;
  agent?: AgentName;
  watch?: boolean;
  junit?: string;
  trace?: boolean;
  shell?: boolean;
}

export async function action(flags: RunFlags, names: string[], signal: AbortSignal): Promise<ExitCode> {
  const options = { ...flags, signal, sandbox: confinement(flags) };
  const once = (filters: string[]): Promise<ExitCode> => runOnce({ ...options, filters }, flags);
  const filters = [...names, ...(flags.hook ?? [])];
  if (flags.shell) return (await import('./shell.js')).shell({ ...options, filters });
  return flags.watch ? (await import('./watch.js')).watchAndRun(flags, filters, once, signal) : once(filters);
}

async function runOnce(options: RunOptions, flags: RunFlags): Promise<ExitCode> {
  const started = flags.watch ? performance.now() : 0;
  const trace = flags.trace
    ? await (await import('../commands/run/trace-case.js')).traceCase(options)
    : undefined;
  const suite = await withProgress('cases', (onProgress) => recordedRun(options, onProgress));
  const { result } = suite;
  const ofHooks = result.hooks.flatMap(({ findings }) => findings);
  const findings = [
    ...result.findings,
    ...ofHooks.filter(
      (old) => flags.strict && !result.findings.some(({ id, hook }) => id === old.id && hook === old.hook),
    ),
  ];
  const faults = findings.filter(({ level }) => level === 'fault' && (flags.strict || flags.staged));
  const report = { ...suite, hooks: result.hooks, findings, faults };

  if (trace) {
    const lines = (await import('../report/traced.js')).traceLines(
      trace,
      flags.json === true || result.pass_rate === 1,
    );
    print(lines, flags.json ? process.stderr : process.stdout);
  }
  await publish(report, flags);
  if (flags.json) printJson(result);
  for (const note of suite.notes ?? []) printNote(note);
  if (result.total + faults.length === 0) {
    if (suite.untested.length > 0)
      printNote(`This commit can affect hooks that have no cases: ${suite.untested.join(', ')}`);
    else if (!flags.json && !suite.notes?.length) print([NOTHING_STAGED]);
    return ExitCode.green;
  }
  const { printSuite } = await import('../report/terminal.js');
  printSuite(suite, report, {
    json: flags.json,
    minCoverage: flags.minCoverage,
    rerunFlags: rerunFlags(flags),
    elapsedMs: performance.now() - started,
  });
  const isCovered = (result.coverage?.ratio ?? 0) >= (flags.minCoverage ?? 0);
  return isCovered && !isRed(report) ? ExitCode.green : ExitCode.red;
}
