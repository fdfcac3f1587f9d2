// What `validate` found, as Markdown on the page of a GitHub Actions run.
import { appendFileSync } from 'node:fs';
import { printable } from '../base/safe-text.js';
import { asUserError } from '../base/user-error.js';
import { exampleOf, verbOf } from '../commands/validate/describe-change.js';
import type { Validation } from '../commands/validate/result.js';
import { printNote } from './output.js';

// GitHub drops a summary of more than 1 MiB.
const MOST_ROWS = 200;

export function summarise(validation: Validation): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (file) appendFileSync(file, summaryOf(validation));
  } catch (error) {
    printNote(`The step summary was not written: ${asUserError(error).message}`);
  }
}

export function summaryOf({ accepted, reasons, changes, passed, total }: Validation): string {
  const rows = changes.slice(0, MOST_ROWS).map((change) => {
    const { hook, before, after } = change;
    const cells = [
      hook === null ? 'Permission rules' : asCode(hook),
      verbOf(change),
      asCode(exampleOf(change)),
      before,
      after,
    ];
    return `| ${cells.join(' | ')} |`;
  });
  const table = ['| Hook | Change | Example | Before | After |', '|---|---|---|---|---|', ...rows].join('\n');
  const paragraphs = [
    `### hookgold validate: ${accepted ? 'accepted' : 'rejected'}`,
    `${passed} of ${total} cases pass.`,
    changes.length > 0 ? table : 'No call was found on which the agent decides otherwise.',
    ...(changes.length > MOST_ROWS ? [`\`--json\` lists ${changes.length - MOST_ROWS} more.`] : []),
    ...reasons.map(({ id, message }) => `**${id}** ${asCode(message)}`),
  ];
  return `\n${paragraphs.join('\n\n')}\n`;
}

// A character reference is neither Markdown nor HTML, and GitHub makes no mention or emoji inside <code>.
function asCode(text: string): string {
  const escaped = printable(text).replaceAll(
    /[&<>|`*_[\]\\~!$@#]|:(?=\/)|(?<=www)\./gi,
    (sign) => `&#${sign.codePointAt(0)};`,
  );
  return `<code>${escaped}</code>`;
}
