import { printable } from '../base/safe-text.js';
import { MOST_BYTES, MOST_PROCESSES, WATCH_MS } from '../sandbox/caps.js';
import type { Diagnosis } from '../sandbox/diagnosis.js';
import { colors, print, printError, row } from './output.js';
import { describeSlowStart } from './slow-start.js';

export function printDiagnosis(diagnosis: Diagnosis): void {
  if (!diagnosis.ok) return printError({ message: diagnosis.cause, hint: diagnosis.fix });
  const missing = colors.yellow(
    'does not run in the sandbox: install it, or add its folder to HOOKGOLD_MOUNTS',
  );
  print([
    `${colors.green('This machine can confine hooks')}, with bubblewrap ${printable(diagnosis.bubblewrap)}.`,
    ...Object.entries(diagnosis.commands).map(([name, works]) => row(name, works ? 'ok' : missing)),
    row(
      'strace',
      diagnosis.strace
        ? 'ok'
        : colors.yellow(
            'is optional, and does not run here: without it, init gives a hook no stubs and fewer files',
          ),
    ),
    ...diagnosis.slow.map((each) =>
      colors.yellow(
        `${describeSlowStart(each)} A small hook takes less, and the agent pays it on every call.`,
      ),
    ),
    `A call may have ${MOST_PROCESSES} processes, and ${MOST_BYTES / 2 ** 30} GiB of files.`,
    ...diagnosis.unenforced.map((cap) => colors.yellow(`The kernel cannot enforce the cap on ${cap}.`)),
    `hookgold itself looks every ${WATCH_MS} ms, and ends a call that has reached a cap.`,
  ]);
}
