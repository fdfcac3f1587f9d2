import { setMaxListeners } from 'node:events';
import { CommanderError } from 'commander';
import { asUserError } from '../base/user-error.js';
import { printError } from '../report/output.js';
import { takeOverDescriptors } from '../sandbox/descriptors.js';
import { ExitCode } from './exit-code.js';
import { withWayOut } from './flags.js';
import { runProgram } from './program.js';

takeOverDescriptors();

const interruption = new AbortController();
setMaxListeners(0, interruption.signal);
for (const name of ['SIGHUP', 'SIGINT', 'SIGTERM'] as const) {
  process.on(name, () => {
    process.exitCode = ExitCode[name];
    interruption.abort();
  });
}
// A reader that leaves early, such as `head`, changes nothing about the verdict.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
// Node's own code for a crash is 1, which would read as a verdict on the hooks.
process.on('uncaughtException', (error) => {
  printError({ message: 'hookgold crashed; this is a bug in it', hint: error.stack });
  process.exit(ExitCode.couldNotRun);
});

function explain(error: unknown): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? ExitCode.green : ExitCode.couldNotRun;
  if (!interruption.signal.aborted) printError(withWayOut(asUserError(error)));
  return ExitCode.couldNotRun;
}

void runProgram(interruption.signal)
  .catch(explain)
  .then((code) => (process.exitCode ??= code));
