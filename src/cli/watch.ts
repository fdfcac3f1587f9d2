import { resolve } from 'node:path';
import { asUserError } from '../base/user-error.js';
import { affectedBy, changes } from '../commands/run/watch.js';
import { findRoot } from '../corpus/layout.js';
import { asFilter } from '../corpus/select.js';
import { loadProject } from '../project/project.js';
import { printError, printNote } from '../report/output.js';
import { ExitCode } from './exit-code.js';

/** Runs once, and then what each change can affect, until a signal. */
export async function watchAndRun(
  flags: { root?: string; junit?: string },
  chosen: string[],
  run: (filters: string[]) => Promise<ExitCode>,
  signal: AbortSignal,
): Promise<ExitCode> {
  const root = findRoot(flags.root);
  for await (const paths of changes(root, signal, flags.junit === undefined ? [] : [resolve(flags.junit)])) {
    try {
      const filters =
        paths.length === 0 ? chosen : affectedBy(loadProject(root), paths, chosen.map(asFilter));
      if (!filters) continue;
      if (paths.length > 0)
        printNote(`Changed: ${paths[0]}${paths.length > 1 ? ` and ${paths.length - 1} more` : ''}`);
      await run(filters);
    } catch (error) {
      // A file that is half edited must not end the watch.
      signal.throwIfAborted();
      printError(asUserError(error));
    }
    printNote('Watching for changes. Ctrl-C ends it.');
  }
  return ExitCode.green;
}
