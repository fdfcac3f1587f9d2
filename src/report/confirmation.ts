import { agentNamed } from '../agents/lookup.js';
import { printable } from '../base/safe-text.js';
import type { Confirmation } from '../commands/confirm/confirm.js';
import type { ConfirmedCase } from '../commands/confirm/result.js';
import { rerunRow } from './failed-case.js';
import { findingCount, findingLines } from './findings.js';
import { colors, print, row } from './output.js';
import type { Report, Row } from './report.js';

const NAMED_SKIPS = 3;

export function reportOf({ result: { cases, findings }, root, locate }: Confirmation): Report {
  const rowOf = ({ case: name, status, reason = '' }: ConfirmedCase): Row =>
    status === 'differs'
      ? { name, status: 'fail', failures: [{ check: 'confirm', message: reason }] }
      : { name, status: status === 'confirmed' ? 'pass' : 'skipped', reason };
  const hooks = [...new Set(cases.map(({ hook }) => hook))].map((hook) => ({
    hook,
    cases: cases.filter((each) => each.hook === hook).map(rowOf),
  }));
  return { root, locate, hooks, findings, faults: findings.filter(({ level }) => level === 'fault') };
}

export function printConfirmation(
  { result, verdicts }: Confirmation,
  rerunFlags: string[],
  elapsedMs: number,
): void {
  const { agent, agent_version, confirmed, differs, skipped, findings, cases } = result;
  const ids = cases.map(({ hook, case: name }) => `${hook}/${name}`);
  const differences = verdicts.flatMap((verdict, index) => {
    if (verdict.kind !== 'differs') return [];
    const { step, underRun, inAgent, cause } = verdict;
    return [
      `${colors.red(colors.bold('DIFFERS'))} ${printable(ids[index] ?? '')}${step ? printable(`, step ${step}`) : ''}`,
      row('under run', printable(underRun)),
      ...(inAgent ? [row('the agent', printable(inAgent))] : []),
      row('cause', printable(cause)),
      rerunRow('confirm', rerunFlags, ids[index] ?? ''),
      '',
    ];
  });
  const reasons = new Set(
    cases.flatMap(({ status, reason }) => (status === 'skipped' ? (reason ?? '') : [])),
  );
  const skips = [...reasons].flatMap((reason) => {
    const own = ids.filter((_, index) => cases[index]?.reason === reason);
    const more = own.length > NAMED_SKIPS ? ` and ${own.length - NAMED_SKIPS} more` : '';
    return [
      `${colors.yellow(colors.bold('SKIPPED'))} ${printable(own.slice(0, NAMED_SKIPS).join(', '))}${more}`,
      row('why', printable(reason)),
      '',
    ];
  });
  const tally = (differs === 0 && confirmed > 0 ? colors.green : colors.red)(
    `${confirmed} confirmed, ${differs} ${differs === 1 ? 'differs' : 'differ'}, ${skipped} skipped`,
  );
  const faults = findings.length > 0 ? `, ${findingCount(findings)}` : '';
  print([
    ...skips,
    ...differences,
    ...findingLines(findings),
    `${tally}${faults} (${agentNamed(agent).title} ${printable(agent_version)}, ${(elapsedMs / 1000).toFixed(1)} s)`,
  ]);
}
