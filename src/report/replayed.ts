import { textOf, type Fields, stringsIn } from '../base/fields.js';
import { capped } from '../base/quoting.js';
import { printable } from '../base/safe-text.js';
import type { Replayed } from '../commands/replay/result.js';
import { wrapped, colors, print, count } from './output.js';
import { table } from './table.js';

const LISTED = 50;

export function printReplayed({
  files,
  events,
  unknown_lines,
  hooks,
  acted,
  changed,
  saved,
  failures,
}: Replayed): void {
  const example = ({ tool_name, tool_input, prompt, hook_event_name }: Fields): string =>
    printable(
      `${textOf(tool_name ?? hook_event_name)} ${capped(stringsIn(tool_input ?? prompt)[0] ?? '', 160)}`,
    );
  const lines = changed
    ? changed.map(
        ({ hook, before, after, input, failure }) =>
          `${colors.red(colors.bold('CHANGED'))} ${printable(hook)}, ${before} to ${after}${failure ? `, by a new ${failure}` : ''}: ${example(input)}`,
      )
    : acted.map(
        ({ hook, decision, input }) =>
          `${colors.bold(decision.toUpperCase())} ${printable(hook)}: ${example(input)}`,
      );
  const figures = hooks.map(({ hook, events: own, blocked, asked, errors, p95_ms }) => [
    hook,
    ...[own, blocked, asked, errors, `${p95_ms} ms`].map(String),
  ]);
  const newly = changed?.filter(({ after }) => after === 'block').length;
  print([
    ...lines.slice(0, LISTED),
    ...(lines.length > LISTED ? [`${lines.length - LISTED} more are in --json.`] : []),
    ...(hooks.length > 0 ? table([['hook', 'events', 'blocked', 'asked', 'errors', 'p95'], ...figures]) : []),
    ...failures.flatMap(({ hook, events: on, count: times, last, error }) => [
      `${colors.yellow(colors.bold('FAILED'))} ${printable(hook)}: ${count(times, 'time')} in your sessions, on ${printable(on.join(' and '))}${last === null ? '' : `, last on ${last.slice(0, 10)}`}`,
      ...wrapped('error', error),
    ]),
    ...(unknown_lines > 0
      ? [colors.yellow(`Passed over ${count(unknown_lines, 'line')} that could not be read.`)]
      : []),
    ...(saved === undefined
      ? []
      : [`Added ${count(saved, 'case')}. Read each for private text before you commit it.`]),
    `${count(events, 'distinct event')} for these hooks in ${count(files.length, 'file')}.` +
      (changed ? ` The change alters ${count(changed.length, 'decision')}, and newly blocks ${newly}.` : ''),
  ]);
}
