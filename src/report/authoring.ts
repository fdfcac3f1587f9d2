import { DEFAULT_AGENT } from '../agents/lookup.js';
import { firstOfEach } from '../base/lists.js';
import { capped } from '../base/quoting.js';
import { printable, printableJson, shellWord } from '../base/safe-text.js';
import type { Initialised } from '../commands/init/init.js';
import type { NewCase } from '../commands/new/new-case.js';
import type { Revision } from '../commands/run/save-revisions.js';
import { HANDLERS } from '../corpus/layout.js';
import { hasFault } from '../findings/finding.js';
import { findingLines } from './findings.js';
import { colors, count, print } from './output.js';
import { table } from './table.js';
import { textDiff } from './text-diff.js';

const LISTED = 5;
// With more, each hook's folder stands for its cases.
const MOST_WRITTEN = 12;

export function printInitialised(
  { hooks, written, skipped, seen, notes, findings }: Initialised,
  asked: string[] = [],
): void {
  const idle = seen.flatMap(({ hook, does }) => (does.length === 0 ? hook : []));
  const remedy =
    skipped.length + findings.length > 0
      ? 'Mend what is named above'
      : `Register one in ${DEFAULT_AGENT.settingsFile} or write ${HANDLERS}/<hook>.sh`;
  const next = (): string => {
    if (written.length + skipped.length === 0)
      return `Nothing to do for ${count(asked.length || hooks.length, 'hook')}.`;
    if (hooks.length === skipped.length) return `No hook has a case yet. ${remedy}, and run this again.`;
    if (seen.length === 0) return 'There is no new case. Next: hookgold check';
    if (hasFault(findings))
      return `Mend what is named above. Next: hookgold ${findings.some((each) => each.case) ? 'run --update' : 'init'}`;
    return idle[0] === undefined
      ? 'Read the new cases: they say what each hook does, not what it should do. Next: hookgold check'
      : `Next, give one of those an input for its job, with --bash, --file, --prompt or --fixture: hookgold new ${shellWord(idle[0])} does-its-job`;
  };
  const [head, ...rows] = table([
    ['hook', asked.length > 0 ? 'new cases' : 'cases'],
    ...seen.map(({ hook, cases }) => [hook, `${cases}`]),
  ]);
  print([
    ...(written.length > MOST_WRITTEN
      ? [...new Set(written.map((path) => path.split('/').slice(0, 3).join('/')))]
      : written
    ).map((path) => `${colors.green('wrote')} ${printable(path)}`),
    ...notes.map((note) => colors.yellow(printable(note))),
    ...skipped.flatMap(({ message, hint }) => [
      colors.yellow(printable(message)),
      ...(hint ? [`  ${printable(hint)}`] : []),
    ]),
    ...(findings.length > 0 ? ['', ...findingLines(findings)] : []),
    ...(seen.length > 0 ? ['', colors.dim(`${head}  what it was seen to do`)] : []),
    ...rows.map((line, index) => `${line}  ${seen[index]?.does.join(', ') || colors.yellow('never acted')}`),
    ...seen.flatMap(({ hook, unreached }) => [
      ...(unreached.length > 0
        ? [printable(`No input reached these rules of ${hook}. Each is dead, or needs a case from \`new\`:`)]
        : []),
      ...unreached
        .slice(0, LISTED)
        .map(({ file, line, text }) => printable(`  ${file}:${line}  ${capped(text, 80)}`)),
      ...(unreached.length > LISTED ? [`  and ${unreached.length - LISTED} more, which --json lists`] : []),
    ]),
    ...(idle.length > 0
      ? [colors.yellow(printable(`Never acted, so their cases say little: ${idle.join(', ')}`))]
      : []),
    next(),
  ]);
}

export function printNewCase({ path, expected, findings, failure, notes = [] }: NewCase): void {
  print([
    `${colors.green('wrote')} ${printable(path)}, which expects:`,
    printableJson(expected),
    ...notes.map((note) => colors.yellow(printable(note))),
    ...findingLines(findings),
    failure === undefined
      ? 'This is what the hook does now. If it is not what the hook should do, edit expected.json.'
      : colors.red(printable(`The case fails until you mend the hook: ${failure}.`)),
  ]);
}

export function revisionLines(revisions: Revision[]): string[] {
  const asText = (expected: object): string => JSON.stringify(expected, null, 2).replaceAll(/,$/gm, '');
  const changes = revisions.map(({ entry, before, after }) =>
    JSON.stringify([entry.path, entry.row?.entry ?? entry.name, before, after]),
  );
  const counts = new Map<string, number>();
  for (const change of changes) counts.set(change, (counts.get(change) ?? 0) + 1);
  const alike = [...counts.values()];
  return firstOfEach([...revisions.entries()], ([at]) => changes[at] ?? '').flatMap(
    (
      [
        ,
        {
          id,
          location: { file, line },
          before,
          after,
        },
      ],
      at,
    ) => [
      `${colors.yellow(colors.bold('UPDATED'))} ${printable(id)}${alike[at] === 1 ? '' : ` and ${(alike[at] ?? 0) - 1} more`} ${colors.dim(printable(line ? `${file}:${line}` : file))}`,
      ...textDiff(asText(before), asText(after)).map((text) => `  ${text}`),
      '',
    ],
  );
}
