import { DEFAULT_AGENT } from '../agents/lookup.js';
import type { Initialised } from '../commands/author/init.js';
import type { NewCase } from '../commands/author/new-case.js';
import type { Revision } from '../commands/author/update.js';
import { HANDLERS } from '../corpus/layout.js';
import { findingLines } from './findings.js';
import { colors, count, print } from './output.js';
import { printable, printableJson, shellWord } from './safe-text.js';
import { textDiff } from './text-diff.js';

export function printInitialised({ hooks, written, skipped, findings }: Initialised): void {
  const [first] = hooks.filter((name) => !skipped.some(({ hook }) => hook === name));
  const remedy =
    skipped.length + findings.length > 0
      ? 'Mend what is named above'
      : `Register one in ${DEFAULT_AGENT.settingsFile} or write ${HANDLERS}/<hook>.sh`;
  const next =
    first === undefined
      ? `No hook has a case yet. ${remedy}, and run this again.`
      : `Next, record what a guard must stop: hookgold new ${shellWord(hooks.find((name) => /guard|block|protect|safe/i.test(name)) ?? 'GUARD')} blocks-rm --bash 'rm -rf /'`;
  print([
    ...written.map((path) => `${colors.green('wrote')} ${printable(path)}`),
    ...skipped.flatMap(({ message, hint }) => [
      colors.yellow(printable(message)),
      ...(hint ? [`  ${printable(hint)}`] : []),
    ]),
    ...(findings.length > 0 ? ['', ...findingLines(findings)] : []),
    written.length === 0 && skipped.length === 0 ? `Nothing to do for ${count(hooks.length, 'hook')}.` : next,
  ]);
}

export function printNewCase({ path, expected, findings }: NewCase): void {
  print([
    `${colors.green('wrote')} ${printable(path)}, which expects:`,
    printableJson(expected),
    ...findingLines(findings),
    'This is what the hook does now. If it is not what the hook should do, edit expected.json.',
  ]);
}

export function revisionLines(revisions: Revision[]): string[] {
  const asText = (expected: object): string => JSON.stringify(expected, null, 2).replaceAll(/,$/gm, '');
  return revisions.flatMap(({ id, location: { file, line }, before, after }) => [
    `${colors.yellow(colors.bold('UPDATED'))} ${printable(id)} ${colors.dim(printable(line ? `${file}:${line}` : file))}`,
    ...textDiff(asText(before), asText(after)).map((text) => `  ${text}`),
    '',
  ]);
}
