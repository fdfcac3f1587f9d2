import { printable } from '../base/safe-text.js';
import { describeChange } from '../commands/validate/describe-change.js';
import type { Validation } from '../commands/validate/result.js';
import { colors, print, row } from './output.js';

export function printValidation({
  accepted,
  reasons,
  changes,
  passed,
  total,
  newly_failing,
  fixed,
  added,
}: Validation): void {
  const lists = Object.entries({ broken: newly_failing, fixed, added });
  print([
    ...changes.map((change) => printable(describeChange(change))),
    ...reasons.map(({ id, message }) => `${colors.red(colors.bold(id))} ${printable(message)}`),
    ...lists.flatMap(([label, ids]) => ids.map((id) => row(label, printable(id)))),
    `${accepted ? colors.green('accepted') : colors.red('rejected')}: ${passed} passed, ${total - passed} failed`,
  ]);
}
