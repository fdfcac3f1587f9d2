import type { Diagnosis } from '../sandbox/diagnosis.js';
import { colors, print, printError, row } from './output.js';
import { printable } from './safe-text.js';

export function printDiagnosis(diagnosis: Diagnosis): void {
  if (!diagnosis.ok) return printError({ message: diagnosis.cause, hint: diagnosis.fix });
  const missing = colors.yellow('does not run in the sandbox: install it, or add its folder to "mounts"');
  print([
    `${colors.green('This machine can confine hooks')}, with bubblewrap ${printable(diagnosis.bubblewrap)}.`,
    ...Object.entries(diagnosis.commands).map(([name, works]) => row(name, works ? 'ok' : missing)),
  ]);
}
