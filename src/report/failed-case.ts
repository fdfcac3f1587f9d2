import { capped } from '../base/quoting.js';
import { printable, shellWord } from '../base/safe-text.js';
import type { CaseResult, HookResult } from '../cases/result.js';
import type { Failure } from '../match/failure.js';
import { describeCheck } from '../play/expectations.js';
import { colors, row } from './output.js';
import { textDiff } from './text-diff.js';

const STREAM_LINES = 10;
const LINE_CHARACTERS = 200;

/** Every mismatchRows of a case, what the hook printed, and the command that runs it again with the same `flags`. */
export function failedCase(
  hook: string,
  result: CaseResult,
  flags: string[],
  tier: HookResult['tier'],
): string[] {
  const id = tier === 'scenario' ? hook : `${hook}/${result.name}`;

  return [
    `${colors.red(colors.bold(result.status.toUpperCase()))} ${printable(id)}`,
    ...failureRows(result),
    rerunRow(tier === 'scenario' ? 'scenario' : 'run', flags, id),
    '',
  ];
}

function failureRows(result: CaseResult): string[] {
  const { failures = [] } = result;
  const unquoted = (['stdout', 'stderr'] as const).filter((stream) => {
    const text = result[stream]?.trim() ?? '';
    const quotes = ({ check, exact, message }: Failure): boolean =>
      message.includes(text) ||
      (describeCheck(check).label === stream && (exact === true || text.length < LINE_CHARACTERS));
    return !failures.some(quotes);
  });
  return [
    ...failures.flatMap(mismatchRows),
    ...unquoted.flatMap((stream) => streamRows(stream, result[stream] ?? '')),
  ];
}

function mismatchRows({ check, message, expected, actual, exact, hint, step }: Failure): string[] {
  const diff = exact ? [colors.dim('- expected, + got'), ...textDiff(String(expected), String(actual))] : [];
  return [
    row(describeCheck(check).label, printable(step ? `step ${step}: ${message}` : message)),
    ...diff.map((line) => row('', line)),
    ...(hint ? [row('hint', printable(hint))] : []),
  ];
}

function streamRows(stream: string, text: string): string[] {
  const lines = text.trimEnd().split('\n');
  const shown = lines
    .slice(0, STREAM_LINES)
    .map((line) => `${colors.dim('|')} ${printable(capped(line, LINE_CHARACTERS))}`);
  if (lines.length > STREAM_LINES) shown.push(colors.dim('| …'));
  return shown.map((line, index) => row(index === 0 ? `${stream} was` : '', line));
}

export function rerunRow(command: string, flags: string[], id: string): string {
  return row(
    'rerun',
    ['hookgold', command, ...flags, ...(id.startsWith('-') ? ['--'] : []), id].map(shellWord).join(' '),
  );
}
