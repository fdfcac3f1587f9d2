import { basename } from 'node:path';
import { isFields, textOf, tryJson } from '../base/fields.js';
import { cached } from '../base/lists.js';
import { capped } from '../base/quoting.js';
import { printable, shellWord } from '../base/safe-text.js';
import type { CaseResult, HookResult } from '../cases/result.js';
import type { Failure } from '../match/failure.js';
import { describeCheck } from '../play/expectations.js';
import { PLACES } from '../sandbox/spec.js';
import { colors, filled, row, WIDTH, wrapped } from './output.js';
import { textDiff } from './text-diff.js';

const STREAM_LINES = 10;
const LINE_CHARACTERS = 200;
const OF_SESSION =
  /^(?:cwd|timestamp|model|permission_mode|effort|context_window|transcript_path|\w+(?:_id|Id))$/;

const LISTED = { withInput: 8, ofOneCause: 3, byName: 100 };

/** The failed cases of a hook. Those with one cause share a block, which ends with the command that runs the first again. */
export function failedCases({ hook, cases, tier }: HookResult, flags: string[]): string[] {
  const groups = new Map<string, CaseResult[]>();
  const inOrder = cases.filter(({ pass }) => !pass).toSorted((a, b) => lineOf(a) - lineOf(b));
  // A case that was not looked into goes with the first that was, and that fails in the same way.
  const known = new Map<string | undefined, string>();
  for (const each of inOrder)
    if (each.failures?.[0]?.clues?.length) cached(known, each.failures[0].message, () => causeOf(each));
  for (const each of inOrder) {
    const { clues, message } = each.failures?.[0] ?? {};
    cached(groups, (clues ? undefined : known.get(message)) ?? causeOf(each), () => []).push(each);
  }
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const id = tier === 'scenario' ? hook : `${hook}/${first.name}`;
    const clues = first.failures?.[0]?.clues ?? [];
    return [
      `${colors.red(colors.bold(first.status.toUpperCase()))} ${printable(id)}${others.length > 0 ? `, and ${others.length} more alike` : ''}`,
      ...(lineOf(first) > 0 ? [row('at', printable(first.at ?? ''))] : []),
      ...(first.input === undefined ? [] : wrapped('input', inputOf(first))),
      ...failureRows(first),
      ...clues.flatMap(({ message }) => wrapped('clue', message)),
      ...otherRows(
        hook,
        others,
        hasKnownCause(first) ? LISTED.ofOneCause : others.length <= 50 ? 50 : LISTED.withInput,
      ),
      rerunRow(tier === 'scenario' ? 'scenario' : 'run', flags, id),
      '',
    ];
  });
}

function lineOf({ at = '' }: CaseResult): number {
  return Number(/:(\d+)$/.exec(at)?.[1] ?? 0);
}

function hasKnownCause({ status, failures }: CaseResult): boolean {
  return status === 'error' || failures?.[0]?.clues?.some(({ kind }) => kind === 'include') === true;
}

// A file that the case lacks explains all else. Another clue may not, so the first mismatch must agree too.
function causeOf({ status, failures = [], stdout, stderr }: CaseResult): string {
  const [{ clues = [], check, message } = { check: '', message: '' }] = failures;
  const lacking = clues.find(({ kind }) => kind === 'include');
  if (lacking) return lacking.message;
  return JSON.stringify(
    clues.length > 0 && /^(?:decision|exit_code)$/.test(check)
      ? [status, message, clues]
      : [status, failures.map((each) => ({ ...each, clues })), stdout, stderr],
  );
}

function otherRows(hook: string, others: CaseResult[], withInput: number): string[] {
  const label = (each: CaseResult): string =>
    lineOf(each) > 0 ? basename(each.at ?? '') : `${hook}/${each.name}`;
  const rest = others.slice(withInput);
  const names = rest.slice(0, LISTED.byName).map((each) => printable(label(each)));
  const more = rest.length > names.length ? [`and ${rest.length - names.length} more`] : [];
  return [
    ...others
      .slice(0, withInput)
      .map((each) =>
        printable(
          `${hook}/${each.name}${lineOf(each) > 0 ? ` (${label(each)})` : ''}  ${capped(inputOf(each), 100)}`.trimEnd(),
        ),
      ),
    ...filled(
      [...names, ...more].map((name, index, all) => (index < all.length - 1 ? `${name},` : name)),
      Math.min(WIDTH, 100),
    ),
  ].map((line, index) => row(index === 0 ? 'also' : '', line));
}

// The input without what is the same in every event of a session.
function inputOf({ input = '' }: CaseResult): string {
  const json = tryJson(input);
  if (!isFields(json)) return input && capped(input, 400);
  const { hook_event_name: event, tool_name: tool, tool_input, ...rest } = json;
  const others = Object.entries(rest).filter(
    ([key, value]) => !OF_SESSION.test(key) || (key === 'cwd' && value !== PLACES.project),
  );
  const parts = [
    textOf(event),
    textOf(tool),
    JSON.stringify(tool_input),
    others.length > 0 && JSON.stringify(Object.fromEntries(others)),
  ];
  return capped(parts.filter(Boolean).join(' '), 400) || '{}';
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
    ...unquoted.flatMap((stream) => streamRows(`${stream} was`, result[stream] ?? '')),
  ];
}

function mismatchRows({ check, message, expected, actual, exact, hint, step }: Failure): string[] {
  const diff = exact ? [colors.dim('- expected, + got'), ...textDiff(String(expected), String(actual))] : [];
  return [
    ...wrapped(describeCheck(check).label, step ? `step ${step}: ${message}` : message),
    ...diff.map((line) => row('', line)),
    ...(hint ? wrapped('hint', hint) : []),
  ];
}

export function streamRows(label: string, text: string): string[] {
  const lines = text.trimEnd().split('\n');
  const shown = lines
    .slice(0, STREAM_LINES)
    .map((line) => `${colors.dim('|')} ${printable(capped(line, LINE_CHARACTERS))}`);
  if (lines.length > STREAM_LINES) shown.push(colors.dim('| …'));
  return shown.map((line, index) => row(index === 0 ? label : '', line));
}

export function rerunRow(command: string, flags: string[], id: string): string {
  return row(
    'rerun',
    ['hookgold', command, ...flags, ...(id.startsWith('-') ? ['--'] : []), id].map(shellWord).join(' '),
  );
}
